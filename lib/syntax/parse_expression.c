/* Parses operators, from guarded choices down to prefixes and powers. */
#include "support/names.h"
#include "syntax/parser.h"

static const struct {
    uint8_t precedence, variant;
} infixes[TERM_TOTAL] = {
    [TERM_IMPLIES] = {PRECEDENCE_IMPLIES, VARIANT_IMPLIES},
    [TERM_DEFAULT] = {PRECEDENCE_DEFAULT, VARIANT_DEFAULT},
    [TERM_BAR] = {PRECEDENCE_UNION, VARIANT_UNION},
    [TERM_AMPERSAND] = {PRECEDENCE_INTERSECT, VARIANT_INTERSECT},
    [TERM_ZIP] = {PRECEDENCE_ZIP, VARIANT_ZIP},
    [TERM_OR] = {PRECEDENCE_OR, VARIANT_OR},
    [TERM_XOR] = {PRECEDENCE_XOR, VARIANT_XOR},
    [TERM_AND] = {PRECEDENCE_AND, VARIANT_AND},
    [TERM_EQUAL] = {PRECEDENCE_EQUALITY, VARIANT_EQUAL},
    [TERM_UNEQUAL] = {PRECEDENCE_EQUALITY, VARIANT_NOT_EQUAL},
    [TERM_IN] = {PRECEDENCE_MEMBERSHIP, VARIANT_IN},
    [TERM_NOT_IN] = {PRECEDENCE_MEMBERSHIP, VARIANT_IN},
    [TERM_HAS] = {PRECEDENCE_MEMBERSHIP, VARIANT_HAS_VALUE},
    [TERM_STARTS] = {PRECEDENCE_MEMBERSHIP, VARIANT_STARTS_WITH},
    [TERM_ENDS] = {PRECEDENCE_MEMBERSHIP, VARIANT_ENDS_WITH},
    [TERM_IS] = {PRECEDENCE_TYPE, VARIANT_NONE},
    [TERM_AS] = {PRECEDENCE_TYPE, VARIANT_NONE},
    [TERM_BELOW] = {PRECEDENCE_RELATION, VARIANT_LESS},
    [TERM_ABOVE] = {PRECEDENCE_RELATION, VARIANT_GREATER},
    [TERM_AT_MOST] = {PRECEDENCE_RELATION, VARIANT_LESS_OR_EQUAL},
    [TERM_AT_LEAST] = {PRECEDENCE_RELATION, VARIANT_GREATER_OR_EQUAL},
    [TERM_PLUS] = {PRECEDENCE_SUM, VARIANT_ADD},
    [TERM_MINUS] = {PRECEDENCE_SUM, VARIANT_SUBTRACT},
    [TERM_TIMES] = {PRECEDENCE_PRODUCT, VARIANT_MULTIPLY},
    [TERM_SLASH] = {PRECEDENCE_PRODUCT, VARIANT_DIVIDE},
    [TERM_DIV] = {PRECEDENCE_PRODUCT, VARIANT_INTEGER_DIVIDE},
    [TERM_MOD] = {PRECEDENCE_PRODUCT, VARIANT_MODULO},
    [TERM_REM] = {PRECEDENCE_PRODUCT, VARIANT_REMAINDER},
};

static GesNode *unary(GesParser *parser, GesVariant variant, GesNode *operand, uint32_t start)
{
    GesNode *node = ges_begin(parser, NODE_UNARY, start);
    node->variant = (uint8_t)variant;
    node->child[0] = operand;
    return ges_end(parser, node);
}

static GesNode *pair(GesParser *parser, GesNodeKind kind, GesVariant variant, GesNode *left,
                     GesNode *right, uint32_t start)
{
    GesNode *node = ges_begin(parser, kind, start);
    node->variant = (uint8_t)variant;
    node->child[0] = left;
    node->child[1] = right;
    return ges_end(parser, node);
}

/* Bounds the parser's own recursion, which a tree's depth can only do afterwards. `floor(x)` is
 * one level of the tree and two of these. */
static GesNode *nested(GesParser *parser, GesNode *(*rule)(GesParser *))
{
    if (parser->nesting > 2 * GES_MAX_NESTING)
        return ges_too_deep(parser, parser->token.start, "expressions");
    parser->nesting++;
    GesNode *node = rule(parser);
    parser->nesting--;
    return node;
}

/* ---- Prefixes and powers ---- */

