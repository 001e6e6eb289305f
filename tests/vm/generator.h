/* Varied, legal source made from a seed. */
#ifndef GES_TESTS_VM_GENERATOR_H
#define GES_TESTS_VM_GENERATOR_H

#include "support/buffer.h"

/* With `opaque` each literal passes through the extension :test.same, so that
 * neither the compiler nor the loader can fold anything. */
void generate_program(int64_t seed, bool opaque, GesBuffer *source);

#endif
