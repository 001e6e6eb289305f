/* Parses statements and inline assembly, and recovers from an error at the next statement. */
#include <string.h>

#include "support/memory.h"
#include "syntax/parser.h"

typedef void GesLineRule(GesParser *parser, GesNodes *lines);

static const GesTerm statement_words[] = {TERM_LET, TERM_IF, TERM_FOR, TERM_EMIT, TERM_PUBLISH};

static GesNode *statement(GesParser *parser);

static bool at_separator(const GesParser *parser)
{
    return parser->token.starts_line || parser->token.kind == TOKEN_END ||
           ges_at(parser, TERM_SEMICOLON) || ges_at(parser, TERM_CLOSE_BRACE);
}

static bool at_fresh_start(const GesParser *parser)
{
    if (ges_at(parser, TERM_SEMICOLON) || ges_at(parser, TERM_CLOSE_BRACE))
        return true;
    if (!parser->token.starts_line)
        return false;
    for (size_t i = 0; i < GES_COUNT_OF(statement_words); i++)
        if (ges_at(parser, statement_words[i]))
            return true;
    return parser->setting == SETTING_ASSEMBLY || ges_at_declaration(parser);
}

/* Skips what is left of a broken statement, which began at `start`, with any blocks in it. */
static void recover(GesParser *parser, uint32_t start)
{
    for (size_t open = 0; parser->token.kind != TOKEN_END; ges_advance(parser)) {
        if (open == 0 && parser->token.start > start && at_fresh_start(parser))
            return;
        if (ges_at(parser, TERM_OPEN_BRACE))
            open++;
        else if (ges_at(parser, TERM_CLOSE_BRACE) && open > 0)
            open--;
    }
}

/* A statement that is one word and then more is most often a misspelt keyword. */
static void reject_run_on(GesParser *parser, const GesToken *first)
{
    GesSuggestion suggestion = {.syntax = parser->syntax, .typed = first->symbol};
    if (first->kind == TOKEN_NAME && parser->previous_end == first->end)
        for (size_t i = 0; i < GES_COUNT_OF(statement_words); i++)
            ges_suggest(&suggestion, ges_term_spelling(statement_words[i]));
    if (suggestion.best)
        ges_syntax_error(parser, &parser->token, "no statement starts with '%s'%s",
                         first->symbol->bytes, ges_hint(&suggestion, ""));
    else
        ges_expected(parser, "the end of the statement");
}

/* '{' [line {(NEWLINE | ';') line}] '}' */
static GesNode *braces(GesParser *parser, GesSetting setting, GesLineRule *line)
{
    const GesSetting outer = parser->setting;
    GesNodes lines = {0};
    ges_expect(parser, TERM_OPEN_BRACE);
    while (parser->token.kind != TOKEN_END && !ges_at(parser, TERM_CLOSE_BRACE) &&
           !(parser->token.starts_line && ges_at_declaration(parser))) {
        const GesToken first = parser->token;
        if (ges_accept(parser, TERM_SEMICOLON))
            continue;
        parser->setting = setting;
        line(parser, &lines);
        if (!at_separator(parser))
            reject_run_on(parser, &first);
        parser->setting = setting;
        if (parser->halted && ges_resume(parser))
            recover(parser, first.start);
    }
    ges_close(parser, TERM_CLOSE_BRACE, outer);
    return lines.first;
}

static void statement_line(GesParser *parser, GesNodes *lines)
{
    ges_add(parser, lines, statement(parser));
}

GesNode *ges_parse_block(GesParser *parser)
{
    return braces(parser, SETTING_STATEMENT, statement_line);
}

/* ---- Sends ---- */

/* Name [arguments] | operand */
static GesNode *sent_message(GesParser *parser, GesPrecedence loosest)
{
    if (parser->token.kind == TOKEN_UPPER_NAME)
        return ges_parse_message(parser);
    return ges_parse_binary(parser, loosest);
}

