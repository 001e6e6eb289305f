/* The built-in types and units: what each holds, and how bytecode casts to it and checks for it. */
#include "compile/compiler.h"
#include "support/memory.h"

enum { UNITLESS = KIND_INTEGER | KIND_FRACTION };

static const GesBuiltIn built_ins[] = {
#define ROW(term) [TERM_##term##_TYPE - TERM_BOOLEAN_TYPE]
    ROW(BOOLEAN) = {GES_TYPE_BOOLEAN, KIND_BOOLEAN},
    ROW(DICE) = {GES_TYPE_DICE, KIND_DICE},
    ROW(HANDLER) = {GES_TYPE_HANDLER, KIND_HANDLER},
    ROW(LIST) = {GES_TYPE_LIST, KIND_LIST},
    ROW(MAP) = {GES_TYPE_MAP, KIND_MAP},
    ROW(MESSAGE) = {GES_TYPE_MESSAGE, KIND_OTHER},
    ROW(NOTHING) = {GES_TYPE_NOTHING, KIND_NOTHING},
    ROW(NUMBER) = {GES_TYPE_FLOAT, KIND_CONVERTED},
    ROW(PERCENTAGE) = {GES_TYPE_PERCENTAGE, KIND_PERCENTAGE},
    ROW(POINT) = {GES_TYPE_POINT, KIND_SPATIAL},
    ROW(QUANTITY) = {GES_TYPE_FLOAT, KIND_SPATIAL},
    ROW(RANGE) = {GES_TYPE_RANGE, KIND_RANGE},
    ROW(RECORD) = {GES_TYPE_CUSTOM, KIND_CUSTOM},
    ROW(SERIES) = {GES_TYPE_SERIES, KIND_OTHER},
    ROW(TAG) = {GES_TYPE_TAG, KIND_OTHER},
    ROW(TEXT) = {GES_TYPE_TEXT, KIND_TEXT},
    ROW(VECTOR) = {GES_TYPE_VECTOR, KIND_SPATIAL},
#undef ROW
};

const GesBuiltIn *ges_built_in(const GesNode *type)
{
    const GesTerm term = type->name->term;
    if (ges_term_class(term) != TERM_IS_TYPE || (term == TERM_QUANTITY_TYPE && !type->child[0]))
        return NULL;
    return &built_ins[term - TERM_BOOLEAN_TYPE];
}

int ges_unit_named(const GesSymbol *word)
{
    static const struct {
        char name[7];
        uint8_t unit;
    } units[] = {{"none", GES_UNIT_NONE}, {"degree", GES_UNIT_DEGREE},
                 {"m", GES_UNIT_METER},   {"meter", GES_UNIT_METER},
                 {"s", GES_UNIT_SECOND},  {"second", GES_UNIT_SECOND}};
    for (size_t i = 0; i < GES_COUNT_OF(units); i++)
        if (strcmp(word->bytes, units[i].name) == 0)
            return units[i].unit;
    return -1;
}

GesSymbol *ges_data_name(GesCompiler *compiler, const GesNode *type)
{
    char name[16];
    memcpy(name, type->name->bytes, type->name->size);
    name[0] = (char)(name[0] | 0x20);
    return ges_intern(&compiler->syntax->symbols, name, type->name->size);
}

GesType ges_type_of_cast(const GesNode *type)
{
    const GesBuiltIn *built_in = ges_built_in(type);
    if (!built_in)
        return (GesType){KIND_CUSTOM | KIND_NOTHING, type->name};
    uint32_t kinds = built_in->kinds | KIND_NOTHING;
    if (type->name->term == TERM_QUANTITY_TYPE) {
        const int unit = ges_unit_named(type->child[0]->name);
        kinds |= unit == GES_UNIT_NONE     ? UNITLESS
                 : unit == GES_UNIT_SECOND ? KIND_SECONDS
                                           : KIND_OTHER_UNIT;
    }
    return (GesType){kinds, NULL};
}

GesType ges_type_of_field(GesCompiler *compiler, const GesDeclaredType *declared)
{
    if (declared->kind == GES_BOOLEAN)
        return (GesType){KIND_BOOLEAN, NULL};
    if (declared->kind == GES_INTEGER || declared->kind == GES_FLOAT)
        return (GesType){KIND_CONVERTED, NULL};
    if ((declared->kind == GES_RECORD || declared->kind == GES_EXTERNAL) && declared->type_name)
        return (GesType){KIND_CUSTOM,
                         ges_intern_text(&compiler->syntax->symbols, declared->type_name)};
    return (GesType){KIND_ANY, NULL};
}

GesInstruction ges_type_instruction(const GesNode *type, bool check)
{
    const GesBuiltIn *built_in = ges_built_in(type);
    if (!built_in)
        return (GesInstruction){.opcode = check ? GES_OP_CHECK_CUSTOM_TYPE : GES_OP_CAST_CUSTOM};
    if (type->name->term == TERM_NUMBER_TYPE)
        return (GesInstruction){.opcode = check ? GES_OP_CHECK_NUMERIC : GES_OP_CAST_NUMERIC};
    if (type->name->term == TERM_QUANTITY_TYPE)
        return (GesInstruction){.opcode = check ? GES_OP_CHECK_UNIT : GES_OP_CAST_UNIT,
                                .flags = (uint8_t)ges_unit_named(type->child[0]->name)};
    return (GesInstruction){.opcode = check ? GES_OP_CHECK_TYPE : GES_OP_CAST,
                            .word = {[GES_WORD_Y] = built_in->kind}};
}
