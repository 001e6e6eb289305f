/* Enters every top-level declaration in the tables, and puts the routines in the order of the code.
 */
#include "compile/compiler.h"
#include "program/sort.h"

static void declare_external_types(GesCompiler *compiler)
{
    GesSymbols *symbols = &compiler->syntax->symbols;
    for (size_t i = 0; i < compiler->options->external_type_count; i++) {
        const GesExternalType *type = compiler->options->external_types[i];
        GesSymbol *name = ges_intern_text(symbols, type->name);
        ges_meaning(compiler, name)->external = type;
        for (const GesField *field = type->fields; field < type->fields + type->field_count;
             field++)
            ges_meaning(compiler,
                        ges_field_key(compiler, name, ges_intern_text(symbols, field->name)))
                ->field_type = ges_type_of_field(compiler, &field->type);
    }
}

static void declare_constant(GesCompiler *compiler, GesNode *node)
{
    GesMeaning *meaning = ges_meaning(compiler, node->name);
    GesNode *value = node->child[0];
    if (meaning->constant) {
        ges_name_problem(compiler, PROBLEM_DUPLICATE_CONSTANT, node, GES_SYMBOL_GLOBAL_DEFINITION,
                         node->name, "the constant $%s is already declared", node->name->bytes);
        return;
    }
    if (value->kind == NODE_UNARY)
        ges_fold_node(compiler, value->child[0]);
    ges_fold_node(compiler, value);
    meaning->constant = value;
}

static void declare_record(GesCompiler *compiler, GesDefinition *record)
{
    const GesNode *node = record->node;
    GesMeaning *meaning = ges_meaning(compiler, node->name);
    const GesTerm term = node->name->term;
    const bool built_in = ges_term_class(term) == TERM_IS_TYPE && term != TERM_QUANTITY_TYPE;
    if (built_in || meaning->record || meaning->external) {
        ges_name_problem(compiler, PROBLEM_DUPLICATE_TYPE, node, GES_SYMBOL_TYPE, node->name,
                         ":%s is already %s", node->name->bytes,
                         built_in          ? "a built-in type"
                         : meaning->record ? "declared"
                                           : "a type of the host");
        return;
    }
    const GesNode **passed =
        GES_ARENA_NEW(compiler->arena, const GesNode *, ges_count_nodes(node->child[0]) + 1);
    if (!passed)
        return;
    meaning->record = record;
    record->passed = passed;
    for (const GesNode *field = node->child[0]; field; field = field->next) {
        GesMeaning *key = ges_meaning(compiler, ges_field_key(compiler, node->name, field->name));
        key->field = field;
        if (!field->child[1])
            *passed++ = field;
        record->positional_count += field->variant == VARIANT_POSITIONAL;
        key->field_type = ges_type_of_cast(field->child[0]);
    }
}

static void declare_callable(GesCompiler *compiler, GesDefinition *callable)
{
    const GesNode *node = callable->node;
    const bool predicate = node->kind == NODE_PREDICATE;
    GesSymbol *signature = ges_signature(compiler, node->name, node->child[0]);
    GesMeaning *family = ges_meaning(compiler, node->name);
    GesMeaning *own = ges_meaning(compiler, signature);
    callable->signature = signature;
    if (family->callable && family->callable->node->kind != node->kind) {
        ges_name_problem(compiler, PROBLEM_CALLABLE_CONFLICT, node, GES_SYMBOL_GLOBAL_DEFINITION,
                         node->name, "'%s' cannot name both a function and a predicate",
                         node->name->bytes);
        return;
    }
    if (own->callable) {
        ges_name_problem(
            compiler, predicate ? PROBLEM_DUPLICATE_PREDICATE : PROBLEM_DUPLICATE_FUNCTION, node,
            predicate ? GES_SYMBOL_PREDICATE : GES_SYMBOL_FUNCTION, node->name,
            "%s is already declared; overloads must differ in their labels", signature->bytes);
        return;
    }
    own->callable = callable;
    if (family->callable) {
        callable->overload = family->callable->overload;
        family->callable->overload = callable;
    } else {
        family->callable = callable;
    }
    if (node->child[0] && !node->child[0]->next) {
        family->callable->is_ambiguous = family->callable->unary != NULL;
        family->callable->unary = callable;
    }
}

