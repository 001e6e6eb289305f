/* `parse`: text is first recognized whole into a plan, and only then is the plan run. */
#ifndef GES_VALUE_LITERAL_H
#define GES_VALUE_LITERAL_H

#include <ges/native/context.h>

/* A plan is a list: where it has got to, a stack of values, and then its steps.
 * A step is a value to push, or one of these with a number. */
enum { GES_PLAN_POSITION, GES_PLAN_STACK, GES_PLAN_STEPS };

typedef enum GesPlanAction {
    GES_PLAN_OPEN_LIST, /* with so many items, all nothing */
    GES_PLAN_OPEN_MAP,
    GES_PLAN_APPEND, /* the top to the list under it */
    GES_PLAN_PLACE,  /* the top at this position of the list under it */
    GES_PLAN_SET,    /* a key and a value in the map under them */
    GES_PLAN_CLOSE_MAP,
    GES_PLAN_APPLY,    /* this operation to the items of the top */
    GES_PLAN_MESSAGE,  /* from a list of arguments, one of labels after the name, and one of tags */
    GES_PLAN_HANDLER,  /* from that list of labels */
    GES_PLAN_CONSTRUCT /* this record from the items of the top */
} GesPlanAction;

/* `records` is nothing, or a map from the name of each record to a list: a
 * number for its constructor, then that constructor's labels. The result is
 * nothing if `text` is not one literal, or after a stop. */
GesValue ges_recognize(GesContext *context, GesValue text, GesValue records);

/* A record constructor that a plan is waiting for. */
typedef struct GesConstruction {
    size_t constructor;
    GesValue arguments; /* a list, which is the caller's to drop */
} GesConstruction;

/* True when the plan has ended or stopped. Otherwise the caller constructs the
 * record, hands it to ges_plan_resume(), which takes it, and runs the plan again. */
bool ges_plan_run(GesContext *context, GesValue plan, GesValue *result, GesConstruction *wanted);
void ges_plan_resume(GesContext *context, GesValue plan, GesValue record);

#endif
