/* The operations by number, and which of them an instruction or a data constructor means. */
#ifndef GES_VALUE_TABLE_H
#define GES_VALUE_TABLE_H

#include <ges/native/operations.h>

#include "program/data_forms.h"

typedef enum GesOperationId {
    GES_DO_NONE,
#define UNARY(name, kinds) GES_DO_##name,
#define BINARY UNARY
#define UPDATING UNARY
#define REVISING UNARY
#define VARIADIC UNARY
#include <ges/native/operations.def>
    GES_OPERATION_COUNT
} GesOperationId;

typedef enum GesArity { GES_UNARY, GES_BINARY, GES_UPDATING, GES_REVISING, GES_VARIADIC } GesArity;

/* A set of kinds, with a bit for each. */
typedef uint32_t GesKinds;
#define GES_KIND_BIT(kind) ((GesKinds)1 << (kind))

#define GES_KINDS_NONE GES_KIND_BIT(GES_NOTHING)
#define GES_KINDS_BOOLEAN GES_KIND_BIT(GES_BOOLEAN)
#define GES_KINDS_TRUTH (GES_KINDS_NONE | GES_KINDS_BOOLEAN)
#define GES_KINDS_NUMBER (GES_KINDS_NONE | GES_KIND_BIT(GES_INTEGER) | GES_KIND_BIT(GES_FLOAT))
#define GES_KINDS_NUMERIC (GES_KINDS_NUMBER | GES_KIND_BIT(GES_PERCENTAGE))
#define GES_KINDS_TEXT GES_KIND_BIT(GES_TEXT)
#define GES_KINDS_SPATIAL (GES_KINDS_NONE | GES_KIND_BIT(GES_VECTOR) | GES_KIND_BIT(GES_POINT))
#define GES_KINDS_RANGE (GES_KINDS_NONE | GES_KIND_BIT(GES_RANGE))
#define GES_KINDS_LIST (GES_KINDS_NONE | GES_KIND_BIT(GES_LIST))
#define GES_KINDS_MAP (GES_KINDS_NONE | GES_KIND_BIT(GES_MAP) | GES_KIND_BIT(GES_RECORD))
#define GES_KINDS_ITERATOR (GES_KINDS_NONE | GES_KIND_BIT(GES_ITERATOR)) /* or a cursor */
#define GES_KINDS_ANY (~(GesKinds)0)

typedef struct GesOperation {
    char name[23];
    uint8_t arity;  /* a GesArity */
    GesKinds kinds; /* of its result, unless it stops */
    union {
        GesUnary *unary;
        GesBinary *binary;
        GesTernary *ternary;
        GesVariadic *variadic;
    };
} GesOperation;

const GesOperation *ges_operation(GesOperationId id);
/* Whether it takes its first operand. */
static inline bool ges_updates(GesOperationId id)
{
    return ges_operation(id)->arity == GES_UPDATING || ges_operation(id)->arity == GES_REVISING;
}

/* Borrows all the operands, whatever the arity. */
GesValue ges_apply(GesContext *context, GesOperationId id, const GesValue *operands, size_t count);

/* An instruction's operands are `before`, then its source registers or staged values, then `after`.
 */
typedef struct GesSelection {
    GesOperationId
        id;       /* GES_DO_NONE if it is not a plain operation, or needs the program's pools */
    bool numeric; /* the operands are first replaced by their numeric views */
    size_t before_count, after_count;
    GesValue before[3], after[2];
} GesSelection;

GesSelection ges_select_operation(const GesInstruction *instruction);

/* A built-in type's constructor, with its arguments matched to its parameters. */
typedef struct GesDataCall {
    GesOperationId id;
    size_t count;
    int argument[GES_MAX_DATA_PARAMETERS]; /* for each operand, which argument it is */
    GesValue standard;                     /* the operand where that is -1 */
} GesDataCall;

/* `name` is the type in lower case. False if it has no constructor with these labels. */
bool ges_select_constructor(GesString name, const GesString *labels, size_t count,
                            GesDataCall *call);

#endif