/* ('emit' | 'publish') ['after' expression] message ['with' operand {',' operand}] */
GesNode *ges_parse_send(GesParser *parser, bool is_statement)
{
    const GesToken word = parser->token;
    ges_advance(parser);
    const bool delayed = ges_at(parser, TERM_AFTER) && (!ges_is_bound(parser, &parser->token) ||
                                                        ges_starts_operand(parser, &parser->next));
    const bool plain = is_statement && !delayed;
    const GesPrecedence operands = plain ? PRECEDENCE_NONE : PRECEDENCE_UNARY;
    GesNode *node = ges_begin(parser, plain ? NODE_SEND_STATEMENT : NODE_SEND, word.start);
    node->variant = word.term == TERM_EMIT ? VARIANT_EMIT : VARIANT_PUBLISH;
    if (delayed) {
        ges_advance(parser);
        node->child[2] = ges_parse_seed(parser);
    }
    node->child[0] = sent_message(parser, operands);
    if (ges_accept(parser, TERM_WITH))
        node->child[1] = ges_parse_series(parser, TERM_COMMA, operands);
    return ges_end(parser, node);
}

/* ---- Inline assembly ---- */

static bool at_assembly(const GesParser *parser)
{
    return ges_at(parser, TERM_ASM) && parser->next.term == TERM_OPEN_BRACE;
}

/* ('let' | '.register') variable {',' variable} */
static void storage(GesParser *parser, GesNodes *lines, GesVariant variant)
{
    do {
        GesNode *node = ges_begin(parser, NODE_STORAGE, parser->token.start);
        node->variant = (uint8_t)variant;
        node->name = ges_parse_variable(parser);
        ges_add(parser, lines, ges_end(parser, node));
    } while (ges_accept(parser, TERM_COMMA));
}

static GesNode *operand(GesParser *parser, bool wants_signature)
{
    if (parser->token.kind == TOKEN_UPPER_NAME && !wants_signature)
        return ges_parse_message(parser);
    if (parser->token.kind == TOKEN_TYPE_COLON && ges_peek(parser, 1).term != TERM_OPEN)
        return ges_parse_type(parser);
    return ges_parse_expression(parser);
}

/* Opcode [operand {',' operand}] */
static GesNode *instruction(GesParser *parser)
{
    if (parser->token.kind != TOKEN_UPPER_NAME)
        return ges_expected(parser, "an opcode, a label, 'let' or '.register'");
    GesNode *node = ges_take_leaf(parser, NODE_INSTRUCTION);
    GesNodes operands = {0};
    for (bool more = !at_separator(parser); more; more = ges_accept(parser, TERM_COMMA))
        ges_add(parser, &operands,
                operand(parser, !parser->halted && strcmp(node->name->bytes, "LoadHandler") == 0));
    node->child[0] = operands.first;
    return ges_end(parser, node);
}

/* {label ':'} [storage | send | instruction] */
static void assembly_line(GesParser *parser, GesNodes *lines)
{
    while (parser->token.kind == TOKEN_NAME && parser->next.term == TERM_COLON) {
        ges_add(parser, lines, ges_take_leaf(parser, NODE_MARK));
        ges_advance(parser);
        if (at_separator(parser))
            return;
    }
    if (ges_at(parser, TERM_LET) && !parser->may_export)
        ges_syntax_error(parser, &parser->token,
                         "this block's one output is already named; use .register for the rest");
    else if (ges_accept(parser, TERM_LET))
        storage(parser, lines, VARIANT_EXPORT);
    else if (ges_accept_pair(parser, TERM_PERIOD, TERM_REGISTER))
        storage(parser, lines, VARIANT_REGISTER);
    else if (ges_at(parser, TERM_EMIT) || ges_at(parser, TERM_PUBLISH))
        ges_add(parser, lines, ges_parse_send(parser, true));
    else
        ges_add(parser, lines, instruction(parser));
}

