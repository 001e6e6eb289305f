/* Ties each name in a routine to its variable, and enforces the rules of scope. */
#include "compile/compiler.h"
#include "support/names.h"

typedef struct GesResolver {
    GesCompiler *compiler;
    GesVariable *latest;
    uint32_t scope;
    bool in_assembly; /* where a name may also be a label, so that lowering judges it */
} GesResolver;

static void visit(GesResolver *resolver, GesNode *node);

static void visit_all(GesResolver *resolver, GesNode *first)
{
    for (; first && !ges_syntax_is_hopeless(resolver->compiler->syntax); first = first->next)
        visit(resolver, first);
}

/* ---- Scopes ---- */

static void open_scope(GesResolver *resolver)
{
    resolver->scope++;
}

static void close_scope(GesResolver *resolver)
{
    for (; resolver->latest && resolver->latest->scope == resolver->scope;
         resolver->latest = resolver->latest->older)
        ges_meaning(resolver->compiler, resolver->latest->name)->variable =
            resolver->latest->hidden;
    resolver->scope--;
}

/* Makes `name` visible as the variable of `node`, and returns the variable that it hides. */
static const GesVariable *introduce(GesResolver *resolver, GesNode *node, GesSymbol *name)
{
    GesMeaning *meaning = ges_meaning(resolver->compiler, name);
    GesVariable *variable = GES_ARENA_NEW(resolver->compiler->arena, GesVariable, 1);
    if (!variable)
        return NULL;
    *variable = (GesVariable){.name = name,
                              .declaration = node,
                              .older = resolver->latest,
                              .hidden = meaning->variable,
                              .scope = resolver->scope,
                              .type = {KIND_ANY, NULL}};
    node->variable = meaning->variable = resolver->latest = variable;
    return variable->hidden;
}

static uint32_t line_of(const GesResolver *resolver, const GesVariable *variable)
{
    const uint32_t start = variable->declaration->start;
    return ges_locate(resolver->compiler->document, start, start).line;
}

/* A shadowing is reported at `construct`. */
static void declare(GesResolver *resolver, GesNode *node, const GesNode *construct)
{
    const GesVariable *hidden = introduce(resolver, node, node->name);
    if (hidden && hidden->scope == resolver->scope)
        ges_name_problem(resolver->compiler, PROBLEM_DUPLICATE_VARIABLE, node, GES_SYMBOL_VARIABLE,
                         node->name, "'%s' is already declared on line %u%s", node->name->bytes,
                         line_of(resolver, hidden),
                         node->kind == NODE_LET ? ", and a binding never changes" : "");
    else if (hidden)
        ges_name_problem(resolver->compiler, PROBLEM_SHADOWED_VARIABLE, construct,
                         GES_SYMBOL_VARIABLE, node->name,
                         "'%s' would hide the '%s' of line %u; choose another name",
                         node->name->bytes, node->name->bytes, line_of(resolver, hidden));
}

/* Declares the bindings in a new scope, and visits two lists there. */
static void scoped(GesResolver *resolver, const GesNode *construct, GesNode *bindings,
                   GesNode *first, GesNode *second)
{
    open_scope(resolver);
    for (; bindings; bindings = bindings->next)
        declare(resolver, bindings, construct);
    visit_all(resolver, first);
    visit_all(resolver, second);
    close_scope(resolver);
}

/* ---- Names ---- */

static void check_case(GesResolver *resolver, const GesNode *node, GesSymbolKind kind,
                       const char *what)
{
    if (!ges_is_label(node->name->bytes, node->name->size))
        ges_name_problem(resolver->compiler, PROBLEM_IDENTIFIER_CASE, node, kind, node->name,
                         "%s cannot be '%s': only a variable may end in an underscore and a number",
                         what, node->name->bytes);
}

static void resolve_name(GesResolver *resolver, GesNode *node)
{
    const GesMeaning *meaning = ges_known(node->name);
    node->variable = meaning->variable;
    if (node->variable || resolver->in_assembly)
        return;
    GesSuggestion suggestion = {.syntax = resolver->compiler->syntax, .typed = node->name};
    for (const GesVariable *variable = resolver->latest; variable; variable = variable->older)
        ges_suggest(&suggestion, variable->name->bytes);
    if (meaning->constant || meaning->callable)
        suggestion.best =
            meaning->constant ? node->name->bytes : meaning->callable->signature->bytes;
    ges_name_problem(resolver->compiler, PROBLEM_UNRESOLVED, node, GES_SYMBOL_VARIABLE, node->name,
                     "there is no variable '%s' here%s", node->name->bytes,
                     ges_hint(&suggestion, meaning->constant ? "$" : ""));
}

