/* Parses what stands in brackets after a value: an index, or a chain of selectors. */
#include "syntax/parser.h"

static GesNode *begin(GesParser *parser, GesNodeKind kind, GesVariant variant)
{
    GesNode *node = ges_begin(parser, kind, parser->token.start);
    node->variant = (uint8_t)variant;
    return node;
}

/* bindings ('where' | '=>') expression */
static GesNode *lambda(GesParser *parser, GesTerm joint)
{
    GesNode *node = begin(parser, NODE_LAMBDA, VARIANT_NONE);
    node->child[0] = ges_parse_bindings(parser);
    ges_expect(parser, joint);
    node->child[1] = ges_parse_expression(parser);
    return ges_end(parser, node);
}

static GesNode *loop(GesParser *parser, GesTerm word, GesTerm joint)
{
    GesNode *node = begin(parser, NODE_LOOP, ges_variant_of(GROUP_LOOP, word));
    node->child[1] = lambda(parser, joint);
    return node;
}

static GesNode *plain(GesParser *parser, GesTerm word)
{
    return begin(parser, NODE_SELECTOR, ges_variant_of(GROUP_SELECTOR, word));
}

static GesNode *loop_or_plain(GesParser *parser, GesTerm word, GesTerm joint)
{
    return parser->token.kind == TOKEN_NAME ? loop(parser, word, joint) : plain(parser, word);
}

/* 'by' lambda */
static GesNode *keyed_loop(GesParser *parser, GesTerm word)
{
    ges_expect(parser, TERM_BY);
    return loop(parser, word, TERM_ARROW);
}

/* 'ascending' | 'descending', where the second variant follows the first */
static GesNode *directed(GesParser *parser, GesNode *node, GesVariant ascending)
{
    node->variant = (uint8_t)(ascending + ges_at(parser, TERM_DESCENDING));
    if (!ges_accept(parser, TERM_ASCENDING) && !ges_accept(parser, TERM_DESCENDING))
        return ges_expected(parser, "'ascending' or 'descending'");
    return node;
}

/* ':map' bindings 'by' expression ['=>' expression] */
static GesNode *map_by(GesParser *parser)
{
    GesNode *node = begin(parser, NODE_MAP_BY, VARIANT_NONE);
    node->child[1] = ges_parse_bindings(parser);
    ges_expect(parser, TERM_BY);
    node->child[2] = ges_parse_expression(parser);
    if (ges_accept(parser, TERM_ARROW))
        node->child[3] = ges_parse_expression(parser);
    return node;
}

/* (':fold' variable 'be' expression | ':reduce' variable) ',' lambda */
static GesNode *fold(GesParser *parser, bool seeded)
{
    GesNode *node = begin(parser, NODE_FOLD, VARIANT_NONE);
    node->child[2] = ges_parse_binding(parser);
    if (seeded) {
        ges_expect(parser, TERM_BE);
        node->child[3] = ges_parse_expression(parser);
    }
    ges_expect(parser, TERM_COMMA);
    node->child[1] = lambda(parser, TERM_ARROW);
    return node;
}

static GesNode *query(GesParser *parser, GesTerm word)
{
    GesNode *node = begin(parser, NODE_QUERY, ges_variant_of(GROUP_QUERY, word));
    node->child[1] = ges_parse_expression(parser);
    return node;
}

/* ':contains' ['any' | 'all'] expression */
static GesNode *contains(GesParser *parser)
{
    const GesTerm word = parser->token.term;
    if ((word != TERM_ANY && word != TERM_ALL) || !ges_starts_operand(parser, &parser->next))
        return query(parser, TERM_CONTAINS);
    ges_advance(parser);
    return query(parser, word);
}

/* ':split' 'on' ('whitespace' | expression) */
static GesNode *split(GesParser *parser)
{
    ges_expect(parser, TERM_ON);
    if (ges_accept(parser, TERM_WHITESPACE))
        return begin(parser, NODE_SELECTOR, VARIANT_SPLIT_ON_WHITESPACE);
    return query(parser, TERM_SPLIT);
}

static GesNode *counted(GesParser *parser, GesNodeKind kind, GesVariant variant)
{
    GesNode *node = begin(parser, kind, variant);
    node->child[1] = ges_parse_count(parser);
    return node;
}

