/* Parses types and whatever takes labelled arguments: calls, messages and constructors. */
#include "syntax/parser.h"

static GesSymbol *symbol_of(const GesParser *parser, GesTerm term)
{
    return parser->syntax->symbols.terms[term];
}

/* '(' (name | '°') ')' after :Quantity. A script may also have a record of that name. */
static GesNode *unit(GesParser *parser)
{
    const GesToken name = parser->next;
    if (!ges_at(parser, TERM_OPEN) || (name.kind != TOKEN_NAME && name.term != TERM_DEGREE_SIGN) ||
        ges_peek(parser, 1).term != TERM_CLOSE)
        return NULL;
    ges_advance(parser);
    ges_advance(parser);
    ges_advance(parser);
    return ges_imply(parser, NODE_LABEL, &name,
                     name.kind == TOKEN_NAME ? name.symbol : symbol_of(parser, TERM_DEGREE));
}

static GesNode *not_a_type(GesParser *parser)
{
    const GesToken *word =
        parser->token.kind == TOKEN_SELECTOR_COLON ? &parser->next : &parser->token;
    GesSuggestion suggestion = {.syntax = parser->syntax, .typed = word->symbol};
    for (GesTerm term = TERM_BOOLEAN_TYPE; word->symbol && term <= TERM_VECTOR_TYPE; term++) {
        ges_suggest(&suggestion, ges_term_spelling(term));
        if (word->term == term)
            suggestion.best = ges_term_spelling(term);
    }
    return ges_expected_near(parser, "a type such as :Number", ges_hint(&suggestion, ":"));
}

/* ':' Name [unit] | 'nothing' */
GesNode *ges_parse_type(GesParser *parser)
{
    GesNode *node = ges_begin(parser, NODE_TYPE, parser->token.start);
    node->name = symbol_of(parser, TERM_NOTHING_TYPE);
    if (ges_accept(parser, TERM_NOTHING))
        return ges_end(parser, node);
    if (parser->token.kind != TOKEN_TYPE_COLON)
        return not_a_type(parser);
    ges_advance(parser);
    if (parser->token.kind != TOKEN_UPPER_NAME)
        return ges_expected(parser, "a type's name");
    node->name = parser->token.symbol;
    ges_advance(parser);
    if (node->name->term == TERM_QUANTITY_TYPE)
        node->child[0] = unit(parser);
    return ges_end(parser, node);
}

/* ---- Arguments ---- */

typedef struct GesArguments {
    GesNodes labels, values;
} GesArguments;

/* [label ':'] */
static void add_label(GesParser *parser, GesArguments *arguments)
{
    const GesToken token = parser->token;
    if (token.kind == TOKEN_RESERVED && token.term != TERM_TO && parser->next.term == TERM_COLON &&
        parser->next.kind == TOKEN_SIGN)
        ges_expected(parser, "a label or a value");
    const bool labelled = ges_is_label_pair(&parser->token, &parser->next);
    if (labelled) {
        ges_advance(parser);
        ges_advance(parser);
    }
    ges_add(parser, &arguments->labels,
            ges_imply(parser, NODE_LABEL, &token,
                      labelled ? token.symbol : symbol_of(parser, TERM_UNDERSCORE)));
}

static GesNode *end_call(GesParser *parser, GesNode *node, const GesArguments *arguments)
{
    node->child[0] = arguments->labels.first;
    node->child[1] = arguments->values.first;
    return ges_end(parser, node);
}

/* '(' [argument {',' argument}] ')' */
static GesNode *with_arguments(GesParser *parser, GesNode *node, GesNode *(*value)(GesParser *))
{
    GesArguments arguments = {0};
    const GesSetting outer = ges_open(parser, TERM_OPEN);
    for (bool more = !ges_at(parser, TERM_CLOSE); more; more = ges_accept(parser, TERM_COMMA)) {
        add_label(parser, &arguments);
        ges_add(parser, &arguments.values, value(parser));
    }
    if (!ges_at(parser, TERM_CLOSE))
        ges_expected(parser, "',' or ')'");
    ges_close(parser, TERM_CLOSE, outer);
    return end_call(parser, node, &arguments);
}

static bool at_arguments(const GesParser *parser)
{
    return ges_at(parser, TERM_OPEN) && ges_continues(parser, &parser->token);
}

/* name arguments */
GesNode *ges_parse_call(GesParser *parser)
{
    return with_arguments(parser, ges_take_leaf(parser, NODE_CALL), ges_parse_expression);
}

/* ---- Messages and signatures ---- */

/* Name [arguments] */
GesNode *ges_parse_message(GesParser *parser)
{
    GesNode *node = ges_take_leaf(parser, NODE_MESSAGE);
    return at_arguments(parser) ? with_arguments(parser, node, ges_parse_expression) : node;
}

/* Whether the parenthesis after the current name holds only what a handler's header would. */
static bool at_signature(const GesParser *parser)
{
    GesLexer lexer = parser->lexer;
    for (GesToken token;;) {
        ges_next_token(&lexer, &token);
        if (token.term == TERM_UNDERSCORE)
            return true;
        if (token.kind != TOKEN_NAME || ges_term_class(token.term) == TERM_IS_CONSTANT)
            return token.term == TERM_CLOSE;
        ges_next_token(&lexer, &token);
        if (token.term != TERM_COMMA)
            return token.term == TERM_CLOSE;
    }
}

