/* Finds what each call reaches, and puts callees before their callers without recursion. */
#include <stdio.h>

#include "compile/compiler.h"
#include "support/memory.h"
#include "support/names.h"

void ges_use(GesCompiler *compiler, GesDefinition *callee)
{
    GesUse *use = GES_ARENA_NEW(compiler->arena, GesUse, 1);
    if (!use)
        return;
    *use = (GesUse){compiler->current->uses, callee};
    compiler->current->uses = use;
}

void ges_check_labels(GesCompiler *compiler, const GesNode *node, GesProblemCode repeated)
{
    const bool constructs = node->kind == NODE_CONSTRUCT;
    const GesSymbol *owner = constructs ? node->child[2]->name : node->name;
    const GesSymbolKind kind = constructs                   ? GES_SYMBOL_TYPE
                               : node->kind == NODE_MESSAGE ? GES_SYMBOL_MESSAGE
                                                            : GES_SYMBOL_HANDLER;
    compiler->stamp++;
    for (const GesNode *label = node->child[0]; label; label = label->next) {
        if (!ges_is_label(label->name->bytes, label->name->size))
            ges_name_problem(compiler, PROBLEM_IDENTIFIER_CASE, label, kind, owner,
                             "a label cannot be '%s': only a variable may end in an underscore and "
                             "a number",
                             label->name->bytes);
        else if (label->name->term != TERM_UNDERSCORE && ges_repeats(compiler, label->name))
            ges_name_problem(compiler, repeated, label, kind, owner, "the label '%s' is used twice",
                             label->name->bytes);
    }
}

static void suggest_callables(const GesCompiler *compiler, GesSuggestion *suggestion,
                              bool only_predicates)
{
    for (size_t i = 0; i < compiler->definition_count; i++) {
        const GesNode *node = compiler->definitions[i]->node;
        if (node->kind == NODE_PREDICATE || (node->kind == NODE_FUNCTION && !only_predicates))
            ges_suggest(suggestion, node->name->bytes);
    }
    for (GesTerm term = TERM_NONE; term < TERM_TOTAL && !only_predicates; term++)
        if (ges_term_class(term) == TERM_IS_PREFIX || ges_variant_of(GROUP_INTRINSIC, term))
            ges_suggest(suggestion, ges_term_spelling(term));
}

/* Writes as many of a family's signatures as fit. */
static const char *list_overloads(const GesDefinition *first, char *text, size_t size)
{
    size_t used = 0;
    for (const GesDefinition *each = first; each && used < size; each = each->overload)
        used += (size_t)snprintf(text + used, size - used, "%s%s", used ? " or " : "",
                                 each->signature->bytes);
    return text;
}

void ges_resolve_call(GesCompiler *compiler, GesNode *call)
{
    ges_check_labels(compiler, call, PROBLEM_DUPLICATE_ARGUMENT);
    const GesMeaning *meaning = ges_known(call->name);
    if (!meaning->callable) {
        /* A variable may hold a handler, and to call that makes a message. */
        call->variable = meaning->variable;
        if (call->variable)
            return;
        GesSuggestion suggestion = {.syntax = compiler->syntax, .typed = call->name};
        suggest_callables(compiler, &suggestion, false);
        ges_name_problem(compiler, PROBLEM_MISSING_CALLABLE, call, GES_SYMBOL_GLOBAL_DEFINITION,
                         call->name, "there is no function or predicate '%s'%s", call->name->bytes,
                         ges_hint(&suggestion, ""));
        return;
    }
    const GesSymbol *signature = ges_signature(compiler, call->name, call->child[0]);
    call->definition = ges_known(signature)->callable;
    if (call->definition) {
        ges_use(compiler, call->definition);
        return;
    }
    const bool predicate = meaning->callable->node->kind == NODE_PREDICATE;
    char overloads[200];
    ges_name_problem(compiler, predicate ? PROBLEM_PREDICATE_ARITY : PROBLEM_FUNCTION_ARITY, call,
                     predicate ? GES_SYMBOL_PREDICATE : GES_SYMBOL_FUNCTION, call->name,
                     "this call is %.200s, but its labels must be those of %s", signature->bytes,
                     list_overloads(meaning->callable, overloads, sizeof overloads));
}

