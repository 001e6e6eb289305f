/* Parses literals, the phrases that start with a word, and the suffixes that follow them. */
#include "syntax/parser.h"

/* '(' expression ')' */
static GesNode *group(GesParser *parser)
{
    const uint32_t start = parser->token.start;
    const GesSetting outer = ges_open(parser, TERM_OPEN);
    GesNode *node = ges_parse_expression(parser);
    ges_close(parser, TERM_CLOSE, outer);
    parser->last_group = node;
    return ++node->depth > GES_MAX_NESTING ? ges_too_deep(parser, start, "expressions") : node;
}

static GesNode *keyword(GesParser *parser, GesVariant variant, const GesToken *token)
{
    GesNode *node = ges_imply(parser, NODE_KEYWORD, token, NULL);
    node->variant = (uint8_t)variant;
    return node;
}

/* name ':' [expression] {',' name ':' [expression]} */
static void map_entries(GesParser *parser, GesNode *node)
{
    GesNodes keys = {0};
    GesNodes values = {0};
    do {
        const GesToken key = parser->token;
        if (key.kind != TOKEN_NAME)
            ges_expected(parser, "a key's name");
        ges_add(parser, &keys, ges_take_leaf(parser, NODE_LABEL));
        ges_expect(parser, TERM_COLON);
        const bool is_flag = ges_at(parser, TERM_COMMA) || ges_at(parser, TERM_CLOSE_BRACKET);
        ges_add(parser, &values,
                is_flag ? keyword(parser, VARIANT_TRUE, &key) : ges_parse_expression(parser));
    } while (ges_accept(parser, TERM_COMMA));
    node->child[0] = keys.first;
    node->child[1] = values.first;
}

/* [expression {',' expression}], up to a closing bracket */
static GesNode *expressions(GesParser *parser, GesTerm closing)
{
    GesNodes items = {0};
    for (bool more = !ges_at(parser, closing); more; more = ges_accept(parser, TERM_COMMA))
        ges_add(parser, &items, ges_parse_expression(parser));
    return items.first;
}

/* '[' (':' | map_entries | expressions | combined selectors) ']' */
static GesNode *bracket(GesParser *parser)
{
    const uint32_t start = parser->token.start;
    if (parser->next.kind == TOKEN_SELECTOR_COLON)
        return ges_parse_selectors(parser, NULL, start);
    const GesSetting outer = ges_open(parser, TERM_OPEN_BRACKET);
    const bool has_key = ges_is_label_pair(&parser->token, &parser->next);
    const bool is_map =
        has_key || (parser->token.kind == TOKEN_SIGN && ges_accept(parser, TERM_COLON));
    GesNode *node = ges_begin(parser, is_map ? NODE_MAP : NODE_LIST, start);
    if (has_key)
        map_entries(parser, node);
    else if (!is_map)
        node->child[0] = expressions(parser, TERM_CLOSE_BRACKET);
    ges_close(parser, TERM_CLOSE_BRACKET, outer);
    return ges_end(parser, node);
}

/* ':Dice' '[' [count {',' count}] ']' */
static GesNode *dice(GesParser *parser, GesNode *node)
{
    GesNodes rolls = {0};
    const GesSetting outer = ges_open(parser, TERM_OPEN_BRACKET);
    for (bool more = !ges_at(parser, TERM_CLOSE_BRACKET); more;
         more = ges_accept(parser, TERM_COMMA)) {
        if (parser->token.kind == TOKEN_NUMBER && ges_count_of(parser->token.symbol) > INT32_MAX)
            ges_expected(parser, "a roll no greater than 2147483647");
        ges_add(parser, &rolls, ges_parse_count(parser));
    }
    ges_close(parser, TERM_CLOSE_BRACKET, outer);
    node->child[0] = rolls.first;
    return ges_end(parser, node);
}

