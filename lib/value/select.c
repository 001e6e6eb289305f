/* Which operation an instruction or a data constructor means. */
#include "program/opcodes.h"
#include "value/table.h"

static const uint8_t by_opcode[UINT8_MAX + 1] = {
    [GES_OP_CAST_UNIT] = GES_DO_cast_unit,
    [GES_OP_CAST_NUMERIC] = GES_DO_cast_number,
    [GES_OP_CHECK_TYPE] = GES_DO_check_kinds,
    [GES_OP_CHECK_UNIT] = GES_DO_check_unit,
    [GES_OP_CHECK_NUMERIC] = GES_DO_check_numeric,
    [GES_OP_CHECK_INTEGER] = GES_DO_check_integer,
    [GES_OP_CHECK_FRACTIONAL] = GES_DO_check_fractional,
    [GES_OP_INDEX_ACCESS] = GES_DO_property,
    [GES_OP_PROPERTY_ACCESS] = GES_DO_property,
    [GES_OP_BIND_HANDLER] = GES_DO_bind_handler,
    [GES_OP_CREATE_DICE] = GES_DO_roll_dice,
    [GES_OP_CREATE_VECTOR] = GES_DO_vector,
    [GES_OP_CREATE_POINT] = GES_DO_point,
    [GES_OP_CREATE_LIST] = GES_DO_list,
    [GES_OP_CREATE_RANGE] = GES_DO_range,
    [GES_OP_CREATE_RANGE_WITH_STEP] = GES_DO_range,
    [GES_OP_CREATE_RANGE_ITERATOR] = GES_DO_range_iterator,
    [GES_OP_CREATE_RANGE_ITERATOR_WITH_STEP] = GES_DO_range_iterator,
    [GES_OP_CREATE_RANGE_ITERATOR_SHORT] = GES_DO_range_iterator,
    [GES_OP_HAS_VALUE] = GES_DO_has_value,
    [GES_OP_IS_EMPTY] = GES_DO_is_empty,
    [GES_OP_DEFAULT] = GES_DO_default,
    [GES_OP_OR] = GES_DO_or,
    [GES_OP_AND] = GES_DO_and,
    [GES_OP_XOR] = GES_DO_xor,
    [GES_OP_IMPLIES] = GES_DO_implies,
    [GES_OP_NOT] = GES_DO_not,
    [GES_OP_EQUAL] = GES_DO_equal,
    [GES_OP_NOT_EQUAL] = GES_DO_not_equal,
    [GES_OP_LESS] = GES_DO_less,
    [GES_OP_GREATER] = GES_DO_greater,
    [GES_OP_LESS_OR_EQUAL] = GES_DO_less_or_equal,
    [GES_OP_GREATER_OR_EQUAL] = GES_DO_greater_or_equal,
    [GES_OP_ADD] = GES_DO_add,
    [GES_OP_SUBTRACT] = GES_DO_subtract,
    [GES_OP_MULTIPLY] = GES_DO_multiply,
    [GES_OP_DIVIDE] = GES_DO_divide,
    [GES_OP_POWER] = GES_DO_power,
    [GES_OP_INTEGER_DIVIDE] = GES_DO_integer_divide,
    [GES_OP_MODULO] = GES_DO_modulo,
    [GES_OP_REMAINDER] = GES_DO_remainder,
    [GES_OP_MIN] = GES_DO_min,
    [GES_OP_MAX] = GES_DO_max,
    [GES_OP_NEGATE] = GES_DO_negate,
    [GES_OP_ABS] = GES_DO_abs,
    [GES_OP_LOG_N] = GES_DO_log,
    [GES_OP_CHANCE] = GES_DO_chance,
    [GES_OP_CLAMP] = GES_DO_clamp,
    [GES_OP_RANDOM_TAKE] = GES_DO_random,
    [GES_OP_RANDOM_TAKE_FLOAT] = GES_DO_random_float,
    [GES_OP_RANDOM_PUSH] = GES_DO_random_push,
    [GES_OP_RANDOM_PUSH_CONSTANT] = GES_DO_random_push,
    [GES_OP_RANDOM_POP] = GES_DO_random_pop,
    [GES_OP_TERM] = GES_DO_term,
    [GES_OP_EXP] = GES_DO_exp,
    [GES_OP_FLOOR] = GES_DO_floor,
    [GES_OP_CEIL] = GES_DO_ceil,
    [GES_OP_TRUNCATE] = GES_DO_truncate,
    [GES_OP_ROUND_HALF_EVEN] = GES_DO_round_half_even,
    [GES_OP_ROUND_HALF_UP] = GES_DO_round_half_up,
    [GES_OP_ROUND_HALF_DOWN] = GES_DO_round_half_down,
    [GES_OP_DEGREE_TO_RADIANS] = GES_DO_to_radians,
    [GES_OP_DEGREE_FROM_RADIANS] = GES_DO_from_radians,
    [GES_OP_WRAP_DEGREE] = GES_DO_wrap_degree,
    [GES_OP_SIN] = GES_DO_sin,
    [GES_OP_COS] = GES_DO_cos,
    [GES_OP_TAN] = GES_DO_tan,
    [GES_OP_ASIN] = GES_DO_asin,
    [GES_OP_ACOS] = GES_DO_acos,
    [GES_OP_ATAN] = GES_DO_atan,
    [GES_OP_ATAN2] = GES_DO_atan2,
    [GES_OP_HYPOT_2D] = GES_DO_hypot,
    [GES_OP_HYPOT_3D] = GES_DO_hypot,
    [GES_OP_DISTANCE] = GES_DO_distance,
    [GES_OP_DISTANCE_2D] = GES_DO_distance,
    [GES_OP_DISTANCE_3D] = GES_DO_distance,
    [GES_OP_DISTANCE_SQUARED] = GES_DO_distance_squared,
    [GES_OP_DISTANCE_SQUARED_2D] = GES_DO_distance_squared,
    [GES_OP_DISTANCE_SQUARED_3D] = GES_DO_distance_squared,
    [GES_OP_LENGTH_SQUARED] = GES_DO_length_squared,
    [GES_OP_LENGTH_SQUARED_2D] = GES_DO_length_squared,
    [GES_OP_LENGTH_SQUARED_3D] = GES_DO_length_squared,
    [GES_OP_NORMALIZE] = GES_DO_normalize,
    [GES_OP_NORMALIZE_2D] = GES_DO_normalize,
    [GES_OP_NORMALIZE_3D] = GES_DO_normalize,
    [GES_OP_DOT] = GES_DO_dot,
    [GES_OP_DOT_2D] = GES_DO_dot,
    [GES_OP_DOT_3D] = GES_DO_dot,
    [GES_OP_CROSS] = GES_DO_cross,
    [GES_OP_CROSS_2D] = GES_DO_cross,
    [GES_OP_CROSS_3D] = GES_DO_cross,
    [GES_OP_ANGLE_BETWEEN] = GES_DO_angle_between,
    [GES_OP_ANGLE_BETWEEN_2D] = GES_DO_angle_between,
    [GES_OP_ANGLE_BETWEEN_3D] = GES_DO_angle_between,
    [GES_OP_TAKE_FIRST] = GES_DO_take_first,
    [GES_OP_DROP_FIRST] = GES_DO_drop_first,
    [GES_OP_TAKE_LAST] = GES_DO_take_last,
    [GES_OP_DROP_LAST] = GES_DO_drop_last,
    [GES_OP_TAKE_HIGHEST] = GES_DO_take_highest,
    [GES_OP_TAKE_LOWEST] = GES_DO_take_lowest,
    [GES_OP_DROP_HIGHEST] = GES_DO_drop_highest,
    [GES_OP_DROP_LOWEST] = GES_DO_drop_lowest,
    [GES_OP_ONE_RANDOM] = GES_DO_one_random,
    [GES_OP_TAKE_RANDOM] = GES_DO_take_random,
    [GES_OP_ONE_WEIGHTED] = GES_DO_one_weighted,
    [GES_OP_TAKE_WEIGHTED] = GES_DO_take_weighted,
    [GES_OP_COUNT] = GES_DO_count,
    [GES_OP_STARTS_WITH] = GES_DO_starts_with,
    [GES_OP_ENDS_WITH] = GES_DO_ends_with,
    [GES_OP_CONTAINS] = GES_DO_contains,
    [GES_OP_CONTAINS_ANY] = GES_DO_contains_any,
    [GES_OP_CONTAINS_ALL] = GES_DO_contains_all,
    [GES_OP_HAS_ANY] = GES_DO_has_any,
    [GES_OP_HAS_ALL] = GES_DO_has_all,
    [GES_OP_CONTAINS_VALUE] = GES_DO_contains_value,
    [GES_OP_UNION] = GES_DO_union,
    [GES_OP_INTERSECT] = GES_DO_intersect,
    [GES_OP_ZIP] = GES_DO_zip,
    [GES_OP_KEYS_OF_MAP] = GES_DO_keys,
    [GES_OP_VALUES_OF_MAP] = GES_DO_values,
    [GES_OP_ENTRIES_OF_MAP] = GES_DO_entries,
    [GES_OP_FIRST] = GES_DO_first,
    [GES_OP_LAST] = GES_DO_last,
    [GES_OP_SINGLE] = GES_DO_single,
    [GES_OP_DISTINCT] = GES_DO_distinct,
    [GES_OP_SORT_ASCENDING] = GES_DO_sort_ascending,
    [GES_OP_SORT_DESCENDING] = GES_DO_sort_descending,
    [GES_OP_REVERSE] = GES_DO_reverse,
    [GES_OP_SHUFFLE] = GES_DO_shuffle,
    [GES_OP_LIST_BUILDER_CREATE] = GES_DO_builder,
    [GES_OP_MAP_BUILDER_CREATE] = GES_DO_builder,
    [GES_OP_DISTINCT_BUILDER_CREATE] = GES_DO_builder,
    [GES_OP_GROUP_BUILDER_CREATE] = GES_DO_builder,
    [GES_OP_ORDER_BUILDER_CREATE] = GES_DO_builder,
    [GES_OP_HAS_PATTERN] = GES_DO_has_pattern,
    [GES_OP_TAKE_PATTERN] = GES_DO_take_pattern,
    [GES_OP_SPLIT_TEXT] = GES_DO_split,
    [GES_OP_CARTESIAN] = GES_DO_cartesian,
};