static void resolve_constant(GesCompiler *compiler, const GesNode *node)
{
    if (ges_known(node->name)->constant)
        return;
    GesSuggestion suggestion = {.syntax = compiler->syntax, .typed = node->name};
    for (const GesSymbol *known = compiler->syntax->symbols.latest; known; known = known->older)
        if (ges_known(known)->constant)
            ges_suggest(&suggestion, known->bytes);
    ges_name_problem(compiler, PROBLEM_UNRESOLVED, node, GES_SYMBOL_GLOBAL_DEFINITION, node->name,
                     "there is no constant $%s%s", node->name->bytes, ges_hint(&suggestion, "$"));
}

/* ---- Inline assembly ---- */

static void declare_storage(GesResolver *resolver, GesNode *node, GesSymbol *name)
{
    const GesVariable *hidden = introduce(resolver, node, name);
    if (hidden)
        ges_name_problem(resolver->compiler, PROBLEM_ASSEMBLY, node, GES_SYMBOL_VARIABLE, name,
                         "this block's register '%s' would hide the '%s' of line %u", name->bytes,
                         name->bytes, line_of(resolver, hidden));
}

static void declare_all_storage(GesResolver *resolver, GesNode *block, GesVariant variant)
{
    for (GesNode *line = block->child[0]; line; line = line->next)
        if (line->kind == NODE_STORAGE && line->variant == variant)
            declare_storage(resolver, line, line->name);
}

static void assembly(GesResolver *resolver, GesNode *block)
{
    declare_all_storage(resolver, block, VARIANT_EXPORT);
    open_scope(resolver);
    declare_all_storage(resolver, block, VARIANT_REGISTER);
    resolver->in_assembly = true;
    visit_all(resolver, block->child[0]);
    resolver->in_assembly = false;
    close_scope(resolver);
}

/* A binding is visible in its own value only if that is assembly, which writes to it by name. */
static void bind_value(GesResolver *resolver, GesNode *node, GesNode *value)
{
    if (value->kind != NODE_ASM)
        visit(resolver, value);
    declare(resolver, node, node);
    if (value->kind == NODE_ASM)
        visit(resolver, value);
}

/* ---- Statements and expressions ---- */

static void check_node(GesResolver *resolver, GesNode *node)
{
    GesCompiler *compiler = resolver->compiler;
    switch (node->kind) {
    case NODE_CONSTANT_NAME: resolve_constant(compiler, node); break;
    case NODE_MEMBER: check_case(resolver, node, GES_SYMBOL_UNKNOWN, "a member's name"); break;
    case NODE_MAP:
    case NODE_OBJECT_PATTERN:
        for (const GesNode *key = node->child[0]; key; key = key->next)
            if (!ges_is_lower_name(key->name->bytes, key->name->size))
                ges_name_problem(compiler, PROBLEM_IDENTIFIER_CASE, key, GES_SYMBOL_UNKNOWN,
                                 key->name, "a key cannot be '%s': it has no underscore",
                                 key->name->bytes);
        break;
    case NODE_CALL: ges_resolve_call(compiler, node); break;
    case NODE_PREDICATE_TEST: ges_resolve_predicate_test(compiler, node); break;
    case NODE_EXTENSION_CALL:
    case NODE_MESSAGE: ges_check_labels(compiler, node, PROBLEM_DUPLICATE_ARGUMENT); break;
    case NODE_SIGNATURE:
        ges_check_labels(compiler, node, PROBLEM_DUPLICATE_HANDLER_PARAMETER);
        break;
    case NODE_CONSTRUCT: ges_resolve_construct(compiler, node); break;
    case NODE_CAST:
    case NODE_CHECK:
        ges_resolve_type(compiler, node->child[1], NULL, node->kind == NODE_CAST);
        break;
    case NODE_INSTRUCTION: ges_resolve_instruction(compiler, node); break;
    case NODE_INTRINSIC: ges_check_intrinsic(compiler, node); break;
    default: break;
    }
}