/* postfix ['^' unary | '²' | '³'] */
static GesNode *power(GesParser *parser)
{
    const uint32_t start = parser->token.start;
    GesNode *base = ges_parse_postfix(parser);
    const GesToken sign = parser->token;
    if (ges_accept(parser, TERM_CARET))
        return pair(parser, NODE_BINARY, VARIANT_POWER, base, ges_parse_unary(parser), start);
    if (!ges_accept(parser, TERM_SQUARE) && !ges_accept(parser, TERM_CUBE))
        return base;
    GesSymbol *digit =
        ges_intern_text(&parser->syntax->symbols, sign.term == TERM_SQUARE ? "2" : "3");
    return pair(parser, NODE_BINARY, VARIANT_POWER, base,
                ges_imply(parser, NODE_NUMBER, &sign, digit), start);
}

/* A built-in's name is also a fine variable name, and then `floor - 1` and `floor[1]` use that. */
static bool at_prefix_word(const GesParser *parser)
{
    const GesToken *next = &parser->next;
    if (parser->token.kind == TOKEN_SIGN)
        return true;
    if (ges_is_bound(parser, &parser->token) &&
        (next->term == TERM_MINUS || next->term == TERM_OPEN_BRACKET))
        return false;
    return ges_starts_operand(parser, next);
}

/* Takes a prefix operator, if there is one. */
static GesVariant prefix(GesParser *parser)
{
    const GesTerm term = parser->token.term;
    if (ges_accept_pair(parser, TERM_WRAP, TERM_DEGREE))
        return VARIANT_WRAP_DEGREE;
    if (ges_accept_pair(parser, TERM_ROUND, TERM_HALF)) {
        const GesTerm way = parser->token.term;
        if (way != TERM_EVEN && way != TERM_UP && way != TERM_DOWN)
            ges_expected(parser, "'even', 'up' or 'down'");
        ges_advance(parser);
        return ges_variant_of(GROUP_UNARY, way);
    }
    if (term != TERM_MINUS && term != TERM_NOT && term != TERM_EMPTY && term != TERM_PARSE &&
        (ges_term_class(term) != TERM_IS_PREFIX || !at_prefix_word(parser)))
        return VARIANT_NONE;
    ges_advance(parser);
    return ges_variant_of(GROUP_UNARY, term);
}

/* prefix unary | power */
static GesNode *prefixed(GesParser *parser)
{
    const uint32_t start = parser->token.start;
    const GesVariant variant = prefix(parser);
    if (!variant)
        return power(parser);
    GesNode *operand = ges_parse_unary(parser);
    /* The parentheses of `floor(x)` are those of a call, and add no depth. */
    if (variant >= VARIANT_ABS && operand == parser->last_group)
        operand->depth--;
    return unary(parser, variant, operand, start);
}

GesNode *ges_parse_unary(GesParser *parser)
{
    return nested(parser, prefixed);
}

/* ---- What follows `is` ---- */

static GesNode *bound(GesParser *parser)
{
    return ges_parse_binary(parser, PRECEDENCE_SUM);
}

/* ('at' ('least' | 'most') | ('less' | 'more') 'than') sum | sum ['or' ('less' | 'more')] */
static GesNode *comparison(GesParser *parser, GesNode *operand, uint32_t start)
{
    GesVariant variant = VARIANT_EQUAL;
    if (ges_accept_pair(parser, TERM_AT, TERM_LEAST))
        variant = VARIANT_GREATER_OR_EQUAL;
    else if (ges_accept_pair(parser, TERM_AT, TERM_MOST))
        variant = VARIANT_LESS_OR_EQUAL;
    else if (ges_accept_pair(parser, TERM_LESS, TERM_THAN))
        variant = VARIANT_LESS;
    else if (ges_accept_pair(parser, TERM_MORE, TERM_THAN))
        variant = VARIANT_GREATER;
    GesNode *right = bound(parser);
    if (variant == VARIANT_EQUAL && ges_accept_pair(parser, TERM_OR, TERM_LESS))
        variant = VARIANT_LESS_OR_EQUAL;
    else if (variant == VARIANT_EQUAL && ges_accept_pair(parser, TERM_OR, TERM_MORE))
        variant = VARIANT_GREATER_OR_EQUAL;
    return pair(parser, NODE_BINARY, variant, operand, right, start);
}

