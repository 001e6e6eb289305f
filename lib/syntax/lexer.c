/* Splits source into tokens, and knows how each sort of name is spelt. */
#include "syntax/lexer.h"

#include <string.h>

#include "support/names.h"
#include "value/decimal.h"

static int byte_at(const GesLexer *lexer, uint32_t at)
{
    return at < lexer->size ? (uint8_t)lexer->text[at] : -1;
}

static uint32_t end_of_word(const GesLexer *lexer, uint32_t at)
{
    while (ges_is_alphanumeric(byte_at(lexer, at)) || byte_at(lexer, at) == '_')
        at++;
    return at;
}

/* lower_name ['_' ('0' | a number with no leading zero)] */
static bool is_variable_name(const char *bytes, size_t size)
{
    size_t at = 0;
    while (at < size && ges_is_alphanumeric(bytes[at]))
        at++;
    if (at == 0 || !ges_is_lower(bytes[0]))
        return false;
    if (at == size)
        return true;
    if (bytes[at++] != '_' || at == size || (bytes[at] == '0' && at + 1 < size))
        return false;
    while (at < size && ges_is_digit(bytes[at]))
        at++;
    return at == size;
}

static bool is_module_name(const char *bytes, size_t size)
{
    char previous = '.';
    for (size_t i = 0; i < size; previous = bytes[i++])
        if (!ges_is_lower(bytes[i]) &&
            (previous == '.' || (!ges_is_digit(bytes[i]) && bytes[i] != '.')))
            return false;
    return previous != '.';
}

static bool is_extension_name(const char *bytes, size_t size)
{
    const char *dot = memchr(bytes, '.', size);
    return dot && ges_is_lower_name(bytes, (size_t)(dot - bytes)) &&
           ges_is_lower_name(dot + 1, size - (size_t)(dot + 1 - bytes));
}

/* digit {['_'] digit} */
static uint32_t end_of_digits(const GesLexer *lexer, uint32_t at)
{
    while (ges_is_digit(byte_at(lexer, at)) ||
           (byte_at(lexer, at) == '_' && ges_is_digit(byte_at(lexer, at + 1))))
        at++;
    return at;
}

/* digits ['.' digits] ['%' | 'm' | 's' | '°']. In `2max` the letters are a name, not a unit. */
static uint32_t end_of_number(const GesLexer *lexer, uint32_t at)
{
    at = end_of_digits(lexer, at);
    if (byte_at(lexer, at) == '.' && ges_is_digit(byte_at(lexer, at + 1)))
        at = end_of_digits(lexer, at + 1);
    const int suffix = byte_at(lexer, at);
    if (suffix == '%' || ((suffix == 'm' || suffix == 's') && end_of_word(lexer, at) == at + 1))
        return at + 1;
    return suffix == 0xC2 && byte_at(lexer, at + 1) == 0xB0 ? at + 2 : at;
}

static bool is_number(const GesSymbol *symbol)
{
    const GesLexer lexer = {.text = symbol->bytes, .size = symbol->size};
    return ges_is_digit(symbol->bytes[0]) && end_of_number(&lexer, 0) == symbol->size;
}

int64_t ges_count_of(const GesSymbol *number)
{
    const GesValue value = ges_read_number(number->bytes, number->size);
    return ges_kind(value) == GES_INTEGER && ges_unit(value) == GES_UNIT_NONE
               ? ges_as_integer(value)
               : 0;
}

bool ges_is_spelt(GesSpelling spelling, const GesSymbol *symbol)
{
    const char *bytes = symbol->bytes;
    const size_t size = symbol->size;
    switch (spelling) {
    case SPELLING_LOWER: return ges_is_lower_name(bytes, size);
    case SPELLING_UPPER: return ges_is_upper_name(bytes, size);
    case SPELLING_VARIABLE: return is_variable_name(bytes, size);
    case SPELLING_LABEL: return symbol->term == TERM_UNDERSCORE || is_variable_name(bytes, size);
    case SPELLING_MODULE: return is_module_name(bytes, size);
    case SPELLING_ENDPOINT:
        return symbol->term == TERM_INITIALIZATION || symbol->term == TERM_UNDELIVERABLE ||
               ges_is_upper_name(bytes, size);
    case SPELLING_EXTENSION: return is_extension_name(bytes, size);
    case SPELLING_NUMBER: return is_number(symbol);
    case SPELLING_COUNT: return is_number(symbol) && ges_count_of(symbol) > 0;
    default: return true;
    }
}

static void skip_space(GesLexer *lexer, GesToken *token)
{
    for (bool in_comment = false; lexer->at < lexer->size; lexer->at++) {
        const char byte = lexer->text[lexer->at];
        if (byte == '\n' || byte == '\r') {
            token->starts_line = true;
            in_comment = false;
        } else if (byte == '/' && byte_at(lexer, lexer->at + 1) == '/') {
            in_comment = true;
        } else if (byte != ' ' && byte != '\t' && !in_comment) {
            return;
        }
        token->after_space = true;
    }
}

