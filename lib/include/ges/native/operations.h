/* The operations on values. Constant folding, the interpreter and generated C all call these. */
#ifndef GES_NATIVE_OPERATIONS_H
#define GES_NATIVE_OPERATIONS_H

#include <ges/native/context.h>

typedef GesValue GesUnary(GesContext *context, GesValue operand);
typedef GesValue GesBinary(GesContext *context, GesValue left, GesValue right);
typedef GesValue GesTernary(GesContext *context, GesValue left, GesValue key, GesValue value);
typedef GesValue GesVariadic(GesContext *context, const GesValue *operands, size_t count);

#define UNARY(name, kinds) GesUnary ges_op_##name;
#define BINARY(name, kinds) GesBinary ges_op_##name;
#define UPDATING(name, kinds) GesBinary ges_op_##name;
#define REVISING(name, kinds) GesTernary ges_op_##name;
#define VARIADIC(name, kinds) GesVariadic ges_op_##name;
#include <ges/native/operations.def>

/* The language's three-state view of a condition. */
typedef enum GesTruth { GES_FALSE, GES_TRUE, GES_UNKNOWN } GesTruth;

GesTruth ges_truth(GesValue value);

/* Where `key`, a text, is in a shape, or -1. */
int64_t ges_shape_find(GesContext *context, const GesShape *shape, GesValue key);

/* Places that hold references, by their numbers in a row. */
typedef struct GesPlaces {
    GesValue *row;
    const uint32_t *numbers;
} GesPlaces;

GES_INLINE GesValue *ges_place(GesPlaces places, size_t index)
{
    return &places.row[places.numbers[index]];
}

/* Takes the iterator's next item, counts a loop iteration, and stores the item's components into
 * `count` places. False at the end or on a stop. */
bool ges_iterator_next_components(GesContext *context, GesValue iterator, GesPlaces places,
                                  size_t count);

/* A builder with room for `expected` items. */
GesValue ges_new_builder(GesContext *context, unsigned kind, size_t expected);

/* Each does nothing, or gives nothing, unless `*builder` is a builder of its
 * kind. ges_builder_add() is for those that give a list. Finishing empties the place. */
void ges_add_entry(GesContext *context, GesValue *builder, GesValue key, GesValue item);
void ges_add_to_group(GesContext *context, GesValue *builder, GesValue key, GesValue item);
void ges_builder_add(GesContext *context, GesValue *builder, unsigned kind, GesValue key,
                     GesValue item);
GesValue ges_builder_finish(GesContext *context, GesValue *builder, unsigned kind, bool descending);

#endif
