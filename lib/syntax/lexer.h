/* Splits source into tokens, one at a time. A copy of a lexer can read ahead. */
#ifndef GES_SYNTAX_LEXER_H
#define GES_SYNTAX_LEXER_H

#include "syntax/tree.h"

typedef enum GesTokenKind {
    TOKEN_END,
    TOKEN_INVALID,
    TOKEN_SIGN, /* punctuation, or a sign that stands for a word */
    TOKEN_RESERVED,
    TOKEN_NAME,
    TOKEN_UPPER_NAME,
    TOKEN_NUMBER,
    TOKEN_TEXT,
    TOKEN_TAG,
    TOKEN_CONSTANT,
    /* A colon that touches a word. It may still be the colon of a label before it. */
    TOKEN_TYPE_COLON,
    TOKEN_SELECTOR_COLON,
    TOKEN_EXTENSION_COLON
} GesTokenKind;

typedef struct GesToken {
    uint8_t kind; /* a GesTokenKind */
    uint8_t term; /* the GesTerm of a word or sign; a text never has one */
    bool after_space, starts_line;
    uint32_t start, end;
    GesSymbol *symbol;     /* without quotes, `#` or `$` */
    const char *complaint; /* what is wrong with an invalid token */
} GesToken;

typedef struct GesLexer {
    GesSymbols *symbols;
    const char *text;
    uint32_t size, at;
} GesLexer;

/* The text must be valid UTF-8. */
void ges_next_token(GesLexer *lexer, GesToken *token);

/* Whether a name is spelt as the lexer would accept it in that place. */
bool ges_is_spelt(GesSpelling spelling, const GesSymbol *symbol);

/* The value of a number that spells a positive integer without a unit, and otherwise zero. */
int64_t ges_count_of(const GesSymbol *number);

#endif