/* ':List' '[' ':select' variable loop_source ['where' expression] '=>' expression ']' */
static GesNode *generate(GesParser *parser, GesNode *node)
{
    const GesSetting outer = ges_open(parser, TERM_OPEN_BRACKET);
    if (parser->token.kind != TOKEN_SELECTOR_COLON ||
        !ges_accept_pair(parser, TERM_COLON, TERM_SELECT))
        return ges_expected(parser, "':select'");
    node->child[1] = ges_parse_binding(parser);
    node->child[0] = ges_parse_loop_source(parser);
    if (ges_accept(parser, TERM_WHERE))
        node->child[2] = ges_parse_expression(parser);
    ges_expect(parser, TERM_ARROW);
    node->child[3] = ges_parse_expression(parser);
    ges_close(parser, TERM_CLOSE_BRACKET, outer);
    return ges_end(parser, node);
}

static GesNode *typed(GesParser *parser)
{
    const GesToken colon = parser->token;
    const GesTerm name = parser->next.term;
    GesNode *type = ges_parse_type(parser);
    if (ges_at(parser, TERM_OPEN))
        return ges_parse_construct(parser, type);
    if (name == TERM_DICE_TYPE && ges_at(parser, TERM_OPEN_BRACKET))
        return dice(parser, ges_begin(parser, NODE_DICE, colon.start));
    if (name == TERM_LIST_TYPE && ges_at(parser, TERM_OPEN_BRACKET))
        return generate(parser, ges_begin(parser, NODE_GENERATE, colon.start));
    return ges_syntax_error(parser, &colon,
                            "a type is not a value; to make one, add arguments in parentheses");
}

/* ---- Phrases ---- */

/* In `from 1 to 32[:shuffle]` the selector is meant for the range, and not for the number. */
static GesNode *range_end(GesParser *parser)
{
    if (parser->token.kind == TOKEN_NUMBER && parser->next.term == TERM_OPEN_BRACKET)
        return ges_take_leaf(parser, NODE_NUMBER);
    return ges_parse_expression(parser);
}

/* 'from' expression 'to' expression ['step' expression] */
static GesNode *range(GesParser *parser)
{
    GesNode *node = ges_begin(parser, NODE_RANGE, parser->token.start);
    ges_advance(parser);
    node->child[0] = ges_parse_expression(parser);
    ges_expect(parser, TERM_TO);
    node->child[1] = range_end(parser);
    if (!ges_is_label_pair(&parser->token, &parser->next) && ges_accept(parser, TERM_STEP))
        node->child[2] = range_end(parser);
    return ges_end(parser, node);
}

/* Whether the current word starts its phrase, and is not a variable that is spelt the same. */
static bool has_operand(const GesParser *parser)
{
    return !ges_is_bound(parser, &parser->token) ||
           (ges_starts_operand(parser, &parser->next) && parser->next.term != TERM_MINUS &&
            parser->next.term != TERM_OPEN_BRACKET);
}

/* range | 'in' expression */
GesNode *ges_parse_loop_source(GesParser *parser)
{
    if (ges_at(parser, TERM_FROM))
        return range(parser);
    if (!ges_accept(parser, TERM_IN))
        return ges_expected(parser, "'in' or 'from'");
    if (ges_at(parser, TERM_FROM) && has_operand(parser))
        return ges_syntax_error(parser, &parser->token, "leave out 'in' before a range");
    return ges_parse_expression(parser);
}

/* An expression that another follows with nothing between them. */
GesNode *ges_parse_seed(GesParser *parser)
{
    const GesSetting outer = parser->setting;
    parser->setting = SETTING_SEED;
    GesNode *seed = ges_parse_expression(parser);
    parser->setting = outer;
    return seed;
}

/* 'random' ('with' expression expression | ['from'] sum 'to' sum) */
static GesNode *random_value(GesParser *parser)
{
    const uint32_t start = parser->token.start;
    const bool seeded = ges_accept_pair(parser, TERM_RANDOM, TERM_WITH);
    GesNode *node = ges_begin(parser, seeded ? NODE_SEEDED : NODE_RANDOM, start);
    if (seeded) {
        node->child[0] = ges_parse_seed(parser);
        node->child[1] = ges_parse_expression(parser);
        return ges_end(parser, node);
    }
    ges_advance(parser);
    if (parser->next.term != TERM_TO)
        ges_accept(parser, TERM_FROM);
    node->child[0] = ges_parse_binary(parser, PRECEDENCE_SUM);
    ges_expect(parser, TERM_TO);
    node->child[1] = ges_parse_binary(parser, PRECEDENCE_SUM);
    return ges_end(parser, node);
}

