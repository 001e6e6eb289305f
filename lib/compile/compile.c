/* Runs the passes of the compiler in turn. */
#include "compile/emitter.h"

/* Each pass goes on past a problem, so that one run finds as many as it can. */
static void check(GesCompiler *compiler)
{
    const GesSyntax *syntax = compiler->syntax;
    ges_declare(compiler);
    for (size_t i = 0; i < compiler->definition_count && !ges_syntax_is_hopeless(syntax); i++)
        ges_resolve(compiler, compiler->definitions[i]);
    if (!ges_syntax_is_hopeless(syntax))
        ges_order_definitions(compiler);
    for (size_t i = 0; i < compiler->definition_count && !ges_syntax_is_hopeless(syntax); i++)
        ges_infer(compiler, compiler->callees_first[i]);
    ges_check_module_names(compiler);
}

GesProgram *ges_compile_syntax(GesSyntax *syntax, const GesCompileOptions *options)
{
    GesCompiler compiler = {.syntax = syntax, .arena = &syntax->arena, .options = options};
    GesEmitter emitter = {.compiler = &compiler};
    check(&compiler);
    if (!ges_syntax_is_sound(syntax))
        return NULL;
    for (size_t i = 0;
         i < compiler.definition_count && !emitter.is_full && !ges_syntax_is_hopeless(syntax); i++)
        ges_lower_definition(&emitter, compiler.definitions[i]);
    return ges_syntax_is_sound(syntax) ? ges_build_program(&emitter) : NULL;
}

GesStatus ges_compile(const GesSource *sources, size_t count, const GesCompileOptions *options,
                      const GesReporter *reporter, GesProgram **program)
{
    static const GesCompileOptions defaults;
    if (!options)
        options = &defaults;
    if (!program)
        return GES_INVALID_ARGUMENT;
    *program = NULL;
    for (size_t i = 0; i < count; i++)
        if (!sources || (!sources[i].text && sources[i].size > 0))
            return GES_INVALID_ARGUMENT;
    if (ges_external_types_error(options->external_types, options->external_type_count))
        return GES_INVALID_ARGUMENT;

    GesSyntax syntax;
    ges_syntax_start(&syntax, options->allocator);
    for (size_t i = 0; i < count && !ges_syntax_is_hopeless(&syntax); i++)
        ges_parse_source(&syntax, &sources[i]);
    if (ges_syntax_is_sound(&syntax))
        *program = ges_compile_syntax(&syntax, options);
    return ges_syntax_finish(&syntax, reporter);
}