/* A name after `is` is a predicate, unless it goes on as a comparison. */
static bool at_predicate(const GesParser *parser)
{
    if (parser->token.kind != TOKEN_NAME || ges_term_class(parser->token.term) == TERM_IS_CONSTANT)
        return false;
    const GesToken *next = &parser->next;
    switch (next->term) {
    case TERM_LEAST:
    case TERM_MOST: return !ges_at(parser, TERM_AT);
    case TERM_THAN:
    case TERM_PERIOD: return false;
    case TERM_OPEN:
    case TERM_OPEN_BRACKET: return next->after_space;
    case TERM_OR: {
        const GesTerm third = ges_peek(parser, 1).term;
        return third != TERM_LESS && third != TERM_MORE;
    }
    default:
        return infixes[next->term].precedence < PRECEDENCE_SUM ||
               !ges_is_bound(parser, &parser->token);
    }
}

static GesNode *named_test(GesParser *parser, GesNodeKind kind, GesSymbol *name, GesNode *operand,
                           uint32_t start)
{
    GesNode *node = ges_begin(parser, kind, start);
    node->name = name;
    node->child[0] = operand;
    return ges_end(parser, node);
}

/* 'between' sum 'and' sum */
static GesNode *between(GesParser *parser, GesNode *operand, uint32_t start)
{
    GesNode *node = ges_begin(parser, NODE_BETWEEN, start);
    ges_advance(parser);
    node->child[0] = operand;
    node->child[1] = bound(parser);
    ges_expect(parser, TERM_AND);
    node->child[2] = bound(parser);
    return ges_end(parser, node);
}

static GesNode *test_of(GesParser *parser, GesNode *operand, uint32_t start)
{
    const GesToken word = parser->token;
    if (ges_accept(parser, TERM_EMPTY) || ges_accept(parser, TERM_NUMERIC) ||
        ges_accept(parser, TERM_INTEGER) || ges_accept(parser, TERM_FRACTIONAL))
        return unary(parser, ges_variant_of(GROUP_UNARY, word.term), operand, start);
    if (word.term == TERM_NOTHING || word.kind == TOKEN_TYPE_COLON ||
        word.kind == TOKEN_SELECTOR_COLON)
        return pair(parser, NODE_CHECK, VARIANT_NONE, operand, ges_parse_type(parser), start);
    if (word.kind == TOKEN_EXTENSION_COLON)
        return named_test(parser, NODE_EXTENSION_TEST, ges_parse_extension_name(parser), operand,
                          start);
    if (word.term == TERM_BETWEEN &&
        (parser->next.starts_line || ges_starts_operand(parser, &parser->next)))
        return between(parser, operand, start);
    if (at_predicate(parser))
        return named_test(parser, NODE_PREDICATE_TEST, ges_parse_name(parser, "a predicate"),
                          operand, start);
    return comparison(parser, operand, start);
}

/* [operand] 'is' ['not'] test. With no operand, the test is a predicate's name. */
GesNode *ges_parse_test(GesParser *parser, GesNode *operand, uint32_t start)
{
    ges_advance(parser);
    const bool negated = ges_accept(parser, TERM_NOT);
    GesNode *test = operand ? test_of(parser, operand, start)
                            : named_test(parser, NODE_PREDICATE_TEST,
                                         ges_parse_name(parser, "a predicate's name"), NULL, start);
    return negated ? unary(parser, VARIANT_NOT, test, start) : test;
}

/* ---- Infixes ---- */

/* 'and' variable {',' variable} ('in' | 'from') */
static bool at_loop_clause(const GesParser *parser)
{
    GesLexer lexer = parser->lexer;
    GesToken token = parser->next;
    while (token.kind == TOKEN_NAME) {
        ges_next_token(&lexer, &token);
        if (token.term != TERM_COMMA)
            return token.term == TERM_IN || token.term == TERM_FROM;
        ges_next_token(&lexer, &token);
    }
    return false;
}

/* 2x, where the number has no unit and touches a name or a constant */
static bool at_implied_product(const GesParser *parser)
{
    const GesToken *token = &parser->token;
    return parser->previous_kind == TOKEN_NUMBER && !token->after_space &&
           (token->kind == TOKEN_NAME || ges_term_class(token->term) == TERM_IS_CONSTANT) &&
           ges_is_digit(parser->document->text[parser->previous_end - 1]);
}

static GesPrecedence precedence_here(const GesParser *parser)
{
    const GesToken *token = &parser->token;
    if (at_implied_product(parser))
        return PRECEDENCE_PRODUCT;
    const GesPrecedence precedence = (GesPrecedence)infixes[token->term].precedence;
    if (!precedence || ges_is_label_pair(token, &parser->next) ||
        (parser->setting == SETTING_ASSEMBLY && token->starts_line) ||
        (parser->setting == SETTING_LOOP_SOURCE && token->term == TERM_AND &&
         at_loop_clause(parser)))
        return PRECEDENCE_NONE;
    return precedence;
}

