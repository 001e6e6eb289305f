/* Checks type references, and that each `:Type(...)` has arguments which its type takes. */
#include "compile/compiler.h"
#include "program/data_forms.h"

void ges_resolve_type(GesCompiler *compiler, const GesNode *type, const GesNode *declaration,
                      bool converts)
{
    const GesMeaning *meaning = ges_known(type->name);
    const GesTerm term = type->name->term;
    const GesNode *unit = type->child[0];
    const GesNode *place = declaration ? declaration : type;
    if (converts && meaning->record && !ges_built_in(type))
        ges_use(compiler, meaning->record);
    if (term == TERM_RECORD_TYPE)
        ges_name_problem(compiler, PROBLEM_TYPE_CONSTRUCTOR, place, GES_SYMBOL_TYPE, type->name,
                         ":Record only constructs; name the record's own type, or use :Map");
    else if (unit ? term != TERM_QUANTITY_TYPE || ges_unit_named(unit->name) < 0
                  : term == TERM_QUANTITY_TYPE && !meaning->record && !meaning->external)
        ges_name_problem(compiler, declaration ? PROBLEM_TYPE_CONSTRUCTOR : PROBLEM_UNSUPPORTED,
                         place, GES_SYMBOL_TYPE, type->name,
                         "a quantity is :Quantity(m), :Quantity(s), :Quantity(degree) or "
                         ":Quantity(none)");
}

GesConstruction ges_construction_of(const GesNode *construct)
{
    const GesNode *type = construct->child[2];
    const GesNode *labels = construct->child[0];
    const bool single = labels && !labels->next;
    if (!ges_built_in(type))
        return ges_known(type->name)->record ? CONSTRUCTION_RECORD : CONSTRUCTION_EXTERNAL;
    switch (type->name->term) {
    case TERM_VECTOR_TYPE:
    case TERM_POINT_TYPE:
        return single && labels->name->term == TERM_UNDERSCORE ? CONSTRUCTION_CAST
                                                               : CONSTRUCTION_SPATIAL;
    case TERM_SERIES_TYPE:
    case TERM_RECORD_TYPE: return CONSTRUCTION_DATA;
    default: return single && !construct->child[3] ? CONSTRUCTION_CAST : CONSTRUCTION_DATA;
    }
}

unsigned ges_axis_of(const GesNode *label, unsigned position)
{
    const GesSymbol *name = label->name;
    if (name->term == TERM_UNDERSCORE)
        return position;
    return name->size == 1 ? (unsigned)(name->bytes[0] - 'x') : 3;
}

static bool fits_spatial(const GesNode *labels)
{
    unsigned next = 0;
    for (const GesNode *label = labels; label; label = label->next) {
        const unsigned axis = ges_axis_of(label, next);
        if (axis > 2 || axis < next ||
            (label->name->term == TERM_UNDERSCORE) != (labels->name->term == TERM_UNDERSCORE))
            return false;
        next = axis + 1;
    }
    return true;
}

static bool fits_built_in(GesCompiler *compiler, const GesNode *construct)
{
    const GesNode *type = construct->child[2];
    const GesNode *label = construct->child[0];
    const GesConstruction construction = ges_construction_of(construct);
    if (construction == CONSTRUCTION_SPATIAL)
        return fits_spatial(label);
    if (construction == CONSTRUCTION_CAST || type->name->term == TERM_MESSAGE_TYPE)
        return label && !label->next &&
               (label->name->term == TERM_UNDERSCORE || label->name->term == TERM_VALUE);
    const GesSymbol *name = ges_data_name(compiler, type);
    const GesDataForm *form = ges_data_form((GesString){name->bytes, name->size});
    GesString labels[GES_MAX_DATA_PARAMETERS];
    int arguments[GES_MAX_DATA_PARAMETERS];
    size_t count = 0;
    for (; label && count < GES_MAX_DATA_PARAMETERS; label = label->next)
        labels[count++] = (GesString){label->name->bytes, label->name->size};
    return form && !label && ges_bind_data_form(form, labels, count, arguments);
}

static const char *usage_of(GesTerm type)
{
    switch (type) {
    case TERM_VECTOR_TYPE:
    case TERM_POINT_TYPE: return "up to three components: all by position, or as x, y, z in order";
    case TERM_NUMBER_TYPE: return "(value) or (value, unit)";
    case TERM_RANGE_TYPE: return "(from, to) or (from, to, step)";
    case TERM_SERIES_TYPE: return "(kind) or (kind, offset)";
    case TERM_RECORD_TYPE: return "(type, fields)";
    case TERM_NOTHING_TYPE: return "no arguments";
    default: return "one value";
    }
}