/* Ends the token at `end`. Its symbol leaves out the first `skip` bytes. */
static void take(GesLexer *lexer, GesToken *token, GesTokenKind kind, uint32_t skip, uint32_t end)
{
    const uint32_t start = lexer->at + skip;
    token->kind = (uint8_t)kind;
    token->symbol = ges_intern(lexer->symbols, lexer->text + start, end - start);
    lexer->at = end;
}

static void reject(GesToken *token, const char *complaint)
{
    token->kind = TOKEN_INVALID;
    token->complaint = complaint;
}

static void read_word(GesLexer *lexer, GesToken *token)
{
    const bool upper = ges_is_upper(lexer->text[lexer->at]);
    take(lexer, token, upper ? TOKEN_UPPER_NAME : TOKEN_NAME, 0, end_of_word(lexer, lexer->at));
    token->term = token->symbol->term;
    if (token->term == TERM_UNDERSCORE)
        token->kind = TOKEN_SIGN;
    else if (ges_term_class(token->term) == TERM_IS_RESERVED)
        token->kind = TOKEN_RESERVED;
    else if (!ges_is_spelt(upper ? SPELLING_UPPER : SPELLING_VARIABLE, token->symbol))
        reject(token, "is not a valid name: write it in camelCase; only a variable may have an "
                      "underscore, in an ending such as _1");
}

static void read_marked_name(GesLexer *lexer, GesToken *token, GesTokenKind kind)
{
    take(lexer, token, kind, 1, end_of_word(lexer, lexer->at + 1));
    if (!ges_is_spelt(SPELLING_LOWER, token->symbol))
        reject(token, kind == TOKEN_TAG ? "is not a tag, which is '#' and a camelCase name; a "
                                          "comment starts with //"
                                        : "is not a constant, which is '$' and a camelCase name");
}

static void read_number(GesLexer *lexer, GesToken *token)
{
    take(lexer, token, TOKEN_NUMBER, 0, end_of_number(lexer, lexer->at));
    if (byte_at(lexer, lexer->at) == '_') {
        lexer->at = end_of_word(lexer, lexer->at);
        reject(token, "is not a number: an underscore may only stand between two digits");
    }
}

static GesSymbol *undouble(GesSymbols *symbols, GesSymbol *text, char quote)
{
    char *bytes = GES_ARENA_NEW(symbols->arena, char, text->size);
    if (!bytes)
        return text;
    size_t size = 0;
    for (size_t i = 0; i < text->size; i += text->bytes[i] == quote ? 2 : 1)
        bytes[size++] = text->bytes[i];
    return ges_intern(symbols, bytes, size);
}

static void read_text(GesLexer *lexer, GesToken *token)
{
    const char quote = lexer->text[lexer->at];
    bool doubled = false;
    for (uint32_t at = lexer->at + 1; at < lexer->size; at++) {
        if (lexer->text[at] != quote)
            continue;
        if (byte_at(lexer, at + 1) == quote) {
            doubled = true;
            at++;
            continue;
        }
        take(lexer, token, TOKEN_TEXT, 1, at);
        lexer->at++;
        if (doubled)
            token->symbol = undouble(lexer->symbols, token->symbol, quote);
        return;
    }
    lexer->at++;
    reject(token, "opens a text that is never closed; to put a quote in a text, double it");
}

static GesTokenKind kind_of_colon(const GesLexer *lexer)
{
    const int first = byte_at(lexer, lexer->at);
    if (!ges_is_lower(first))
        return ges_is_upper(first) ? TOKEN_TYPE_COLON : TOKEN_SIGN;
    const uint32_t end = end_of_word(lexer, lexer->at);
    return byte_at(lexer, end) == '.' && ges_is_lower(byte_at(lexer, end + 1))
               ? TOKEN_EXTENSION_COLON
               : TOKEN_SELECTOR_COLON;
}

static void read_sign(GesLexer *lexer, GesToken *token)
{
    const int first = byte_at(lexer, lexer->at);
    const int second = byte_at(lexer, lexer->at + 1);
    uint32_t end = lexer->at + 1;
    if ((second == '>' && (first == '<' || first == '-' || first == '=')) ||
        (second == '=' && (first == '<' || first == '>' || first == '=' || first == '!')) ||
        (second == first && (first == '&' || first == '|')))
        end++;
    while ((byte_at(lexer, end) & 0xC0) == 0x80)
        end++;
    take(lexer, token, TOKEN_SIGN, 0, end);
    token->term = token->symbol->term;
    if (token->term == TERM_COLON)
        token->kind = (uint8_t)kind_of_colon(lexer);
    else if (token->term == TERM_NONE)
        reject(token, NULL);
}

void ges_next_token(GesLexer *lexer, GesToken *token)
{
    *token = (GesToken){.kind = TOKEN_END};
    skip_space(lexer, token);
    token->start = lexer->at;
    const int first = byte_at(lexer, lexer->at);
    if (ges_is_digit(first))
        read_number(lexer, token);
    else if (ges_is_alphanumeric(first) || first == '_')
        read_word(lexer, token);
    else if (first == '#' || first == '$')
        read_marked_name(lexer, token, first == '#' ? TOKEN_TAG : TOKEN_CONSTANT);
    else if (first == '"' || first == '\'')
        read_text(lexer, token);
    else if (first >= 0)
        read_sign(lexer, token);
    token->end = lexer->at;
}
