/* The scalars of the suite format's YAML subset. */
#ifndef GES_CONFORM_SCALAR_H
#define GES_CONFORM_SCALAR_H

#include "conform/reading.h"

/* Decodes the plain or quoted scalar that fills `range`. NULL if it is refused. */
GesDatum *ges_scalar_read(GesReading *reading, GesByteRange range);

/* Whether `text` is a number by JSON's grammar. */
bool ges_scalar_is_number(const char *text);
/* The same for a whole number with no fraction or exponent, which must fit. */
bool ges_scalar_to_int64(const char *text, int64_t *number);
bool ges_scalar_to_uint64(const char *text, uint64_t *number);
/* The double nearest to a JSON number. It owes nothing to the product's own conversion. */
double ges_scalar_to_double(GesArena *arena, const char *text);

#endif