static const uint8_t by_iterator_mode[8] = {
    GES_DO_iterate,
    GES_DO_iterate_union,
    GES_DO_iterate_intersection,
    GES_DO_iterate_difference,
    GES_DO_iterate_lockstep,
    GES_DO_iterate_cartesian,
    GES_DO_iterate_entries,
};

/* For each type that bytecode names: its values, and its cast. One with no cast keeps its own. */
static const struct Type {
    uint8_t type;
    uint8_t cast;
    GesKinds kinds;
} types[] = {
    {GES_TYPE_NOTHING, GES_DO_cast_nothing, GES_KIND_BIT(GES_NOTHING)},
    {GES_TYPE_BOOLEAN, GES_DO_cast_boolean, GES_KIND_BIT(GES_BOOLEAN)},
    {GES_TYPE_INTEGER, GES_DO_cast_integer, GES_KIND_BIT(GES_INTEGER)},
    {GES_TYPE_FLOAT, GES_DO_cast_number, GES_KIND_BIT(GES_FLOAT)},
    {GES_TYPE_PERCENTAGE, GES_DO_cast_percentage, GES_KIND_BIT(GES_PERCENTAGE)},
    {GES_TYPE_TAG, GES_DO_cast_tag, GES_KIND_BIT(GES_TAG)},
    {GES_TYPE_TEXT, GES_DO_cast_text, GES_KIND_BIT(GES_TEXT)},
    {GES_TYPE_VECTOR, GES_DO_cast_vector, GES_KIND_BIT(GES_VECTOR)},
    {GES_TYPE_POINT, GES_DO_cast_point, GES_KIND_BIT(GES_POINT)},
    {GES_TYPE_RANGE, GES_DO_keep_kinds, GES_KIND_BIT(GES_RANGE)},
    {GES_TYPE_HANDLER, GES_DO_keep_kinds, GES_KIND_BIT(GES_HANDLER)},
    {GES_TYPE_MESSAGE, GES_DO_keep_kinds, GES_KIND_BIT(GES_MESSAGE)},
    {GES_TYPE_LIST, GES_DO_cast_list, GES_KIND_BIT(GES_LIST)},
    {GES_TYPE_DICE, GES_DO_cast_dice, GES_KIND_BIT(GES_DICE)},
    {GES_TYPE_MAP, GES_DO_cast_map, GES_KIND_BIT(GES_MAP) | GES_KIND_BIT(GES_RECORD)},
    {GES_TYPE_SERIES, GES_DO_keep_kinds, GES_KIND_BIT(GES_SERIES)},
    {GES_TYPE_CUSTOM, GES_DO_keep_kinds, GES_KIND_BIT(GES_RECORD) | GES_KIND_BIT(GES_EXTERNAL)},
    /* No value has an internal type. This row ends each search. */
    {GES_TYPE_ITERATOR, GES_DO_cast_nothing, 0},
};

