/* Truth, presence, the three-state connectives and the comparison operators. */
#include <ges/native/operations.h>
#include <ges/native/scalar.h>

#include "value/equality.h"
#include "value/number.h"

static bool spells_true(GesValue text)
{
    /* One bit tells the two cases of a letter apart. */
    const GesValue lowered = {text.tag | UINT64_C(0x20202020) << 16, text.bits};
    return ges_identical(lowered, GES_SHORT_LITERAL("true")) ||
           ges_identical(text, GES_SHORT_LITERAL("1"));
}

GesTruth ges_truth(GesValue value)
{
    switch (ges_kind_of(value)) {
    case GES_BOOLEAN:
    case GES_INTEGER:
    case GES_FLOAT:
    case GES_PERCENTAGE: return value.bits ? GES_TRUE : GES_FALSE;
    case GES_TEXT: return spells_true(value) ? GES_TRUE : GES_FALSE;
    case GES_TAG: return GES_FALSE;
    case GES_VECTOR:
    case GES_POINT: {
        const double *v = ges_components_of(value);
        return v[0] != 0 || v[1] != 0 || v[2] != 0 ? GES_TRUE : GES_FALSE;
    }
    default: return GES_UNKNOWN;
    }
}

static GesValue from_truth(GesTruth truth)
{
    return truth == GES_UNKNOWN ? GES_NOTHING_VALUE : ges_make_boolean(truth == GES_TRUE);
}

/* Rows are the left truth and columns the right, in the order false, true, unknown. */
#define CONNECTIVE(name, ...)                                                  \
    GesValue ges_op_##name(GesContext *context, GesValue left, GesValue right) \
    {                                                                          \
        enum { F = GES_FALSE, T = GES_TRUE, U = GES_UNKNOWN };                 \
        static const uint8_t table[3][3] = {__VA_ARGS__};                      \
        (void)context;                                                         \
        return from_truth((GesTruth)table[ges_truth(left)][ges_truth(right)]); \
    }

CONNECTIVE(and, {F, F, F}, {F, T, U}, {F, U, U})
CONNECTIVE(or, {F, T, U}, {T, T, T}, {U, T, U})
CONNECTIVE(xor,
           {
               F, T, U},
           {T, F, U}, {U, U, U})
CONNECTIVE(implies, {T, T, T}, {F, T, U}, {U, T, U})

GesValue ges_op_not(GesContext *context, GesValue operand)
{
    return ges_op_xor(context, operand, ges_make_boolean(true));
}

GesValue ges_op_as_predicate(GesContext *context, GesValue operand)
{
    (void)context;
    return operand.tag == GES_BOOLEAN ? operand : GES_NOTHING_VALUE;
}

bool ges_has_value(GesValue value)
{
    switch (ges_kind_of(value)) {
    case GES_NOTHING:
    case GES_ERROR: return false;
    case GES_TEXT: return ges_text_size(value) > 0;
    case GES_RANGE:
    case GES_DICE:
    case GES_LIST:
    case GES_MAP: return ges_length(value) > 0;
    default: return true;
    }
}

GesValue ges_op_has_value(GesContext *context, GesValue operand)
{
    (void)context;
    return ges_make_boolean(ges_has_value(operand));
}

GesValue ges_op_is_empty(GesContext *context, GesValue operand)
{
    (void)context;
    return ges_make_boolean(!ges_has_value(operand));
}

GesValue ges_op_default(GesContext *context, GesValue left, GesValue right)
{
    (void)context;
    return ges_retain(ges_has_value(left) ? left : right);
}

GesValue ges_op_equal(GesContext *context, GesValue left, GesValue right)
{
    if (ges_is_nothing(left) || ges_is_nothing(right))
        return GES_NOTHING_VALUE;
    const GesValue a = ges_numeric(left);
    const GesValue b = ges_numeric(right);
    if (ges_is_nothing(a) || ges_is_nothing(b))
        return ges_make_boolean(ges_same(context, left, right));
    return ges_make_boolean(ges_unit_of(a) == ges_unit_of(b) &&
                            (ges_both_integers(a, b)
                                 ? a.bits == b.bits
                                 : ges_nearly_equal(ges_double_of(a), ges_double_of(b))));
}

GesValue ges_op_not_equal(GesContext *context, GesValue left, GesValue right)
{
    const GesValue equal = ges_op_equal(context, left, right);
    return ges_is_nothing(equal) ? equal : ges_make_boolean(!equal.bits);
}

/* Only numbers of one unit are less or greater than each other. */
static GesValue compare(GesValue left, GesValue right, int least, int most)
{
    if (ges_is_nothing(left) || ges_is_nothing(right))
        return GES_NOTHING_VALUE;
    const GesValue a = ges_numeric(left);
    const GesValue b = ges_numeric(right);
    if (ges_is_nothing(a) || ges_is_nothing(b) || ges_unit_of(a) != ges_unit_of(b))
        return ges_make_boolean(false);
    const int order = ges_number_order(a, b);
    return ges_make_boolean(order >= least && order <= most);
}

#define COMPARISON(name, least, most)                                          \
    GesValue ges_op_##name(GesContext *context, GesValue left, GesValue right) \
    {                                                                          \
        (void)context;                                                         \
        return compare(left, right, least, most);                              \
    }

COMPARISON(less, -1, -1)
COMPARISON(greater, 1, 1)
COMPARISON(less_or_equal, -1, 0)
COMPARISON(greater_or_equal, 0, 1)
