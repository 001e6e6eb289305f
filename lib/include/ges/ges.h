/* Everything in libges: enough to read a .gesb file and run it. */
#ifndef GES_GES_H
#define GES_GES_H

#include <ges/base.h>
#include <ges/external.h>
#include <ges/host.h>
#include <ges/program.h>
#include <ges/random.h>
#include <ges/value.h>

#endif