static const struct Type *type_numbered(unsigned number)
{
    const struct Type *type = types;
    while (type->type != number && type->kinds)
        type++;
    return type;
}

static void put_before(GesSelection *selection, GesValue operand)
{
    selection->before[selection->before_count++] = operand;
}

static void put_after(GesSelection *selection, int64_t operand)
{
    selection->after[selection->after_count++] = ges_make_integer(operand);
}

static void select_for_type(const GesInstruction *instruction, GesSelection *selection)
{
    const struct Type *type = type_numbered(instruction->word[GES_WORD_Y]);
    if (instruction->opcode == GES_OP_CAST)
        selection->id = (GesOperationId)type->cast;
    if (ges_operation(selection->id)->arity == GES_BINARY)
        put_after(selection, type->kinds);
}

/* Signed words are operands as they stand, in order. */
static void add_immediates(const GesInstruction *instruction, GesSelection *selection)
{
    const GesOperands operands = ges_operands(instruction);
    for (unsigned word = GES_WORD_X; word < GES_WORD_COUNT; word++) {
        const GesRole role = (GesRole)operands.word[word].role;
        if (role == GES_ROLE_SIGNED && instruction->opcode == GES_OP_CREATE_RANGE_ITERATOR_SHORT)
            put_before(selection, ges_make_integer(ges_signed_word(instruction, word)));
        else if (role == GES_ROLE_SIGNED)
            put_after(selection, ges_signed_word(instruction, word));
        else if (role == GES_ROLE_PATTERN_KIND)
            put_after(selection, ges_word(instruction, word));
        else if (role == GES_ROLE_INTEGER)
            put_after(selection, ges_payload_integer(instruction));
        else if (role == GES_ROLE_UNSIGNED)
            put_before(selection, ges_make_integer(ges_word(instruction, word)));
        for (unsigned axis = 0;
             role == GES_ROLE_AXIS && axis < 2 && axis < ges_word(instruction, word); axis++)
            put_before(selection, (GesValue){GES_PART, 0});
    }
}

