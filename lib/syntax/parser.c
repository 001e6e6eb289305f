/* The parser's footing: moving through tokens, reporting errors, and making nodes. */
#include "syntax/parser.h"

#include <stdio.h>
#include <string.h>
#include <utf8proc.h>

#include "support/memory.h"

enum { LONGEST_QUOTE = 40 };

void ges_advance(GesParser *parser)
{
    if (parser->halted)
        return;
    parser->previous_end = parser->token.end;
    parser->previous_kind = (GesTokenKind)parser->token.kind;
    parser->token = parser->next;
    ges_next_token(&parser->lexer, &parser->next);
}

bool ges_accept(GesParser *parser, GesTerm term)
{
    if (!ges_at(parser, term))
        return false;
    ges_advance(parser);
    return true;
}

bool ges_accept_pair(GesParser *parser, GesTerm first, GesTerm second)
{
    return parser->next.term == second && ges_accept(parser, first) && ges_accept(parser, second);
}

void ges_expect(GesParser *parser, GesTerm term)
{
    if (ges_accept(parser, term))
        return;
    char quoted[24];
    snprintf(quoted, sizeof quoted, "'%s'", ges_term_spelling(term));
    ges_expected(parser, quoted);
}

GesToken ges_peek(const GesParser *parser, unsigned distance)
{
    GesLexer lexer = parser->lexer;
    GesToken token = parser->next;
    while (distance--)
        ges_next_token(&lexer, &token);
    return token;
}

bool ges_continues(const GesParser *parser, const GesToken *token)
{
    return !token->starts_line || parser->setting == SETTING_BRACKETS;
}

bool ges_is_label_pair(const GesToken *name, const GesToken *colon)
{
    return (name->kind == TOKEN_NAME || name->term == TERM_TO) && colon->term == TERM_COLON &&
           (!colon->after_space || colon->kind == TOKEN_SIGN);
}

bool ges_is_bound(const GesParser *parser, const GesToken *token)
{
    return token->kind == TOKEN_NAME && token->symbol->bound_in == parser->declaration;
}

bool ges_starts_operand(const GesParser *parser, const GesToken *token)
{
    if (!ges_continues(parser, token))
        return false;
    const GesTermClass term_class = ges_term_class(token->term);
    switch (token->kind) {
    case TOKEN_END:
    case TOKEN_SELECTOR_COLON: return false;
    case TOKEN_NAME: return term_class != TERM_IS_JOINING || ges_is_bound(parser, token);
    case TOKEN_SIGN:
    case TOKEN_RESERVED:
        return term_class == TERM_IS_CONSTANT || token->term == TERM_OPEN ||
               token->term == TERM_OPEN_BRACKET || ges_variant_of(GROUP_UNARY, token->term) ||
               token->term == TERM_TRUE || token->term == TERM_FALSE;
    default: return true;
    }
}

/* ---- Errors ---- */

static GesNode *halt(GesParser *parser)
{
    if (!parser->halted)
        parser->held = parser->token;
    parser->halted = true;
    parser->token = (GesToken){.kind = TOKEN_END, .start = parser->held.start};
    return parser->spare;
}

bool ges_resume(GesParser *parser)
{
    if (parser->stopped || ges_syntax_is_hopeless(parser->syntax))
        return false;
    parser->halted = false;
    parser->token = parser->held;
    return true;
}

__attribute__((format(printf, 4, 0))) static GesNode *
complain(GesParser *parser, GesProblemCode code, const GesToken *place, const char *format,
         va_list arguments)
{
    const GesProblem problem = {
        .code = code, .document = parser->document, .start = place->start, .end = place->end};
    if (!parser->halted && parser->last_error != place->start + 1) {
        ges_add_problem(parser->syntax, problem, format, arguments);
        parser->last_error = place->start + 1;
    }
    return halt(parser);
}

GesNode *ges_syntax_error(GesParser *parser, const GesToken *place, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    GesNode *spare = complain(parser, PROBLEM_SYNTAX, place, format, arguments);
    va_end(arguments);
    return spare;
}

__attribute__((format(printf, 4, 5))) static GesNode *stop(GesParser *parser, GesProblemCode code,
                                                           uint32_t start, const char *format, ...)
{
    const GesToken place = {.start = start,
                            .end = parser->previous_end > start ? parser->previous_end : start};
    parser->stopped |= !parser->halted;
    va_list arguments;
    va_start(arguments, format);
    GesNode *spare = complain(parser, code, &place, format, arguments);
    va_end(arguments);
    return spare;
}

GesNode *ges_too_deep(GesParser *parser, uint32_t start, const char *what)
{
    return stop(parser, PROBLEM_NESTING, start,
                "%s may nest at most %d deep; move a part into a 'let', a function or a handler",
                what, GES_MAX_NESTING);
}

/* What people type from habit, and what they want here. */
static const char *advice_for(const GesSymbol *sign)
{
    static const char advice[][2][44] = {
        {"==", "; write '='"},
        {"!=", "; write '<>'"},
        {"&&", "; write 'and'"},
        {"||", "; write 'or'"},
        {"%", "; write 'mod', or 10% with no space"},
        {"\u201C", "; write a straight quote"},
        {"\u2018", "; write a straight quote"},
        {"\u00A0", "; it is a no-break space"},
    };
    for (size_t i = 0; i < GES_COUNT_OF(advice); i++)
        if (strcmp(sign->bytes, advice[i][0]) == 0)
            return advice[i][1];
    return "";
}