/* ('first' | 'last' | 'highest' | 'lowest') count, whose variants follow `first` in that order */
static GesNode *slice(GesParser *parser, GesVariant first)
{
    static const GesTerm ends[] = {TERM_FIRST, TERM_LAST, TERM_HIGHEST, TERM_LOWEST};
    for (unsigned i = 0; i < 4; i++)
        if (ges_accept(parser, ends[i]))
            return counted(parser, NODE_SLICE, first + i);
    return ges_expected(parser, "'first', 'last', 'highest' or 'lowest'");
}

/* ':choose' count ['at' 'random'] [bindings 'where' expression] ['weighted' 'by' lambda] */
static GesNode *choose(GesParser *parser)
{
    GesNode *node = counted(parser, NODE_CHOOSE, VARIANT_IN_ORDER);
    if (ges_accept_pair(parser, TERM_AT, TERM_RANDOM))
        node->variant = VARIANT_AT_RANDOM;
    if (parser->token.kind == TOKEN_NAME && parser->next.term != TERM_BY)
        node->child[2] = lambda(parser, TERM_WHERE);
    if (ges_accept_pair(parser, TERM_WEIGHTED, TERM_BY))
        node->child[3] = lambda(parser, TERM_ARROW);
    return node;
}

/* 'pair' ['of' unary] | count_word 'of' ('a' 'kind' | unary) | 'full' 'house' | 'straight' */
static GesNode *dice_pattern(GesParser *parser, GesNodeKind kind)
{
    const GesVariant variant = ges_variant_of(GROUP_PATTERN, parser->token.term);
    if (!variant)
        return ges_expected(parser, "a pattern such as 'pair', 'three of a kind' or 'straight'");
    GesNode *node = begin(parser, kind, variant);
    ges_advance(parser);
    if (variant == VARIANT_FULL_HOUSE)
        ges_expect(parser, TERM_HOUSE);
    if (variant >= VARIANT_FULL_HOUSE || (variant == VARIANT_PAIR && !ges_at(parser, TERM_OF)))
        return node;
    ges_expect(parser, TERM_OF);
    if (!ges_accept_pair(parser, TERM_A, TERM_KIND))
        node->child[1] = ges_parse_unary(parser);
    return node;
}

static bool at_nested_pattern(const GesParser *parser)
{
    if (!ges_at(parser, TERM_OPEN_BRACKET))
        return false;
    const GesToken colon = ges_peek(parser, 1);
    return ges_is_label_pair(&parser->next, &colon);
}

/* '[' [name ':' (object_pattern | expression) {',' ...}] ']' */
static GesNode *object_pattern(GesParser *parser, unsigned depth)
{
    if (depth > GES_MAX_NESTING)
        return ges_too_deep(parser, parser->token.start, "expressions");
    GesNode *node = begin(parser, NODE_OBJECT_PATTERN, VARIANT_NONE);
    GesNodes keys = {0};
    GesNodes values = {0};
    ges_advance(parser);
    parser->nesting++;
    for (bool more = !ges_at(parser, TERM_CLOSE_BRACKET); more;
         more = ges_accept(parser, TERM_COMMA)) {
        if (parser->token.kind != TOKEN_NAME)
            ges_expected(parser, "a key's name");
        ges_add(parser, &keys, ges_take_leaf(parser, NODE_LABEL));
        ges_expect(parser, TERM_COLON);
        ges_add(parser, &values,
                at_nested_pattern(parser) ? object_pattern(parser, depth + 1)
                                          : ges_parse_expression(parser));
    }
    parser->nesting--;
    ges_expect(parser, TERM_CLOSE_BRACKET);
    node->child[0] = keys.first;
    node->child[1] = values.first;
    return ges_end(parser, node);
}

/* ':has' (object_pattern | dice_pattern) */
static GesNode *has(GesParser *parser)
{
    if (!ges_at(parser, TERM_OPEN_BRACKET))
        return dice_pattern(parser, NODE_HAS_PATTERN);
    GesNode *node = begin(parser, NODE_MATCH, VARIANT_NONE);
    node->child[1] = object_pattern(parser, 1);
    return node;
}

/* expression {',' expression}. With no source before the bracket, the first of them is that. */
static GesNode *combine(GesParser *parser, GesVariant variant, GesNode **source)
{
    GesNode *node = begin(parser, NODE_COMBINE, variant);
    if (!*source) {
        *source = ges_parse_expression(parser);
        if (!ges_accept(parser, TERM_COMMA))
            return ges_expected(parser, "',' and a second source");
    }
    node->child[1] = ges_parse_series(parser, TERM_COMMA, PRECEDENCE_NONE);
    return node;
}

