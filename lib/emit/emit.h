/* Programs as C, to be compiled against <ges/native.h>. */
#ifndef GES_EMIT_EMIT_H
#define GES_EMIT_EMIT_H

#include <ges/program.h>

/* Writes one translation unit that defines `const GesNative ges_native` for all
 * the programs. GES_FAILED means that the output refused. */
GesStatus ges_emit_c(const GesProgram *const *programs, size_t count, const GesOutput *output);

#endif
