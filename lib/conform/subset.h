/* The strict subset of YAML that suites are written in. */
#ifndef GES_CONFORM_SUBSET_H
#define GES_CONFORM_SUBSET_H

#include "conform/reading.h"

/* Reads the one mapping that fills `range`. NULL if it is refused. */
GesDatum *ges_subset_read(GesReading *reading, GesByteRange range);

#endif