/* 'roll' 'dice' count 'd' count, where `d6` is one word to the lexer */
static GesNode *roll(GesParser *parser)
{
    GesNode *node = ges_begin(parser, NODE_ROLL, parser->token.start);
    ges_accept_pair(parser, TERM_ROLL, TERM_DICE);
    node->child[0] = ges_parse_count(parser);
    if (parser->token.kind == TOKEN_END || parser->document->text[parser->token.start] != 'd')
        return ges_expected(parser, "'d' and the number of sides, as in 2d6");
    parser->lexer.at = parser->token.start + 1;
    ges_advance(parser);
    ges_advance(parser);
    node->child[1] = ges_parse_count(parser);
    return ges_end(parser, node);
}

/* 'series' ('fibonacci' | 'factorial') */
static GesNode *series(GesParser *parser)
{
    GesNode *node = ges_begin(parser, NODE_SERIES, parser->token.start);
    node->variant = (uint8_t)ges_variant_of(GROUP_SERIES, parser->next.term);
    ges_advance(parser);
    ges_advance(parser);
    return ges_end(parser, node);
}

/* 'clamp' unary 'between' operand 'and' operand */
static GesNode *clamp(GesParser *parser)
{
    GesNode *node = ges_begin(parser, NODE_CLAMP, parser->token.start);
    ges_advance(parser);
    node->child[0] = ges_parse_unary(parser);
    ges_expect(parser, TERM_BETWEEN);
    node->child[1] = ges_parse_binary(parser, PRECEDENCE_EQUALITY);
    ges_expect(parser, TERM_AND);
    node->child[2] = ges_parse_binary(parser, PRECEDENCE_EQUALITY);
    return ges_end(parser, node);
}

/* ('min' | 'max') 'of' operand {'and' operand} | one or two words '(' expressions ')' */
static GesNode *intrinsic(GesParser *parser)
{
    GesNode *node = ges_begin(parser, NODE_INTRINSIC, parser->token.start);
    node->variant = (uint8_t)ges_variant_of(GROUP_INTRINSIC, parser->token.term);
    ges_advance(parser);
    if (ges_accept(parser, TERM_OF)) {
        node->child[0] = ges_parse_series(parser, TERM_AND, PRECEDENCE_EQUALITY);
        return ges_end(parser, node);
    }
    if (ges_accept(parser, TERM_SQUARED) && node->variant == VARIANT_DISTANCE)
        node->variant = VARIANT_DISTANCE_SQUARED;
    ges_accept(parser, TERM_BETWEEN);
    const GesSetting outer = ges_open(parser, TERM_OPEN);
    node->child[0] = expressions(parser, TERM_CLOSE);
    ges_close(parser, TERM_CLOSE, outer);
    return ges_end(parser, node);
}

/* Whether a bracket attaches to what stands before it. */
static bool attaches(const GesParser *parser, const GesToken *bracket_token)
{
    return ges_continues(parser, bracket_token) &&
           !(parser->setting == SETTING_SEED && bracket_token->after_space);
}

static bool at_call(const GesParser *parser)
{
    return parser->next.term == TERM_OPEN && attaches(parser, &parser->next);
}

/* A built-in takes no labels, so `distance(from: a, to: b)` calls the script's own function. */
static bool at_intrinsic_call(const GesParser *parser)
{
    if (!at_call(parser))
        return false;
    const GesToken first = ges_peek(parser, 1);
    const GesToken second = ges_peek(parser, 2);
    return !ges_is_label_pair(&first, &second);
}

