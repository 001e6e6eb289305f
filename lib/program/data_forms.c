/* The built-in constructors that ConstructData can name. */
#include "program/data_forms.h"

#include "program/model.h"
#include "program/opcodes.h"
#include "support/memory.h"

static const GesDataForm forms[] = {
    {"nothing", GES_TYPE_NOTHING, 0, {"value"}},
    {"boolean", GES_TYPE_BOOLEAN, 1, {"value"}},
    {"number", GES_TYPE_FLOAT, 1, {"value", "unit"}},
    {"percentage", GES_TYPE_PERCENTAGE, 1, {"value"}},
    {"text", GES_TYPE_TEXT, 1, {"value"}},
    {"tag", GES_TYPE_TAG, 1, {"value"}},
    {"vector", GES_TYPE_VECTOR, 0, {"x", "y", "z"}},
    {"point", GES_TYPE_POINT, 0, {"x", "y", "z"}},
    {"range", GES_TYPE_RANGE, 2, {"from", "to", "step"}},
    {"series", GES_TYPE_SERIES, 1, {"kind", "offset"}},
    {"handler", GES_TYPE_HANDLER, 1, {"value"}},
    {"message", GES_TYPE_MESSAGE, 1, {"value", "tags"}},
    {"list", GES_TYPE_LIST, 1, {"value"}},
    {"dice", GES_TYPE_DICE, 1, {"value"}},
    {"map", GES_TYPE_MAP, 1, {"value"}},
    {"record", GES_TYPE_CUSTOM, 2, {"type", "fields"}},
};

const GesDataForm *ges_data_form(GesString name)
{
    for (size_t at = 0; at < GES_COUNT_OF(forms); at++)
        if (ges_string_is(name, forms[at].name))
            return &forms[at];
    return NULL;
}

bool ges_bind_data_form(const GesDataForm *form, const GesString *labels, size_t count,
                        int argument[GES_MAX_DATA_PARAMETERS])
{
    size_t bound = 0;
    for (size_t parameter = 0; parameter < GES_MAX_DATA_PARAMETERS; parameter++) {
        const char *name = form->parameters[parameter];
        argument[parameter] = -1;
        for (size_t at = 0; at < count && *name; at++)
            if (ges_string_is(labels[at], name) ||
                (at == parameter && ges_string_is(labels[at], "_")))
                argument[parameter] = (int)at;
        if (argument[parameter] < 0 && parameter < form->required)
            return false;
        bound += argument[parameter] >= 0;
    }
    return bound == count;
}
