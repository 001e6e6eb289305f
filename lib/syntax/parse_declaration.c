/* Parses a source's top level: its module, constants, records, callables and handlers. */
#include "support/memory.h"
#include "syntax/parser.h"

static const GesTerm declaration_words[] = {TERM_ON,     TERM_FUNCTION, TERM_PREDICATE,
                                            TERM_RECORD, TERM_CONSTANT, TERM_MODULE};

bool ges_at_declaration(const GesParser *parser)
{
    for (size_t i = 0; i < GES_COUNT_OF(declaration_words); i++)
        if (ges_at(parser, declaration_words[i]))
            return true;
    return false;
}

/* 'module' name {'.' name}, with no spaces, where even a reserved word is a name */
static GesNode *module(GesParser *parser, GesNode *node)
{
    GesToken name = parser->token;
    if (name.kind != TOKEN_NAME && name.kind != TOKEN_RESERVED)
        return ges_expected(parser, "a module name such as game.rules");
    do {
        name.end = parser->token.end;
        ges_advance(parser);
    } while (parser->token.kind != TOKEN_END && !parser->token.after_space &&
             !ges_at(parser, TERM_SEMICOLON));
    node->name = ges_intern(&parser->syntax->symbols, parser->document->text + name.start,
                            name.end - name.start);
    if (!ges_is_spelt(SPELLING_MODULE, node->name))
        return ges_syntax_error(
            parser, &name,
            "a module name is lower-case letters and digits, with dots between its "
            "parts, such as game.rules");
    return ges_end(parser, node);
}

/* 'constant' '$' name 'be' scalar_literal */
static GesNode *constant(GesParser *parser, GesNode *node)
{
    const GesToken name = parser->token;
    if (name.kind != TOKEN_CONSTANT)
        return ges_expected(parser, "a constant's name such as $limit");
    node->name = name.symbol;
    ges_advance(parser);
    ges_expect(parser, TERM_BE);
    const GesNode *value = node->child[0] = ges_parse_expression(parser);
    if (!parser->halted && (!ges_is_scalar_literal(value) || parser->last_group))
        return ges_syntax_error(
            parser, &name,
            "the value of $%s must be one literal: a number, text, tag, boolean or "
            "nothing",
            name.symbol->bytes);
    return ges_end(parser, node);
}

static GesNode *begin_passed(GesParser *parser, GesNodeKind kind)
{
    GesNode *node = ges_begin(parser, kind, parser->token.start);
    node->variant = ges_accept(parser, TERM_UNDERSCORE) ? VARIANT_POSITIONAL : VARIANT_LABELED;
    return node;
}

/* ['_'] name ':' type ['clamped' 'between' expression 'and' expression] ['computed' 'by' value] */
static GesNode *field(GesParser *parser)
{
    GesNode *node = begin_passed(parser, NODE_FIELD);
    node->name = ges_parse_name(parser, "a field's name or '}'");
    node->name->bound_in = parser->declaration;
    if (parser->token.kind == TOKEN_TYPE_COLON)
        return ges_syntax_error(
            parser, &parser->token,
            "a field's name and its type each have a colon, as in 'hp: :Number'");
    ges_expect(parser, TERM_COLON);
    node->child[0] = ges_parse_type(parser);
    if (ges_accept_pair(parser, TERM_CLAMPED, TERM_BETWEEN)) {
        node->child[2] = ges_parse_binary(parser, PRECEDENCE_EQUALITY);
        ges_expect(parser, TERM_AND);
        node->child[3] = ges_parse_expression(parser);
    }
    if (ges_accept_pair(parser, TERM_COMPUTED, TERM_BY))
        node->child[1] = ges_parse_value_or_assembly(parser);
    return ges_end(parser, node);
}

static void skip_semicolons(GesParser *parser)
{
    while (ges_at(parser, TERM_SEMICOLON))
        ges_advance(parser);
}

/* 'record' ':' Name 'as' '{' {field [',']} '}' */
static GesNode *record(GesParser *parser, GesNode *node)
{
    if (parser->token.kind != TOKEN_TYPE_COLON)
        return ges_expected(parser, "a type's name such as :Unit");
    node->name = ges_parse_type(parser)->name;
    ges_expect(parser, TERM_AS);
    ges_expect(parser, TERM_OPEN_BRACE);
    GesNodes fields = {0};
    for (skip_semicolons(parser); !parser->halted && !ges_at(parser, TERM_CLOSE_BRACE);) {
        ges_add(parser, &fields, field(parser));
        ges_accept(parser, TERM_COMMA);
        skip_semicolons(parser);
    }
    ges_expect(parser, TERM_CLOSE_BRACE);
    node->child[0] = fields.first;
    return ges_end(parser, node);
}

/* '(' [['_'] variable ['as' type] {',' ...}] ')' */
static GesNode *parameters(GesParser *parser)
{
    GesNodes list = {0};
    const GesSetting outer = ges_open(parser, TERM_OPEN);
    for (bool more = !ges_at(parser, TERM_CLOSE); more; more = ges_accept(parser, TERM_COMMA)) {
        GesNode *node = begin_passed(parser, NODE_PARAMETER);
        node->name = ges_parse_variable(parser);
        if (ges_accept(parser, TERM_AS))
            node->child[0] = ges_parse_type(parser);
        ges_add(parser, &list, ges_end(parser, node));
    }
    ges_close(parser, TERM_CLOSE, outer);
    return list.first;
}