/* Name '(' [(name | '_' [variable]) {',' ...}] ')' */
static GesNode *signature(GesParser *parser)
{
    GesNode *node = ges_take_leaf(parser, NODE_SIGNATURE);
    GesNodes labels = {0};
    const GesSetting outer = ges_open(parser, TERM_OPEN);
    for (bool more = !ges_at(parser, TERM_CLOSE); more; more = ges_accept(parser, TERM_COMMA)) {
        const bool positional = ges_at(parser, TERM_UNDERSCORE);
        if (!positional && parser->token.kind != TOKEN_NAME && !ges_at(parser, TERM_TO))
            return ges_expected(parser, "a label or '_'");
        ges_add(parser, &labels, ges_take_leaf(parser, NODE_LABEL));
        if (positional && parser->token.kind == TOKEN_NAME)
            ges_advance(parser);
    }
    ges_close(parser, TERM_CLOSE, outer);
    node->child[0] = labels.first;
    return ges_end(parser, node);
}

GesNode *ges_parse_message_or_signature(GesParser *parser)
{
    if (parser->next.term != TERM_OPEN || !ges_continues(parser, &parser->next))
        return ges_syntax_error(
            parser, &parser->token,
            "'%.40s' is not a value: a variable starts in lower case, and a message "
            "needs parentheses here",
            parser->token.symbol->bytes);
    return at_signature(parser) ? signature(parser) : ges_parse_message(parser);
}

/* ---- Constructors ---- */

/* The kind of a series may be a bare word. */
static GesNode *series_argument(GesParser *parser)
{
    if (ges_variant_of(GROUP_SERIES, parser->token.term) && !ges_is_bound(parser, &parser->token) &&
        parser->next.term != TERM_OPEN)
        return ges_take_leaf(parser, NODE_TEXT);
    return ges_parse_expression(parser);
}

static GesNode *handler_argument(GesParser *parser)
{
    return parser->token.kind == TOKEN_UPPER_NAME ? signature(parser)
                                                  : ges_parse_expression(parser);
}

/* ':Message' '(' message ['with' operand {',' operand}] ')' */
static GesNode *message_construct(GesParser *parser, GesNode *node)
{
    GesArguments arguments = {0};
    const GesSetting outer = ges_open(parser, TERM_OPEN);
    add_label(parser, &arguments);
    ges_add(parser, &arguments.values, ges_parse_message(parser));
    if (ges_accept(parser, TERM_WITH))
        node->child[3] = ges_parse_series(parser, TERM_COMMA, PRECEDENCE_NONE);
    ges_close(parser, TERM_CLOSE, outer);
    return end_call(parser, node, &arguments);
}

/* type arguments */
GesNode *ges_parse_construct(GesParser *parser, GesNode *type)
{
    GesNode *node = ges_begin(parser, NODE_CONSTRUCT, type->start);
    node->child[2] = type;
    const GesTerm name = type->name->term;
    if (name == TERM_MESSAGE_TYPE && parser->next.kind == TOKEN_UPPER_NAME)
        return message_construct(parser, node);
    if (name == TERM_HANDLER_TYPE)
        return with_arguments(parser, node, handler_argument);
    return with_arguments(parser, node,
                          name == TERM_SERIES_TYPE ? series_argument : ges_parse_expression);
}

/* ---- Extensions ---- */

/* ':' name '.' name, with no spaces */
GesSymbol *ges_parse_extension_name(GesParser *parser)
{
    GesToken place = parser->token;
    ges_advance(parser);
    const GesTerm space = ges_parse_name(parser, "an extension's namespace")->term;
    ges_expect(parser, TERM_PERIOD);
    ges_parse_name(parser, "an extension's name");
    if (parser->halted)
        return symbol_of(parser, TERM_NONE);
    place.end = parser->previous_end;
    GesSymbol *name = ges_intern(&parser->syntax->symbols, parser->document->text + place.start + 1,
                                 place.end - place.start - 1);
    if (space == TERM_INTEGER || space == TERM_DEGREE || space == TERM_SERIES)
        ges_syntax_error(
            parser, &place,
            "':%s' is no extension namespace; use the built-in, such as 'floor x', 'wrap "
            "degree x' or 'series fibonacci'",
            ges_term_spelling(space));
    else if (!ges_is_spelt(SPELLING_EXTENSION, name))
        ges_syntax_error(parser, &place, "an extension's name has no underscore");
    return name;
}

/* name (arguments | 'of' operand {'and' operand} | {label ':' expression} | unary) */
GesNode *ges_parse_extension_call(GesParser *parser)
{
    GesNode *node = ges_begin(parser, NODE_EXTENSION_CALL, parser->token.start);
    node->name = ges_parse_extension_name(parser);
    if (at_arguments(parser))
        return with_arguments(parser, node, ges_parse_expression);

    GesArguments arguments = {0};
    while (ges_is_label_pair(&parser->token, &parser->next) &&
           ges_continues(parser, &parser->token)) {
        add_label(parser, &arguments);
        ges_add(parser, &arguments.values, ges_parse_expression(parser));
    }
    if (arguments.labels.first)
        return end_call(parser, node, &arguments);

    if (ges_accept(parser, TERM_OF))
        arguments.values.first = ges_parse_series(parser, TERM_AND, PRECEDENCE_EQUALITY);
    else if (ges_starts_operand(parser, &parser->token))
        arguments.values.first = ges_parse_unary(parser);
    for (const GesNode *value = arguments.values.first; value; value = value->next) {
        const GesToken place = {.start = value->start, .end = value->end};
        ges_add(parser, &arguments.labels,
                ges_imply(parser, NODE_LABEL, &place, symbol_of(parser, TERM_UNDERSCORE)));
    }
    return end_call(parser, node, &arguments);
}
