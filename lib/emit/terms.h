/* One pure node as typed C, over operands that may be borrowed or unboxed. */
#ifndef GES_EMIT_TERMS_H
#define GES_EMIT_TERMS_H

#include "emit/emitter.h"

typedef enum GesHolding { GES_AS_IT_WAS, GES_BORROWED, GES_UNBOXED } GesHolding;

/* Where a region has a slot's value. Unless it is unboxed, the type is only likely. */
typedef struct GesHeld {
    uint8_t holding;
    GesType type;
} GesHeld;

/* The slots of the unit as the current node begins, and the label to go to if a guard fails. */
typedef struct GesScene {
    GesEmitter *emitter;
    const GesHeld *slots;
    const char *fallback;
} GesScene;

typedef enum GesWay {
    GES_NO_WAY,
    GES_BY_EDGES,     /* it computes nothing */
    GES_BY_TURN,      /* it advances a cursor */
    GES_BY_APPENDING, /* it leaves `item` to be put into `builder` as the turn ends */
    GES_BY_COPY,      /* a move, or a cast of an integer */
    GES_BY_QUICK,     /* its quick case, on boxed operands */
    GES_BY_INTEGER,   /* the same, once they are known to be integers */
    GES_BY_FORMULA,
    GES_BY_CALL /* of an operation that cannot stop and gives no object */
} GesWay;

typedef struct GesTerm {
    GesWay way;
    GesHeld result;
    GesType operands[GES_MOST_TYPED_OPERANDS];
    const char *formula;
    bool guarded; /* the kind of its cursor has been checked before the loop */
} GesTerm;

GesTerm ges_plan_term(const GesScene *scene);
/* A result that has no slot goes to the locals of the unit's first. Gives the test for the jump. */
GesPhrase ges_emit_term(const GesScene *scene, const GesTerm *term);

void ges_emit_guard(const GesScene *scene, GesPhrase condition);
/* That the current node has the kind of cursor that is likely. */
void ges_emit_cursor_guard(const GesScene *scene);
/* The local in which a slot's value is held so. */
GesPhrase ges_local_for(GesHeld held, uint32_t slot);
/* Makes the locals of slot `to` hold an operand as `held`. */
void ges_emit_copy(const GesScene *scene, uint32_t to, GesHeld held, uint32_t operand);
/* An operand as a value, borrowed. It is not an unboxed vector, since boxing that needs memory. */
GesPhrase ges_boxed(const GesScene *scene, uint32_t operand);

static inline bool ges_is_unboxed_triple(GesHeld held)
{
    return held.holding == GES_UNBOXED && ges_is_triple_type(held.type);
}

#endif