static GesNode *not_a_selector(GesParser *parser, const GesToken *word)
{
    GesSuggestion suggestion = {.syntax = parser->syntax, .typed = word->symbol};
    for (GesTerm term = TERM_ALL; term <= TERM_VALUES; term++)
        ges_suggest(&suggestion, ges_term_spelling(term));
    return ges_syntax_error(parser, word, "there is no selector ':%.40s'%s", word->symbol->bytes,
                            suggestion.best ? ges_hint(&suggestion, ":")
                                            : "; to look up a key, write .key, [#key] or ['key']");
}

/* All that follows a selector's word. The caller fills in the source. */
static GesNode *selector(GesParser *parser, const GesToken *token)
{
    const GesTerm word = token->term;
    switch (word) {
    case TERM_FILTER:
    case TERM_ANY:
    case TERM_ALL: return loop(parser, word, TERM_WHERE);
    case TERM_SELECT:
    case TERM_FOREACH:
    case TERM_LOWEST:
    case TERM_HIGHEST: return loop(parser, word, TERM_ARROW);
    case TERM_MIN: return loop(parser, TERM_LOWEST, TERM_ARROW);
    case TERM_MAX: return loop(parser, TERM_HIGHEST, TERM_ARROW);
    case TERM_COUNT:
    case TERM_FIRST:
    case TERM_LAST:
    case TERM_SINGLE: return loop_or_plain(parser, word, TERM_WHERE);
    case TERM_SUM:
    case TERM_AVERAGE: return loop_or_plain(parser, word, TERM_ARROW);
    case TERM_DISTINCT:
        return ges_at(parser, TERM_BY) ? keyed_loop(parser, word) : plain(parser, word);
    case TERM_GROUP: return keyed_loop(parser, word);
    case TERM_ORDER: return directed(parser, keyed_loop(parser, word), VARIANT_ORDER_ASCENDING);
    case TERM_SORT: return directed(parser, plain(parser, word), VARIANT_SORT_ASCENDING);
    case TERM_MAP: return map_by(parser);
    case TERM_FOLD:
    case TERM_REDUCE: return fold(parser, word == TERM_FOLD);
    case TERM_TERM: return query(parser, word);
    case TERM_CONTAINS: return contains(parser);
    case TERM_SPLIT: return split(parser);
    case TERM_DRAW: return counted(parser, NODE_SLICE, VARIANT_DRAW);
    case TERM_CHOOSE: return choose(parser);
    case TERM_HAS: return has(parser);
    case TERM_DROP: return slice(parser, VARIANT_DROP_FIRST);
    case TERM_TAKE:
        return ges_variant_of(GROUP_PATTERN, parser->token.term)
                   ? dice_pattern(parser, NODE_TAKE_PATTERN)
                   : slice(parser, VARIANT_TAKE_FIRST);
    default:
        return ges_variant_of(GROUP_SELECTOR, word) ? plain(parser, word)
                                                    : not_a_selector(parser, token);
    }
}

/* expression | ':' word ... */
static GesNode *step(GesParser *parser, GesNode **source)
{
    if (parser->token.kind != TOKEN_SELECTOR_COLON) {
        GesNode *node = begin(parser, NODE_INDEX, VARIANT_NONE);
        node->child[1] = ges_parse_expression(parser);
        return node;
    }
    const GesToken word = parser->next;
    ges_advance(parser);
    ges_advance(parser);
    const GesVariant combination =
        ges_variant_of(GROUP_COMBINATION, word.term == TERM_ZIP ? TERM_LOCKSTEP : word.term);
    if (combination)
        return combine(parser, combination, source);
    if (!*source)
        return ges_syntax_error(parser, &word, "':%.40s' needs a collection before its bracket",
                                word.symbol->bytes);
    GesNode *node = selector(parser, &word);
    /* A problem with a lambda's bindings is placed at the selector that declares them. */
    if (node->kind == NODE_LOOP || node->kind == NODE_FOLD)
        node->child[1]->start = word.start - 1;
    return node;
}

/* '[' step {step} ']', where only the first step may be an index */
GesNode *ges_parse_selectors(GesParser *parser, GesNode *source, uint32_t start)
{
    const GesSetting outer = ges_open(parser, TERM_OPEN_BRACKET);
    for (bool more = true; more;) {
        GesNode *node = step(parser, &source);
        node->start = start;
        node->child[0] = source;
        more = parser->token.kind == TOKEN_SELECTOR_COLON;
        if (!more)
            ges_close(parser, TERM_CLOSE_BRACKET, outer);
        source = ges_end(parser, node);
    }
    return source;
}
