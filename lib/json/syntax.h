/* Syntax trees as JSON, which ges-syntax(5) describes. Both directions follow syntax/nodes.def. */
#ifndef GES_JSON_SYNTAX_H
#define GES_JSON_SYNTAX_H

#include <ges/compiler.h>
#include <jansson.h>

struct GesSyntax;

/* Writes a syntax that is sound. False means that the output refused. */
bool ges_json_write_syntax(const struct GesSyntax *syntax, const GesOutput *output);

/* Compiles the trees of a document, after checking that the parser could have made them. `path`
 * names the document in diagnostics about its shape. */
GesStatus ges_compile_syntax_json(const json_t *document, const char *path,
                                  const GesCompileOptions *options, const GesReporter *reporter,
                                  GesProgram **program);

/* The key under which a node has its name, or NULL if it has none. */
const char *ges_syntax_name_key(unsigned kind);

#endif