static void visit(GesResolver *resolver, GesNode *node)
{
    GesNode **child = node->child;
    switch (node->kind) {
    case NODE_NAME: resolve_name(resolver, node); return;
    case NODE_LET: bind_value(resolver, node, child[0]); return;
    case NODE_ASM: assembly(resolver, node); return;
    case NODE_LAMBDA: scoped(resolver, node, child[0], child[1], NULL); return;
    case NODE_IF:
        scoped(resolver, node, NULL, child[0], child[1]);
        scoped(resolver, node, NULL, child[2], NULL);
        return;
    case NODE_FOR:
        visit(resolver, child[1]);
        open_scope(resolver);
        for (GesNode *binding = child[0]; binding; binding = binding->next)
            declare(resolver, binding, node);
        scoped(resolver, node, NULL, child[2], NULL);
        close_scope(resolver);
        return;
    case NODE_RANDOM_SCOPE:
        visit(resolver, child[0]);
        scoped(resolver, node, NULL, child[1], NULL);
        return;
    case NODE_GENERATE:
    case NODE_MAP_BY:
        visit(resolver, child[0]);
        scoped(resolver, node->kind == NODE_GENERATE ? node : child[1], child[1], child[2],
               child[3]);
        return;
    case NODE_FOLD:
        visit(resolver, child[0]);
        visit_all(resolver, child[3]);
        open_scope(resolver);
        declare(resolver, child[2], child[1]);
        for (GesNode *binding = child[1]->child[0]; binding; binding = binding->next)
            declare(resolver, binding, child[1]);
        visit(resolver, child[1]->child[1]);
        close_scope(resolver);
        return;
    default: break;
    }
    check_node(resolver, node);
    for (unsigned slot = 0; slot < ges_node_info(node->kind)->slot_count; slot++)
        if (child[slot] && child[slot]->kind != NODE_LABEL)
            visit_all(resolver, child[slot]);
}

/* ---- Declarations ---- */

static void parameters(GesResolver *resolver, const GesNode *owner, GesSymbolKind kind)
{
    for (GesNode *node = owner->child[0]; node; node = node->next) {
        if (node->variant == VARIANT_LABELED)
            check_case(resolver, node, GES_SYMBOL_VARIABLE, "a label");
        if (introduce(resolver, node, node->name))
            ges_name_problem(resolver->compiler,
                             kind == GES_SYMBOL_HANDLER ? PROBLEM_DUPLICATE_HANDLER_PARAMETER
                                                        : PROBLEM_DUPLICATE_DEFINITION_PARAMETER,
                             node, kind, owner->name, "%s already has a parameter '%s'",
                             owner->name->bytes, node->name->bytes);
        if (node->child[0])
            ges_resolve_type(resolver->compiler, node->child[0], node, true);
    }
}

static void handler(GesResolver *resolver, GesNode *node)
{
    const GesTerm endpoint = node->name->term;
    const char *wrong = NULL;
    if (endpoint == TERM_INITIALIZATION && (node->child[0] || node->child[2] || node->child[3]))
        wrong = "'on initialization' takes no parameters, message or tag filters";
    else if (endpoint == TERM_UNDELIVERABLE && !node->child[2])
        wrong = "this handler receives the whole message: write 'on undeliverable as message'";
    if (wrong)
        ges_name_problem(resolver->compiler, PROBLEM_MESSAGE_CASE, node, GES_SYMBOL_HANDLER,
                         node->name, "%s", wrong);
    parameters(resolver, node, GES_SYMBOL_HANDLER);
    if (node->child[2])
        declare(resolver, node->child[2], node);
    visit_all(resolver, node->child[1]);
}

static void callable(GesResolver *resolver, GesNode *node)
{
    const GesSymbolKind kind =
        node->kind == NODE_PREDICATE ? GES_SYMBOL_PREDICATE : GES_SYMBOL_FUNCTION;
    check_case(resolver, node, kind, "a callable's name");
    parameters(resolver, node, kind);
    if (node->child[1]->kind == NODE_ASM)
        declare_storage(resolver, node->child[1], node->name);
    visit(resolver, node->child[1]);
}

/* Every field that is passed in is visible from the start, and a computed one once it is made. */
static void record(GesResolver *resolver, GesNode *node)
{
    for (GesNode *field = node->child[0]; field; field = field->next)
        if (!field->child[1])
            declare(resolver, field, field);
    for (GesNode *field = node->child[0]; field; field = field->next) {
        check_case(resolver, field, GES_SYMBOL_VARIABLE, "a field's name");
        ges_resolve_type(resolver->compiler, field->child[0], field, true);
        if (field->child[1] && field->variant == VARIANT_POSITIONAL)
            ges_name_problem(resolver->compiler, PROBLEM_TYPE_CONSTRUCTOR, field, GES_SYMBOL_TYPE,
                             node->name, "a computed field is not passed in, so it takes no '_'");
        if (field->child[1])
            bind_value(resolver, field, field->child[1]);
        visit_all(resolver, field->child[2]);
        visit_all(resolver, field->child[3]);
    }
}

void ges_resolve(GesCompiler *compiler, GesDefinition *definition)
{
    GesResolver resolver = {.compiler = compiler, .scope = 1};
    const size_t problems = compiler->syntax->problem_count;
    ges_enter(compiler, definition);
    if (definition->node->kind == NODE_HANDLER)
        handler(&resolver, definition->node);
    else if (definition->node->kind == NODE_RECORD)
        record(&resolver, definition->node);
    else
        callable(&resolver, definition->node);
    close_scope(&resolver);
    definition->is_broken = compiler->syntax->problem_count > problems;
}