static GesNode *implication(GesParser *parser)
{
    return ges_parse_binary(parser, PRECEDENCE_IMPLIES);
}

static GesNode *infix(GesParser *parser, GesNode *left, GesPrecedence precedence, uint32_t start)
{
    if (at_implied_product(parser))
        return pair(parser, NODE_BINARY, VARIANT_MULTIPLY, left, ges_parse_unary(parser), start);
    const GesTerm term = parser->token.term;
    if (term == TERM_IS)
        return ges_parse_test(parser, left, start);
    ges_advance(parser);
    if (term == TERM_AS)
        return pair(parser, NODE_CAST, VARIANT_NONE, left, ges_parse_type(parser), start);
    if (term == TERM_HAS) {
        ges_expect(parser, TERM_VALUE);
        return unary(parser, VARIANT_HAS_VALUE, left, start);
    }

    GesVariant variant = (GesVariant)infixes[term].variant;
    if (term == TERM_STARTS || term == TERM_ENDS)
        ges_expect(parser, TERM_WITH);
    if (variant == VARIANT_IN && ges_accept_pair(parser, TERM_VALUES, TERM_OF))
        variant = VARIANT_IN_VALUES;
    GesNode *right = term == TERM_IMPLIES ? nested(parser, implication)
                                          : ges_parse_binary(parser, precedence + 1);
    GesNode *node = pair(parser, NODE_BINARY, variant, left, right, start);
    return term == TERM_NOT_IN ? unary(parser, VARIANT_NOT, node, start) : node;
}

/* unary {infix operand}, for infixes no looser than `loosest` */
GesNode *ges_parse_binary(GesParser *parser, GesPrecedence loosest)
{
    if (loosest == PRECEDENCE_NONE)
        return ges_parse_expression(parser);
    const uint32_t start = parser->token.start;
    GesNode *left = ges_parse_unary(parser);
    GesPrecedence previous = PRECEDENCE_UNARY;
    for (GesPrecedence here; (here = precedence_here(parser)) >= loosest; previous = here) {
        /* A right operand takes every tighter operator, but a cast or a test has none. */
        if (here > previous)
            return ges_syntax_error(parser, &parser->token,
                                    "put the cast or test before this operator in parentheses");
        left = infix(parser, left, here, start);
    }
    return left;
}

GesNode *ges_parse_series(GesParser *parser, GesTerm separator, GesPrecedence loosest)
{
    GesNodes operands = {0};
    for (;; ges_advance(parser)) {
        ges_add(parser, &operands, ges_parse_binary(parser, loosest));
        if (!ges_at(parser, separator))
            break;
        /* These belong to the construct around: `f(a: emit M with #t, b: 1)`, `and x in xs`. */
        const GesToken third = ges_peek(parser, 1);
        if (separator == TERM_AND ? !precedence_here(parser)
                                  : ges_is_label_pair(&parser->next, &third))
            break;
    }
    return operands.first;
}

/* ---- Guarded choices ---- */

/* value 'when' condition {',' ['or'] ...} [','] 'otherwise' value, with `first` already read; or
 * 'when' condition 'then' value {',' ['or'] ...} [','] 'otherwise' value */
static GesNode *choice(GesParser *parser, GesNode *first, uint32_t start)
{
    GesNode *node = ges_begin(parser, NODE_CHOICE, start);
    GesNodes conditions = {0};
    GesNodes values = {0};
    for (GesNode *value = first;; value = first ? implication(parser) : NULL) {
        ges_expect(parser, TERM_WHEN);
        ges_add(parser, &conditions, implication(parser));
        if (!first) {
            ges_expect(parser, TERM_THEN);
            value = implication(parser);
        }
        ges_add(parser, &values, value);
        if (!ges_accept(parser, TERM_COMMA) || ges_at(parser, TERM_OTHERWISE))
            break;
        ges_accept(parser, TERM_OR);
    }
    ges_expect(parser, TERM_OTHERWISE);
    node->child[0] = conditions.first;
    node->child[1] = values.first;
    node->child[2] = implication(parser);
    return ges_end(parser, node);
}

GesNode *ges_parse_expression(GesParser *parser)
{
    const uint32_t start = parser->token.start;
    GesNode *first = ges_at(parser, TERM_WHEN) ? NULL : implication(parser);
    return first && !ges_at(parser, TERM_WHEN) ? first : choice(parser, first, start);
}
