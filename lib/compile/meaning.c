/* What symbols stand for, how signatures are spelt, and how the passes report a problem. */
#include "compile/compiler.h"

GesMeaning *ges_meaning(GesCompiler *compiler, GesSymbol *symbol)
{
    if (!symbol->meaning)
        symbol->meaning = GES_ARENA_NEW(compiler->arena, GesMeaning, 1);
    return symbol->meaning ? symbol->meaning : &compiler->spare_meaning;
}

const GesMeaning *ges_known(const GesSymbol *symbol)
{
    static const GesMeaning none;
    return symbol->meaning ? symbol->meaning : &none;
}

bool ges_repeats(GesCompiler *compiler, GesSymbol *symbol)
{
    GesMeaning *meaning = ges_meaning(compiler, symbol);
    const bool repeats = meaning->stamp == compiler->stamp;
    meaning->stamp = compiler->stamp;
    return repeats;
}

GesSymbol *ges_label_of(const GesCompiler *compiler, const GesNode *node)
{
    return node->variant == VARIANT_POSITIONAL ? compiler->syntax->symbols.terms[TERM_UNDERSCORE]
                                               : node->name;
}

static void spell(GesCompiler *compiler, const char *bytes, size_t size)
{
    char *room = ges_arena_grow(compiler->arena, compiler->spelling, &compiler->spelling_capacity,
                                compiler->spelling_size + size, 1);
    if (!room)
        return;
    memcpy(room + compiler->spelling_size, bytes, size);
    compiler->spelling = room;
    compiler->spelling_size += size;
}

static GesSymbol *spelt(GesCompiler *compiler)
{
    const size_t size = compiler->spelling_size;
    compiler->spelling_size = 0;
    return ges_intern(&compiler->syntax->symbols, size ? compiler->spelling : "", size);
}

GesSymbol *ges_signature(GesCompiler *compiler, const GesSymbol *name, const GesNode *labels)
{
    if (name)
        spell(compiler, name->bytes, name->size);
    spell(compiler, "(", 1);
    for (const GesNode *node = labels; node; node = node->next) {
        const GesSymbol *label = ges_label_of(compiler, node);
        spell(compiler, label->bytes, label->size);
        if (node->next)
            spell(compiler, ", ", 2);
    }
    spell(compiler, ")", 1);
    return spelt(compiler);
}

GesSymbol *ges_field_key(GesCompiler *compiler, const GesSymbol *type, const GesSymbol *field)
{
    /* By address, so that a long name costs no more at each of its fields than a short one. */
    const GesSymbol *const pair[] = {type, field};
    spell(compiler, "\xFF", 1);
    spell(compiler, (const char *)pair, sizeof pair);
    return spelt(compiler);
}

void ges_enter(GesCompiler *compiler, GesDefinition *definition)
{
    compiler->current = definition;
    compiler->document = definition->document;
}

static GesProblem problem_at(const GesCompiler *compiler, GesProblemCode code, const GesNode *place)
{
    GesProblem problem = {.code = code};
    if (!place)
        return problem;
    problem.document = compiler->document;
    problem.start = place->start;
    problem.end = place->end;
    if (compiler->current && compiler->current->node->kind == NODE_HANDLER)
        problem.handler_name = compiler->current->node->name->bytes;
    return problem;
}

void ges_problem(GesCompiler *compiler, GesProblemCode code, const GesNode *place,
                 const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    ges_add_problem(compiler->syntax, problem_at(compiler, code, place), format, arguments);
    va_end(arguments);
}

void ges_name_problem(GesCompiler *compiler, GesProblemCode code, const GesNode *place,
                      GesSymbolKind kind, const GesSymbol *symbol, const char *format, ...)
{
    GesProblem problem = problem_at(compiler, code, place);
    problem.symbol = symbol->bytes;
    problem.symbol_kind = kind;
    va_list arguments;
    va_start(arguments, format);
    ges_add_problem(compiler->syntax, problem, format, arguments);
    va_end(arguments);
}
