/* The built-in constructors that ConstructData can name, and the arguments that each takes. */
#ifndef GES_PROGRAM_DATA_FORMS_H
#define GES_PROGRAM_DATA_FORMS_H

#include <ges/program.h>

enum { GES_MAX_DATA_PARAMETERS = 3 };

typedef struct GesDataForm {
    char name[11];    /* in lower case */
    uint8_t type;     /* a GesTypeKind; GES_TYPE_FLOAT for `number`, GES_TYPE_CUSTOM for `record` */
    uint8_t required; /* how many of the parameters, from the first */
    char parameters[GES_MAX_DATA_PARAMETERS][7];
} GesDataForm;

/* NULL if no constructor has this name. */
const GesDataForm *ges_data_form(GesString name);

/* Sets `argument[p]` to the position of the argument for parameter p, or to -1. An argument
 * labelled `_` goes to the parameter at its own position. False if the labels do not fit. */
bool ges_bind_data_form(const GesDataForm *form, const GesString *labels, size_t count,
                        int argument[GES_MAX_DATA_PARAMETERS]);

#endif