GesSelection ges_select_operation(const GesInstruction *instruction)
{
    const GesOpcodeInfo *info = ges_opcode_info(instruction->opcode);
    GesSelection selection = {.id = (GesOperationId)by_opcode[instruction->opcode],
                              .numeric = info->flags == GES_FLAGS_NUMERIC &&
                                         (instruction->flags & GES_FLAG_NUMERIC)};
    switch (instruction->opcode) {
    case GES_OP_MOVE: selection.id = selection.numeric ? GES_DO_numeric : GES_DO_NONE; break;
    case GES_OP_CAST:
    case GES_OP_CHECK_TYPE: select_for_type(instruction, &selection); break;
    case GES_OP_CAST_UNIT:
    case GES_OP_CHECK_UNIT: put_after(&selection, instruction->flags & GES_UNIT_MASK); break;
    case GES_OP_CREATE_RANGE:
    case GES_OP_CREATE_RANGE_ITERATOR: put_after(&selection, 1); break;
    case GES_OP_RANDOM_POP: put_after(&selection, 0); break;
    case GES_OP_ITERATOR_CREATE:
    case GES_OP_ITERATOR_CREATE_OR_JUMP:
        selection.id = (GesOperationId)by_iterator_mode[instruction->flags >> GES_MODE_SHIFT];
        break;
    case GES_OP_SPLIT_TEXT:
        selection.id =
            ges_word(instruction, GES_WORD_A) ? GES_DO_split_on_whitespace : GES_DO_split;
        break;
    default:
        if (selection.id == GES_DO_builder)
            put_after(&selection, GES_LIST_BUILDER + info->family - GES_TYPE_LIST_BUILDER);
        else if (selection.id)
            add_immediates(instruction, &selection);
        break;
    }
    return selection;
}

static GesOperationId constructor_for(const GesDataForm *form, bool second_given)
{
    switch (form->type) {
    case GES_TYPE_VECTOR: return GES_DO_vector;
    case GES_TYPE_POINT: return GES_DO_point;
    case GES_TYPE_RANGE: return GES_DO_range;
    case GES_TYPE_SERIES: return GES_DO_series;
    case GES_TYPE_CUSTOM: return GES_DO_data_record;
    case GES_TYPE_FLOAT: return second_given ? GES_DO_number_with_unit : GES_DO_cast_number;
    case GES_TYPE_MESSAGE: return second_given ? GES_DO_tagged : GES_DO_keep_kinds;
    default: return (GesOperationId)type_numbered(form->type)->cast;
    }
}

bool ges_select_constructor(GesString name, const GesString *labels, size_t count,
                            GesDataCall *call)
{
    const GesDataForm *form = ges_data_form(name);
    if (!form || !ges_bind_data_form(form, labels, count, call->argument))
        return false;
    call->id = constructor_for(form, call->argument[1] >= 0);
    const bool spatial = form->type == GES_TYPE_VECTOR || form->type == GES_TYPE_POINT;
    const GesArity arity = (GesArity)ges_operation(call->id)->arity;
    call->count = arity == GES_UNARY ? 1 : form->parameters[2][0] ? 3 : 2;
    while (spatial && call->count > 0 && call->argument[call->count - 1] < 0)
        call->count--;
    /* What is left out: a component, the kinds to keep, a range's step or a series' offset. */
    call->standard = spatial ? (GesValue){GES_PART, 0}
                     : call->id == GES_DO_keep_kinds
                         ? ges_make_integer(type_numbered(form->type)->kinds)
                         : ges_make_integer(form->type == GES_TYPE_RANGE);
    return true;
}