/* The phrase that starts at this word, or NULL if it is only a name. */
static GesNode *phrase(GesParser *parser)
{
    const GesToken *next = &parser->next;
    switch (parser->token.term) {
    case TERM_FROM: return has_operand(parser) ? range(parser) : NULL;
    case TERM_CLAMP: return has_operand(parser) ? clamp(parser) : NULL;
    case TERM_RANDOM: return has_operand(parser) ? random_value(parser) : NULL;
    case TERM_ROLL: return next->term == TERM_DICE ? roll(parser) : NULL;
    case TERM_SERIES: return ges_variant_of(GROUP_SERIES, next->term) ? series(parser) : NULL;
    case TERM_MIN:
    case TERM_MAX: return next->term == TERM_OF ? intrinsic(parser) : NULL;
    case TERM_LENGTH: return next->term == TERM_SQUARED ? intrinsic(parser) : NULL;
    case TERM_ANGLE:
        /* Not so in `clamp angle between (a) and b`. */
        return next->term == TERM_BETWEEN && ges_peek(parser, 1).term == TERM_OPEN &&
                       !(ges_is_bound(parser, &parser->token) && ges_peek(parser, 1).after_space)
                   ? intrinsic(parser)
                   : NULL;
    case TERM_DISTANCE:
        return next->term == TERM_SQUARED || at_intrinsic_call(parser) ? intrinsic(parser) : NULL;
    case TERM_ATAN2:
    case TERM_HYPOT:
    case TERM_NORMALIZE:
    case TERM_DOT:
    case TERM_CROSS: return at_intrinsic_call(parser) ? intrinsic(parser) : NULL;
    case TERM_ASM:
        return next->term == TERM_OPEN_BRACE && !ges_is_bound(parser, &parser->token)
                   ? ges_syntax_error(
                         parser, &parser->token,
                         "'asm' may only be a statement, or the whole value of a 'let', a "
                         "function, a predicate or a computed field")
                   : NULL;
    default: return NULL;
    }
}

static GesNode *primary(GesParser *parser)
{
    const GesToken token = parser->token;
    if (ges_term_class(token.term) == TERM_IS_CONSTANT || token.term == TERM_TRUE ||
        token.term == TERM_FALSE) {
        ges_advance(parser);
        return keyword(parser, ges_variant_of(GROUP_KEYWORD, token.term), &token);
    }
    switch (token.kind) {
    case TOKEN_NUMBER: return ges_take_leaf(parser, NODE_NUMBER);
    case TOKEN_TEXT: return ges_take_leaf(parser, NODE_TEXT);
    case TOKEN_TAG: return ges_take_leaf(parser, NODE_TAG);
    case TOKEN_CONSTANT: return ges_take_leaf(parser, NODE_CONSTANT_NAME);
    case TOKEN_UPPER_NAME: return ges_parse_message_or_signature(parser);
    case TOKEN_TYPE_COLON: return typed(parser);
    case TOKEN_EXTENSION_COLON: return ges_parse_extension_call(parser);
    case TOKEN_NAME: {
        GesNode *node = phrase(parser);
        if (node)
            return node;
        return at_call(parser) ? ges_parse_call(parser) : ges_take_leaf(parser, NODE_NAME);
    }
    default: break;
    }
    switch (token.term) {
    case TERM_OPEN: return group(parser);
    case TERM_OPEN_BRACKET: return bracket(parser);
    case TERM_IS: return ges_parse_test(parser, NULL, token.start);
    case TERM_EMIT:
    case TERM_PUBLISH: return ges_parse_send(parser, false);
    default: return ges_expected(parser, "a value");
    }
}

/* ---- Suffixes ---- */

/* '.' name */
static GesNode *member(GesParser *parser, GesNode *source, uint32_t start)
{
    GesNode *node = ges_begin(parser, NODE_MEMBER, start);
    ges_advance(parser);
    node->child[0] = source;
    node->name = ges_parse_name(parser, "a member's name");
    return ges_end(parser, node);
}

/* A selector may start a line, unless it could be a source of its own. */
static bool at_selector(const GesParser *parser)
{
    if (!ges_at(parser, TERM_OPEN_BRACKET))
        return false;
    if (attaches(parser, &parser->token))
        return true;
    if (parser->next.kind != TOKEN_SELECTOR_COLON)
        return false;
    const GesTerm word = ges_peek(parser, 1).term;
    return word != TERM_ZIP && !ges_variant_of(GROUP_COMBINATION, word);
}

/* primary {'.' name | selectors} */
GesNode *ges_parse_postfix(GesParser *parser)
{
    const uint32_t start = parser->token.start;
    GesNode *node = primary(parser);
    for (;;) {
        if (ges_at(parser, TERM_PERIOD) &&
            !(parser->setting == SETTING_ASSEMBLY && parser->token.starts_line))
            node = member(parser, node, start);
        else if (at_selector(parser))
            node = ges_parse_selectors(parser, node, start);
        else
            return node;
    }
}
