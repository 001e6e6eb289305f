/* Expands the grammar's templates, and keeps track of the variables that are in scope. */
#include "vm/generator.h"

#include <ges/random.h>
#include <string.h>

#include "support/names.h"
#include "vm/grammar.h"

enum { DEEPEST_EXPRESSION = 3, DEEPEST_BLOCK = 2, MOST_VARIABLES = 256, MOST_IN_TEMPLATE = 9 };

typedef struct Variable {
    char rule;
    unsigned number;
} Variable;

typedef struct Generator {
    GesRandom random;
    GesBuffer *source;
    bool opaque;
    const Declaration *declaration;
    Variable scope[MOST_VARIABLES];
    unsigned in_scope, named, depth, blocks;
} Generator;

/* The variables of one use of a template. */
typedef struct Use {
    Variable variables[MOST_IN_TEMPLATE];
    unsigned count, in_scope;
} Use;

static void expand(Generator *generator, Use *use, const char *at, const char *end);

static unsigned below(Generator *generator, unsigned count)
{
    return (unsigned)ges_random_integer(&generator->random, 0, (int64_t)count - 1);
}

static void put(const Generator *generator, const char *text)
{
    ges_buffer_append_text(generator->source, text);
}

static void put_variable(const Generator *generator, Variable variable)
{
    ges_buffer_printf(generator->source, "%c_%u", variable.rule, variable.number);
}

static void expand_one_of(Generator *generator, Use *use, const char *at, const char *end)
{
    unsigned count = 1;
    for (const char *each = at; each < end; each++)
        count += *each == '~';
    for (unsigned skipped = below(generator, count); skipped > 0; at++)
        skipped -= *at == '~';
    const char *stop = memchr(at, '~', (size_t)(end - at));
    expand(generator, use, at, stop ? stop : end);
}

static void expand_template(Generator *generator, const char *template)
{
    expand(generator, &(Use){0}, template, template + strlen(template));
}

/* The search starts near the newest, so that a loop's body mostly uses the loop's variables. */
static bool put_variable_for(Generator *generator, char rule)
{
    for (unsigned at = generator->in_scope; at-- > 0;) {
        const char held = generator->scope[at].rule;
        const bool fits = held == rule || rule == 'a' || held == 'a' ||
                          (strchr("nx", rule) && strchr("ni", held)) ||
                          (rule == 'y' && held == 'v');
        if (below(generator, fits ? 2 : 24) == 0) {
            put_variable(generator, generator->scope[at]);
            return true;
        }
    }
    return false;
}

static void put_leaf(Generator *generator, const Rule *rule)
{
    if (below(generator, 4) > 0 && put_variable_for(generator, rule->name))
        return;
    put(generator, generator->opaque ? "(:test.same(" : "(");
    expand_one_of(generator, &(Use){0}, rule->literals, rule->literals + strlen(rule->literals));
    put(generator, generator->opaque ? "))" : ")");
}

static const char *pick_template(Generator *generator, const Rule *rule)
{
    unsigned count = 0;
    while (rule->templates[count])
        count++;
    if (rule->name == 'C')
        count = generator->declaration->calls;
    else if (rule->name == 'H')
        count = generator->declaration->messages;
    else if (rule->name == 'S' && generator->blocks >= DEEPEST_BLOCK)
        count = 1;
    return rule->templates[below(generator, count)];
}

static void expand_rule(Generator *generator, char name)
{
    const Rule *rule = rules;
    while (rule->name != name)
        rule++;
    const unsigned depth = generator->depth;
    if (rule->literals && (depth >= DEEPEST_EXPRESSION || below(generator, 5) < depth + 1)) {
        put_leaf(generator, rule);
        return;
    }
    const char *template = pick_template(generator, rule);
    const unsigned in_scope = generator->in_scope;
    const bool expression = ges_is_lower(name) || name == 'C';
    /* A template that only chooses another rule adds no depth. */
    generator->depth += rule->literals && !strstr(template, "`$n~$");
    generator->blocks += name == 'B';
    put(generator, expression ? "(" : "");
    expand_template(generator, template);
    put(generator, expression ? ")" : "");
    generator->blocks -= name == 'B';
    generator->depth = depth;
    if (strncmp(template, "let", 3) != 0)
        generator->in_scope = in_scope;
}

static void expand(Generator *generator, Use *use, const char *at, const char *end)
{
    for (; at < end; at++) {
        if (*at == '$') {
            expand_rule(generator, *++at);
        } else if (*at == '@') {
            use->variables[use->count] = (Variable){*++at, ++generator->named};
            put_variable(generator, use->variables[use->count++]);
        } else if (*at == '?') {
            put_variable(generator, use->variables[*++at - '1']);
        } else if (*at == '\\') {
            while (use->in_scope < use->count && generator->in_scope < MOST_VARIABLES)
                generator->scope[generator->in_scope++] = use->variables[use->in_scope++];
        } else if (*at == '`') {
            const char *stop = strchr(at + 1, '`');
            expand_one_of(generator, use, at + 1, stop);
            at = stop;
        } else {
            ges_buffer_append(generator->source, at, 1);
        }
    }
}

void generate_program(int64_t seed, bool opaque, GesBuffer *source)
{
    Generator generator = {
        .random = ges_random_from_seed(seed), .source = source, .opaque = opaque};
    for (const Declaration *each = declarations; each->template; each++) {
        generator.declaration = each;
        generator.in_scope = 0;
        expand_template(&generator, each->template);
        put(&generator, "\n");
    }
}
