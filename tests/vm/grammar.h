/* The templates that generated programs are made of. In a template:
 *
 *   $n      one of the rule named `n`. A lower-case rule is an expression, and gets parentheses.
 *   @n      a new variable that is likely to hold an `n`
 *   \       the template's new variables come into scope here
 *   ?1      the template's first new variable
 *   `a~b`   either a or b
 */
#ifndef GES_TESTS_VM_GRAMMAR_H
#define GES_TESTS_VM_GRAMMAR_H

typedef struct Rule {
    char name;
    const char *literals;         /* alternatives, or NULL */
    const char *const *templates; /* ended by NULL. The first is for the greatest depth. */
} Rule;

/* The last has the name zero. */
extern const Rule rules[];

/* In order. Of the rules C and H, a declaration may use only as many templates
 * as it says, so that nothing calls itself and no message goes round. */
typedef struct Declaration {
    unsigned calls, messages;
    const char *template;
} Declaration;

extern const Declaration declarations[];

#endif
