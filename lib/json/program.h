/* Program JSON: all that a Program holds, with named operands. ges-json(5) describes it. */
#ifndef GES_JSON_PROGRAM_H
#define GES_JSON_PROGRAM_H

#include <ges/program.h>
#include <jansson.h>

/* Writes one document and a line feed. GES_FAILED means that the output refused. */
GesStatus ges_json_write_program(const GesProgram *program, const GesOutput *output);

/* Encodes a parsed document as .gesb, and gives that to the reader. `name` is for diagnostics. */
GesStatus ges_json_read_program(const json_t *document, const char *name,
                                const GesAllocator *allocator, const GesReporter *reporter,
                                GesProgram **program);

#endif