static void declare(GesCompiler *compiler, GesNode *node, GesDefinition *all)
{
    if (node->kind == NODE_MODULE) {
        if (!compiler->syntax->program_name)
            compiler->syntax->program_name = node->name->bytes;
        return;
    }
    if (node->kind == NODE_CONSTANT) {
        declare_constant(compiler, node);
        return;
    }
    GesDefinition *definition = &all[compiler->definition_count++];
    *definition =
        (GesDefinition){.node = node, .document = compiler->document, .result = {KIND_ANY, NULL}};
    if (node->kind == NODE_RECORD)
        declare_record(compiler, definition);
    else if (node->kind != NODE_HANDLER)
        declare_callable(compiler, definition);
}

static int rank_of(const GesNode *node)
{
    return node->kind == NODE_HANDLER ? 0 : node->kind == NODE_RECORD ? 1 : 2;
}

/* Handlers, records and then callables, each by name. Handlers of one name keep their order. */
static int code_order(const void *all, uint64_t left_index, uint64_t right_index)
{
    const GesDefinition *left = (const GesDefinition *)all + left_index;
    const GesDefinition *right = (const GesDefinition *)all + right_index;
    const int rank = rank_of(left->node) - rank_of(right->node);
    if (rank != 0)
        return rank;
    return left->signature ? strcmp(left->signature->bytes, right->signature->bytes)
                           : strcmp(left->node->name->bytes, right->node->name->bytes);
}

static void arrange(GesCompiler *compiler, GesDefinition *all)
{
    const size_t count = compiler->definition_count;
    uint64_t *order = GES_ARENA_NEW(compiler->arena, uint64_t, 2 * count);
    compiler->definitions = GES_ARENA_NEW(compiler->arena, GesDefinition *, count);
    if (compiler->arena->failed)
        return;
    for (size_t i = 0; i < count; i++)
        order[i] = i;
    ges_sort_keys(order, count, code_order, all);

    /* A handler's id counts among those of its name, and any other among those of its kind. */
    uint16_t ids[NODE_TOTAL] = {0};
    for (size_t i = 0; i < count; i++) {
        GesDefinition *definition = compiler->definitions[i] = &all[order[i]];
        if (i > 0 && definition->node->name != compiler->definitions[i - 1]->node->name)
            ids[NODE_HANDLER] = 0;
        definition->index = (uint16_t)i;
        definition->id = ids[definition->node->kind]++;
    }
}

void ges_declare(GesCompiler *compiler)
{
    size_t count = 0;
    for (const GesDocument *source = compiler->syntax->documents; source; source = source->next)
        count += ges_count_nodes(source->declarations);
    GesDefinition *all = GES_ARENA_NEW(compiler->arena, GesDefinition, count);
    if (!all)
        return;
    declare_external_types(compiler);
    for (const GesDocument *source = compiler->syntax->documents; source; source = source->next) {
        compiler->document = source;
        for (GesNode *node = source->declarations; node; node = node->next)
            declare(compiler, node, all);
    }
    arrange(compiler, all);
}

void ges_check_module_names(GesCompiler *compiler)
{
    const char *first = compiler->syntax->program_name;
    compiler->current = NULL;
    for (const GesDocument *source = compiler->syntax->documents; source; source = source->next) {
        compiler->document = source;
        for (const GesNode *node = source->declarations; node; node = node->next)
            if (node->kind == NODE_MODULE && node->name->bytes != first)
                ges_name_problem(compiler, PROBLEM_IDENTIFIER_CASE, node,
                                 GES_SYMBOL_GLOBAL_DEFINITION, node->name,
                                 "the sources of one program share one module name, but this is "
                                 "'%s' and an earlier one is '%s'",
                                 node->name->bytes, first);
    }
}
