/* What the parts of the parser share.
 *
 * No rule checks for failure. After an error the parser is halted: it shows the end of the input
 * and accepts nothing, so every rule returns at once, until a block or the top level resumes it.
 */
#ifndef GES_SYNTAX_PARSER_H
#define GES_SYNTAX_PARSER_H

#include "syntax/lexer.h"
#include "syntax/syntax.h"

/* Where an expression stands, when that changes where it ends. */
typedef enum GesSetting {
    SETTING_STATEMENT,
    SETTING_BRACKETS,    /* line ends mean nothing */
    SETTING_LOOP_SOURCE, /* `and x in` starts the next clause */
    SETTING_SEED,        /* a bracket after a space starts the body */
    SETTING_ASSEMBLY     /* a line end ends the instruction */
} GesSetting;

typedef struct GesParser {
    GesSyntax *syntax;
    const GesDocument *document;
    GesLexer lexer;
    GesToken token, next;
    GesToken held; /* the token at which it halted */
    bool halted, stopped;
    uint32_t previous_end;
    GesTokenKind previous_kind;
    uint32_t last_error;  /* one more than its offset */
    uint32_t declaration; /* a number of its own for the one being read */
    GesSetting setting;
    bool may_export; /* the `asm` block being read is a statement */
    unsigned nesting, bodies;
    const GesNode *last_group;
    GesNode *spare; /* stands in for every node while halted */
} GesParser;

/* From loosest to tightest. */
typedef enum GesPrecedence {
    PRECEDENCE_NONE,
    PRECEDENCE_IMPLIES,
    PRECEDENCE_DEFAULT,
    PRECEDENCE_UNION,
    PRECEDENCE_INTERSECT,
    PRECEDENCE_ZIP,
    PRECEDENCE_OR,
    PRECEDENCE_XOR,
    PRECEDENCE_AND,
    PRECEDENCE_EQUALITY,
    PRECEDENCE_MEMBERSHIP,
    PRECEDENCE_TYPE,
    PRECEDENCE_RELATION,
    PRECEDENCE_SUM,
    PRECEDENCE_PRODUCT,
    PRECEDENCE_UNARY
} GesPrecedence;

/* ---- Tokens and errors: parser.c ---- */

void ges_advance(GesParser *parser);

static inline bool ges_at(const GesParser *parser, GesTerm term)
{
    return parser->token.term == term;
}

bool ges_accept(GesParser *parser, GesTerm term);
/* Accepts both words or neither. */
bool ges_accept_pair(GesParser *parser, GesTerm first, GesTerm second);
void ges_expect(GesParser *parser, GesTerm term);
/* The token that comes `distance` after the next one. */
GesToken ges_peek(const GesParser *parser, unsigned distance);

/* Whether a token belongs to the line before it, or is where lines do not matter. */
bool ges_continues(const GesParser *parser, const GesToken *token);
/* Whether the two tokens are a label and its colon. */
bool ges_is_label_pair(const GesToken *name, const GesToken *colon);
/* Whether the declaration being read has a variable of this name so far. */
bool ges_is_bound(const GesParser *parser, const GesToken *token);
/* Whether an operand that may be left out starts at this token. */
bool ges_starts_operand(const GesParser *parser, const GesToken *token);

/* Each halts the parser and returns its spare node. */
__attribute__((format(printf, 3, 4))) GesNode *
ges_syntax_error(GesParser *parser, const GesToken *place, const char *format, ...);
GesNode *ges_expected(GesParser *parser, const char *what);
GesNode *ges_expected_near(GesParser *parser, const char *what, const char *hint);
/* Ends parsing for good. `what` is "expressions" or "statement bodies". */
GesNode *ges_too_deep(GesParser *parser, uint32_t start, const char *what);
/* Goes on from the token at which it halted. False if it has stopped for good. */
bool ges_resume(GesParser *parser);

/* Expects an opening bracket, and returns the setting to give back to ges_close(). */
GesSetting ges_open(GesParser *parser, GesTerm bracket);
void ges_close(GesParser *parser, GesTerm bracket, GesSetting outer);

/* ---- Nodes: parser.c ---- */

GesNode *ges_begin(GesParser *parser, GesNodeKind kind, uint32_t start);
/* Ends the node's span at the last token taken, and holds it to the nesting limit. */
GesNode *ges_end(GesParser *parser, GesNode *node);
/* A node of just the current token, named after it. */
GesNode *ges_take_leaf(GesParser *parser, GesNodeKind kind);
/* A node that the source implies, placed at `token`. */
GesNode *ges_imply(GesParser *parser, GesNodeKind kind, const GesToken *token, GesSymbol *name);
void ges_add(const GesParser *parser, GesNodes *list, GesNode *node);

GesSymbol *ges_parse_name(GesParser *parser, const char *what);
GesSymbol *ges_parse_variable(GesParser *parser);
GesNode *ges_parse_binding(GesParser *parser);
GesNode *ges_parse_bindings(GesParser *parser);
GesNode *ges_parse_count(GesParser *parser);

/* ---- Rules ---- */

GesNode *ges_parse_block(GesParser *parser);
GesNode *ges_parse_value_or_assembly(GesParser *parser);
GesNode *ges_parse_send(GesParser *parser, bool is_statement);
bool ges_at_declaration(const GesParser *parser);

GesNode *ges_parse_expression(GesParser *parser);
GesNode *ges_parse_binary(GesParser *parser, GesPrecedence loosest);
GesNode *ges_parse_unary(GesParser *parser);
/* One or more operands with `separator` between them. */
GesNode *ges_parse_series(GesParser *parser, GesTerm separator, GesPrecedence loosest);
GesNode *ges_parse_test(GesParser *parser, GesNode *operand, uint32_t start);

GesNode *ges_parse_postfix(GesParser *parser);
GesNode *ges_parse_loop_source(GesParser *parser);
GesNode *ges_parse_seed(GesParser *parser);
GesNode *ges_parse_selectors(GesParser *parser, GesNode *source, uint32_t start);

GesNode *ges_parse_type(GesParser *parser);
GesNode *ges_parse_call(GesParser *parser);
GesNode *ges_parse_message(GesParser *parser);
GesNode *ges_parse_message_or_signature(GesParser *parser);
GesNode *ges_parse_construct(GesParser *parser, GesNode *type);
GesSymbol *ges_parse_extension_name(GesParser *parser);
GesNode *ges_parse_extension_call(GesParser *parser);

#endif