void ges_resolve_predicate_test(GesCompiler *compiler, GesNode *test)
{
    const GesDefinition *family = ges_known(test->name)->callable;
    GesSuggestion suggestion = {.syntax = compiler->syntax, .typed = test->name};
    const char *wrong = NULL;
    if (!family) {
        suggest_callables(compiler, &suggestion, true);
        wrong = ges_known(test->name)->variable ? "is a variable; to compare with it, write '='"
                                                : "is not declared";
    } else if (family->node->kind != NODE_PREDICATE) {
        wrong = "is a function";
    } else if (!test->child[0]) {
        test->definition = ges_known(ges_signature(compiler, test->name, NULL))->callable;
        wrong = "needs arguments";
    } else if (family->is_ambiguous) {
        wrong = "has several overloads with one parameter; call the one that you mean";
    } else {
        test->definition = family->unary;
        wrong = "has no overload with one parameter";
    }
    if (test->definition)
        ges_use(compiler, test->definition);
    else
        ges_name_problem(compiler, PROBLEM_INVALID_PREDICATE, test, GES_SYMBOL_PREDICATE,
                         test->name, "'is' needs a predicate, but '%s' %s%s", test->name->bytes,
                         wrong, ges_hint(&suggestion, ""));
}

/* CastCustom may run the constructor of the record that it names. */
void ges_resolve_instruction(GesCompiler *compiler, const GesNode *instruction)
{
    if (strcmp(instruction->name->bytes, ges_opcode_name(GES_OP_CAST_CUSTOM)) != 0)
        return;
    for (const GesNode *operand = instruction->child[0]; operand; operand = operand->next)
        if (!operand->next && operand->name && ges_known(operand->name)->record)
            ges_use(compiler, ges_known(operand->name)->record);
}

static GesOpcode intrinsic_form(const GesNode *intrinsic, size_t count)
{
    /* By the number of arguments. */
    static const uint8_t forms[][7] = {
#define ROW(variant) [VARIANT_##variant - VARIANT_ATAN2]
        ROW(ATAN2) = {[2] = GES_OP_ATAN2},
        ROW(HYPOT) = {[2] = GES_OP_HYPOT_2D, GES_OP_HYPOT_3D},
        ROW(DISTANCE) = {[2] = GES_OP_DISTANCE, [4] = GES_OP_DISTANCE_2D, [6] = GES_OP_DISTANCE_3D},
        ROW(DISTANCE_SQUARED) = {[2] = GES_OP_DISTANCE_SQUARED,
                                 [4] = GES_OP_DISTANCE_SQUARED_2D,
                                 [6] = GES_OP_DISTANCE_SQUARED_3D},
        ROW(LENGTH_SQUARED) = {[1] = GES_OP_LENGTH_SQUARED,
                               GES_OP_LENGTH_SQUARED_2D,
                               GES_OP_LENGTH_SQUARED_3D},
        ROW(NORMALIZE) = {[1] = GES_OP_NORMALIZE, GES_OP_NORMALIZE_2D, GES_OP_NORMALIZE_3D},
        ROW(DOT) = {[2] = GES_OP_DOT, [4] = GES_OP_DOT_2D, [6] = GES_OP_DOT_3D},
        ROW(CROSS) = {[2] = GES_OP_CROSS, [4] = GES_OP_CROSS_2D, [6] = GES_OP_CROSS_3D},
        ROW(ANGLE_BETWEEN) = {[2] = GES_OP_ANGLE_BETWEEN,
                              [4] = GES_OP_ANGLE_BETWEEN_2D,
                              [6] = GES_OP_ANGLE_BETWEEN_3D},
#undef ROW
    };
    if (intrinsic->variant < VARIANT_ATAN2)
        return count > 0 ? ges_opcode_of(intrinsic) : GES_OP_NOP;
    return count < GES_COUNT_OF(forms[0]) ? forms[intrinsic->variant - VARIANT_ATAN2][count]
                                          : GES_OP_NOP;
}