static GesNode *reject_sign(GesParser *parser, const GesToken *token)
{
    const GesSymbol *sign = token->symbol;
    utf8proc_int32_t scalar = 0;
    utf8proc_iterate((const uint8_t *)sign->bytes, sign->size, &scalar);
    if (scalar > ' ' && scalar < 0x7F)
        return ges_syntax_error(parser, token, "'%s' is not part of the language%s", sign->bytes,
                                advice_for(sign));
    return ges_syntax_error(parser, token,
                            "the character U+%04X may appear only in a text or a comment%s",
                            (unsigned)scalar, advice_for(sign));
}

GesNode *ges_expected_near(GesParser *parser, const char *what, const char *hint)
{
    const GesToken *token = &parser->token;
    if (token->kind == TOKEN_END)
        return ges_syntax_error(parser, token, "expected %s, but the source ends here", what);
    if (token->kind == TOKEN_TEXT)
        return ges_syntax_error(parser, token, "expected %s, but found a text", what);

    const char *text = parser->document->text + token->start;
    const uint32_t end = token->kind >= TOKEN_TYPE_COLON ? parser->next.end : token->end;
    const int size = end - token->start < LONGEST_QUOTE ? (int)(end - token->start) : LONGEST_QUOTE;
    if (token->kind != TOKEN_INVALID)
        return ges_syntax_error(parser, token, "expected %s, but found %s'%.*s'%s", what,
                                token->kind == TOKEN_RESERVED ? "the reserved word " : "", size,
                                text, hint);
    if (!token->complaint)
        return reject_sign(parser, token);
    if (token->symbol)
        return ges_syntax_error(parser, token, "'%.*s' %s", size, text, token->complaint);
    /* All that follows is inside the text. */
    parser->stopped = true;
    return ges_syntax_error(parser, token, "this quote %s", token->complaint);
}

GesNode *ges_expected(GesParser *parser, const char *what)
{
    return ges_expected_near(parser, what, "");
}

GesSetting ges_open(GesParser *parser, GesTerm bracket)
{
    const GesSetting outer = parser->setting;
    ges_expect(parser, bracket);
    parser->setting = SETTING_BRACKETS;
    return outer;
}

void ges_close(GesParser *parser, GesTerm bracket, GesSetting outer)
{
    ges_expect(parser, bracket);
    parser->setting = outer;
}

/* ---- Nodes ---- */

GesNode *ges_begin(GesParser *parser, GesNodeKind kind, uint32_t start)
{
    if (parser->halted)
        return parser->spare;
    if (++parser->syntax->node_count > GES_MAX_NODES)
        return stop(parser, PROBLEM_SOURCE_SIZE, start,
                    "one program may hold at most %d names, values and operations", GES_MAX_NODES);
    GesNode *node = ges_new_node(&parser->syntax->arena, kind);
    if (!node)
        return halt(parser);
    node->start = start;
    return node;
}

GesNode *ges_end(GesParser *parser, GesNode *node)
{
    if (parser->halted)
        return parser->spare;
    node->end = parser->previous_end;
    return ges_measure_node(node) ? node : ges_too_deep(parser, node->start, "expressions");
}

GesNode *ges_take_leaf(GesParser *parser, GesNodeKind kind)
{
    GesNode *node = ges_begin(parser, kind, parser->token.start);
    node->name = parser->token.symbol;
    ges_advance(parser);
    return ges_end(parser, node);
}

GesNode *ges_imply(GesParser *parser, GesNodeKind kind, const GesToken *token, GesSymbol *name)
{
    GesNode *node = ges_end(parser, ges_begin(parser, kind, token->start));
    node->name = name;
    node->end = token->end;
    return node;
}

void ges_add(const GesParser *parser, GesNodes *list, GesNode *node)
{
    if (!parser->halted)
        ges_append_node(list, node);
}

GesSymbol *ges_parse_name(GesParser *parser, const char *what)
{
    GesSymbol *name = parser->token.symbol;
    if (parser->token.kind != TOKEN_NAME) {
        ges_expected(parser, what);
        return parser->syntax->symbols.terms[TERM_NONE];
    }
    ges_advance(parser);
    return name;
}

GesSymbol *ges_parse_variable(GesParser *parser)
{
    if (ges_term_class(parser->token.term) == TERM_IS_CONSTANT)
        ges_syntax_error(parser, &parser->token, "'%s' is a built-in constant; choose another name",
                         parser->token.symbol->bytes);
    GesSymbol *name = ges_parse_name(parser, "a variable name that starts in lower case");
    name->bound_in = parser->declaration;
    return name;
}

GesNode *ges_parse_binding(GesParser *parser)
{
    GesNode *node = ges_begin(parser, NODE_BINDING, parser->token.start);
    node->name = ges_parse_variable(parser);
    return ges_end(parser, node);
}

/* variable {',' variable} */
GesNode *ges_parse_bindings(GesParser *parser)
{
    GesNodes bindings = {0};
    do
        ges_add(parser, &bindings, ges_parse_binding(parser));
    while (ges_accept(parser, TERM_COMMA));
    return bindings.first;
}

GesNode *ges_parse_count(GesParser *parser)
{
    if (parser->token.kind != TOKEN_NUMBER || ges_count_of(parser->token.symbol) == 0)
        return ges_expected(parser, "a whole number from 1 up");
    return ges_take_leaf(parser, NODE_COUNT);
}
