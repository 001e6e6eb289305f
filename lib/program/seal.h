/* How the compiler and program JSON, and nothing else, turn their tables into a Program. */
#ifndef GES_PROGRAM_SEAL_H
#define GES_PROGRAM_SEAL_H

#include <ges/program.h>

#include "support/buffer.h"

/* Encodes `draft` and reads it back, so that the Program is a validated copy. */
GesStatus ges_program_seal(const GesProgramData *draft, const GesAllocator *allocator,
                           const GesReporter *reporter, GesProgram **program);

/* As ges_program_write(), to the end of a buffer. It is for a tool's own programs, which the
 * validator has just passed, and so does not run that again. */
GesStatus ges_program_append(const GesProgram *program, GesBuffer *bytes);

/* The SHA-256 of the five runtime sections, which stripping does not change. */
void ges_program_hash(const GesProgram *program, uint8_t hash[32]);

#endif