static GesNode *assembly(GesParser *parser, bool may_export)
{
    parser->may_export = may_export;
    GesNode *node = ges_begin(parser, NODE_ASM, parser->token.start);
    ges_advance(parser);
    node->child[0] = braces(parser, SETTING_ASSEMBLY, assembly_line);
    return ges_end(parser, node);
}

GesNode *ges_parse_value_or_assembly(GesParser *parser)
{
    return at_assembly(parser) ? assembly(parser, false) : ges_parse_expression(parser);
}

/* ---- Statements ---- */

/* block | statement, or else the next clause of a chain of loops */
static GesNode *body(GesParser *parser, GesNode *(*rule)(GesParser *))
{
    if (parser->bodies == GES_MAX_NESTING)
        return ges_too_deep(parser, parser->token.start, "statement bodies");
    parser->bodies++;
    GesNode *first = ges_at(parser, TERM_OPEN_BRACE) ? ges_parse_block(parser) : rule(parser);
    parser->bodies--;
    return first;
}

/* 'let' variable 'be' value */
static GesNode *let(GesParser *parser, GesNode *(*value)(GesParser *))
{
    GesNode *node = ges_begin(parser, NODE_LET, parser->token.start);
    ges_advance(parser);
    /* The name is no variable yet in its own value, so `let chance be chance -x` is no trouble. */
    const uint32_t bound_in = parser->token.symbol ? parser->token.symbol->bound_in : 0;
    GesSymbol *name = node->name = ges_parse_variable(parser);
    name->bound_in = bound_in;
    ges_expect(parser, TERM_BE);
    node->child[0] = value(parser);
    name->bound_in = parser->declaration;
    return ges_end(parser, node);
}

/* 'if' check {';' check} [';'] body ['else' body] */
static GesNode *if_statement(GesParser *parser)
{
    GesNode *node = ges_begin(parser, NODE_IF, parser->token.start);
    GesNodes checks = {0};
    ges_advance(parser);
    do
        ges_add(parser, &checks,
                ges_at(parser, TERM_LET) ? let(parser, ges_parse_expression)
                                         : ges_parse_expression(parser));
    while (ges_accept(parser, TERM_SEMICOLON) && !ges_at(parser, TERM_OPEN_BRACE));
    node->child[0] = checks.first;
    node->child[1] = body(parser, statement);
    if (ges_accept(parser, TERM_ELSE))
        node->child[2] = body(parser, statement);
    return ges_end(parser, node);
}

/* ('for' | 'and') bindings loop_source (body | the next clause) */
static GesNode *for_clause(GesParser *parser)
{
    GesNode *node = ges_begin(parser, NODE_FOR, parser->token.start);
    ges_advance(parser);
    node->child[0] = ges_parse_bindings(parser);
    parser->setting = SETTING_LOOP_SOURCE;
    node->child[1] = ges_parse_loop_source(parser);
    parser->setting = SETTING_STATEMENT;
    node->child[2] = body(parser, ges_at(parser, TERM_AND) ? for_clause : statement);
    return ges_end(parser, node);
}

/* 'random' 'with' expression body */
static GesNode *random_scope(GesParser *parser)
{
    GesNode *node = ges_begin(parser, NODE_RANDOM_SCOPE, parser->token.start);
    ges_accept_pair(parser, TERM_RANDOM, TERM_WITH);
    node->child[0] = ges_parse_seed(parser);
    node->child[1] = body(parser, statement);
    return ges_end(parser, node);
}

static GesNode *statement(GesParser *parser)
{
    switch (parser->token.term) {
    case TERM_LET: return let(parser, ges_parse_value_or_assembly);
    case TERM_IF: return if_statement(parser);
    case TERM_FOR: return for_clause(parser);
    case TERM_EMIT:
    case TERM_PUBLISH: return ges_parse_send(parser, true);
    default: break;
    }
    if (ges_at(parser, TERM_RANDOM) && parser->next.term == TERM_WITH)
        return random_scope(parser);
    return at_assembly(parser) ? assembly(parser, true) : ges_parse_expression(parser);
}