GesOpcode ges_intrinsic_opcode(const GesNode *intrinsic)
{
    return intrinsic_form(intrinsic, ges_count_nodes(intrinsic->child[0]));
}

void ges_check_intrinsic(GesCompiler *compiler, const GesNode *intrinsic)
{
    if (ges_intrinsic_opcode(intrinsic) != GES_OP_NOP)
        return;
    char counts[40];
    size_t used = 0;
    for (size_t count = 1; count < GES_WORD_COUNT; count++)
        if (intrinsic_form(intrinsic, count) != GES_OP_NOP)
            used += (size_t)snprintf(counts + used, sizeof counts - used, "%s%zu",
                                     used ? " or " : "", count);
    ges_problem(compiler, PROBLEM_ARITY, intrinsic, "%s takes %s arguments, not %zu",
                ges_variant_info(intrinsic->variant)->name, counts,
                ges_count_nodes(intrinsic->child[0]));
}

/* ---- The call graph ---- */

enum { UNSEEN, ON_PATH, DONE };

static bool is_declared_before(const GesDefinition *left, const GesDefinition *right)
{
    return left->document != right->document ? left->document->id < right->document->id
                                             : left->node->start < right->node->start;
}

/* The cycle runs from `first` along the path to its end. */
static void report_cycle(GesCompiler *compiler, GesDefinition *const *path, size_t length,
                         const GesDefinition *first)
{
    size_t start = length - 1;
    size_t earliest = start;
    while (path[start] != first)
        if (is_declared_before(path[--start], path[earliest]))
            earliest = start;

    char chain[240];
    size_t used = 0;
    for (size_t step = 0; step <= length - start && used < sizeof chain; step++) {
        const GesNode *node = path[start + (earliest - start + step) % (length - start)]->node;
        used += (size_t)snprintf(chain + used, sizeof chain - used, "%s%s%s", step ? " -> " : "",
                                 node->kind == NODE_RECORD ? ":" : "", node->name->bytes);
    }
    for (size_t at = start; at < length; at++)
        path[at]->is_broken = true;
    ges_enter(compiler, path[earliest]);
    ges_name_problem(compiler, PROBLEM_CYCLE, path[earliest]->node, GES_SYMBOL_GLOBAL_DEFINITION,
                     path[earliest]->node->name,
                     "calls cannot be recursive; use a loop, a fold or a message: %s%s", chain,
                     used < sizeof chain ? "" : "...");
}

void ges_order_definitions(GesCompiler *compiler)
{
    const size_t count = compiler->definition_count;
    GesDefinition **path = GES_ARENA_NEW(compiler->arena, GesDefinition *, count);
    GesDefinition **ordered = GES_ARENA_NEW(compiler->arena, GesDefinition *, count);
    compiler->callees_first = ordered;
    for (size_t root = 0; root < count && !compiler->arena->failed; root++) {
        size_t length = 0;
        if (compiler->definitions[root]->visit == UNSEEN)
            path[length++] = compiler->definitions[root];
        while (length > 0 && !ges_syntax_is_hopeless(compiler->syntax)) {
            GesDefinition *caller = path[length - 1];
            const GesUse *use = caller->uses;
            caller->visit = use ? ON_PATH : DONE;
            if (!use) {
                *ordered++ = path[--length];
                continue;
            }
            caller->uses = use->next;
            if (use->callee->visit == UNSEEN)
                path[length++] = use->callee;
            if (use->callee->visit == ON_PATH) {
                report_cycle(compiler, path, length, use->callee);
                caller->uses = NULL;
            }
        }
    }
}