static void reject_label(GesCompiler *compiler, const GesNode *construct, const GesNode *record,
                         const GesNode *label, const GesNode *field)
{
    GesSuggestion suggestion = {.syntax = compiler->syntax, .typed = label->name};
    for (const GesNode *each = record->child[0]; each && !field; each = each->next)
        ges_suggest(&suggestion, each->name->bytes);
    ges_name_problem(compiler, PROBLEM_TYPE_CONSTRUCTOR, construct, GES_SYMBOL_TYPE, record->name,
                     "'%s' is %s of :%s%s", label->name->bytes,
                     !field            ? "not a field"
                     : field->child[1] ? "a computed field"
                                       : "passed without a label, as a '_' field",
                     record->name->bytes, ges_hint(&suggestion, ""));
}

static void check_record_arguments(GesCompiler *compiler, const GesNode *construct,
                                   const GesNode *record)
{
    size_t unlabelled = 0;
    for (const GesNode *label = construct->child[0]; label; label = label->next) {
        if (label->name->term == TERM_UNDERSCORE) {
            unlabelled++;
            continue;
        }
        const GesNode *field = ges_known(ges_field_key(compiler, record->name, label->name))->field;
        if ((!field || field->child[1] || field->variant == VARIANT_POSITIONAL) &&
            !ges_syntax_is_hopeless(compiler->syntax))
            reject_label(compiler, construct, record, label, field);
    }
    const size_t allowed = ges_known(record->name)->record->positional_count;
    if (unlabelled > allowed)
        ges_name_problem(compiler, PROBLEM_TYPE_CONSTRUCTOR, construct, GES_SYMBOL_TYPE,
                         record->name,
                         ":%s takes %zu of its fields by position, not %zu; label the others",
                         record->name->bytes, allowed, unlabelled);
}

/* The labels, which ges_check_labels() has just stamped, may come in any order. */
static const GesConstructor *find_constructor(GesCompiler *compiler, const GesExternalType *type,
                                              size_t count)
{
    for (size_t i = 0; i < type->constructor_count; i++) {
        const GesConstructor *constructor = &type->constructors[i];
        bool fits = constructor->parameter_count == count;
        for (size_t at = 0; fits && at < count; at++) {
            const char *name = constructor->parameters[at].name;
            fits = ges_known(ges_intern_text(&compiler->syntax->symbols, name))->stamp ==
                   compiler->stamp;
        }
        if (fits)
            return constructor;
    }
    return NULL;
}

static void reject_unknown_type(GesCompiler *compiler, const GesNode *construct)
{
    const GesSymbol *name = construct->child[2]->name;
    GesSuggestion suggestion = {.syntax = compiler->syntax, .typed = name};
    for (const GesSymbol *known = compiler->syntax->symbols.latest; known; known = known->older)
        if (ges_term_class(known->term) == TERM_IS_TYPE || ges_known(known)->record ||
            ges_known(known)->external)
            ges_suggest(&suggestion, known->bytes);
    const char *hint = suggestion.best || compiler->options->external_type_count > 0
                           ? ges_hint(&suggestion, ":")
                           : "; no host types were given, as with --host FILE or external_types";
    ges_name_problem(compiler, PROBLEM_TYPE_CONSTRUCTOR, construct, GES_SYMBOL_TYPE, name,
                     "there is no record or host type :%s%s", name->bytes, hint);
}

void ges_resolve_construct(GesCompiler *compiler, GesNode *construct)
{
    const GesNode *type = construct->child[2];
    const GesMeaning *meaning = ges_known(type->name);
    ges_check_labels(compiler, construct, PROBLEM_TYPE_CONSTRUCTOR);
    if (type->child[0])
        ges_resolve_type(compiler, type, NULL, false);
    if (ges_built_in(type)) {
        if (!fits_built_in(compiler, construct))
            ges_name_problem(compiler, PROBLEM_TYPE_CONSTRUCTOR, construct, GES_SYMBOL_TYPE,
                             ges_data_name(compiler, type), ":%s takes %s", type->name->bytes,
                             usage_of(type->name->term));
    } else if (meaning->record) {
        ges_use(compiler, meaning->record);
        check_record_arguments(compiler, construct, meaning->record->node);
    } else if (meaning->external) {
        construct->constructor =
            find_constructor(compiler, meaning->external, ges_count_nodes(construct->child[0]));
        if (!construct->constructor)
            ges_name_problem(compiler, PROBLEM_TYPE_CONSTRUCTOR, construct, GES_SYMBOL_TYPE,
                             type->name, "the host has no constructor :%s",
                             ges_signature(compiler, type->name, construct->child[0])->bytes);
    } else {
        reject_unknown_type(compiler, construct);
    }
}