/* ('function' | 'predicate') name parameters 'be' value */
static GesNode *callable(GesParser *parser, GesNode *node)
{
    node->name = ges_parse_name(parser, "a name that starts in lower case");
    node->child[0] = parameters(parser);
    ges_expect(parser, TERM_BE);
    node->child[1] = ges_parse_value_or_assembly(parser);
    return ges_end(parser, node);
}

/* {('matching' | 'without') tag {',' tag}} */
static GesNode *tag_filters(GesParser *parser)
{
    GesNodes filters = {0};
    while (ges_at(parser, TERM_MATCHING) || ges_at(parser, TERM_WITHOUT)) {
        const GesVariant variant = ges_variant_of(GROUP_FILTER, parser->token.term);
        do {
            ges_advance(parser);
            if (parser->token.kind != TOKEN_TAG)
                return ges_expected(parser, "a tag such as #enemy");
            GesNode *filter = ges_take_leaf(parser, NODE_TAG_FILTER);
            filter->variant = (uint8_t)variant;
            ges_add(parser, &filters, filter);
        } while (ges_at(parser, TERM_COMMA));
    }
    return filters.first;
}

/* 'on' endpoint [parameters | 'as' variable] tag_filters block */
static GesNode *handler(GesParser *parser, GesNode *node)
{
    if (parser->token.kind != TOKEN_UPPER_NAME && !ges_at(parser, TERM_INITIALIZATION) &&
        !ges_at(parser, TERM_UNDELIVERABLE))
        return ges_expected(parser, "a message name that starts in upper case, 'initialization' or "
                                    "'undeliverable'");
    node->name = parser->token.symbol;
    ges_advance(parser);
    if (ges_at(parser, TERM_OPEN))
        node->child[0] = parameters(parser);
    else if (ges_accept(parser, TERM_AS))
        node->child[2] = ges_parse_binding(parser);
    node->child[3] = tag_filters(parser);
    node->child[1] = ges_parse_block(parser);
    return ges_end(parser, node);
}

static GesNode *not_a_declaration(GesParser *parser)
{
    GesSuggestion suggestion = {.syntax = parser->syntax, .typed = parser->token.symbol};
    for (size_t i = 0; suggestion.typed && i < GES_COUNT_OF(declaration_words); i++)
        ges_suggest(&suggestion, ges_term_spelling(declaration_words[i]));
    return ges_expected_near(parser, "'on', 'function', 'predicate', 'record' or 'constant'",
                             ges_hint(&suggestion, ""));
}

static GesNode *declaration(GesParser *parser, bool is_first)
{
    const GesToken word = parser->token;
    if (!ges_at_declaration(parser))
        return not_a_declaration(parser);
    parser->declaration = (uint32_t)parser->syntax->node_count + 1;
    parser->setting = SETTING_STATEMENT;
    parser->last_group = NULL;
    ges_advance(parser);
    switch (word.term) {
    case TERM_ON: return handler(parser, ges_begin(parser, NODE_HANDLER, word.start));
    case TERM_FUNCTION: return callable(parser, ges_begin(parser, NODE_FUNCTION, word.start));
    case TERM_PREDICATE: return callable(parser, ges_begin(parser, NODE_PREDICATE, word.start));
    case TERM_RECORD: return record(parser, ges_begin(parser, NODE_RECORD, word.start));
    case TERM_CONSTANT: return constant(parser, ges_begin(parser, NODE_CONSTANT, word.start));
    default:
        if (!is_first)
            return ges_syntax_error(parser, &word,
                                    "'module' must come first in a source, and only once");
        return module(parser, ges_begin(parser, NODE_MODULE, word.start));
    }
}

void ges_parse_source(GesSyntax *syntax, const GesSource *source)
{
    GesDocument *document = ges_add_document(syntax, source);
    /* A handler has as many slots as any node. */
    GesNode *spare = ges_new_node(&syntax->arena, NODE_HANDLER);
    if (!document || !spare)
        return;
    GesParser parser = {.syntax = syntax,
                        .document = document,
                        .lexer = {&syntax->symbols, document->text, document->size, 0},
                        .spare = spare};
    ges_advance(&parser);
    ges_advance(&parser);

    GesNodes declarations = {0};
    for (skip_semicolons(&parser); parser.token.kind != TOKEN_END; skip_semicolons(&parser)) {
        ges_add(&parser, &declarations, declaration(&parser, !declarations.first));
        if (parser.halted && ges_resume(&parser))
            while (parser.token.kind != TOKEN_END &&
                   !(parser.token.starts_line && ges_at_declaration(&parser)))
                ges_advance(&parser);
    }
    document->declarations = declarations.first;
}

bool ges_has_declaration(const GesSource *source)
{
    GesSyntax syntax;
    const GesDocument *document =
        ges_syntax_start(&syntax, NULL) ? ges_add_document(&syntax, source) : NULL;
    bool found = false;
    if (document) {
        GesParser parser = {.lexer = {&syntax.symbols, document->text, document->size, 0}};
        ges_advance(&parser);
        ges_advance(&parser);
        for (bool separated = true; !found && parser.token.kind != TOKEN_END;
             ges_advance(&parser)) {
            found = (separated || parser.token.starts_line) && ges_at_declaration(&parser);
            separated = ges_at(&parser, TERM_SEMICOLON);
        }
    }
    ges_syntax_finish(&syntax, NULL);
    return found;
}
