/* The private form of a program that both back ends start from.
 *
 * GES has no recursion, so every register of every routine gets one fixed slot
 * in a single row of values, with the constants after them. Small calls are
 * inlined, and staging, constant loads and most moves disappear.
 *
 * Budgets still count the portable instructions. Each node has a clock: the
 * number of them that come before it when control falls straight through. So
 * `fuel - clock` is what remains at a node, falling through costs nothing, and
 * only a jump changes the fuel, by its toll. A node that anyone could observe
 * runs only if something remains. The others may run ahead of a spent budget,
 * and the next frame pays for them.
 */
#ifndef GES_ANALYSIS_FLOW_H
#define GES_ANALYSIS_FLOW_H

#include <ges/native/quick.h>

#include "program/layout.h"
#include "value/table.h"

typedef enum GesAction {
    GES_ACT_PASS,    /* only follows its edge */
    GES_ACT_MOVE,    /* result = operand */
    GES_ACT_CLEAR,   /* `detail` slots from the result onward become nothing */
    GES_ACT_TEST,    /* jumps on its operand */
    GES_ACT_OPERATE, /* result = operation(operands), and may jump on that */
    GES_ACT_NEXT, /* result = the iterator's next item, for `detail` iterations; jumps at the end */
    GES_ACT_UNPACK,   /* the same, but into the slots that follow the iterator as operands */
    GES_ACT_CLOSE,    /* iterator, or with `detail` any value, which becomes nothing */
    GES_ACT_ADD,      /* builder, key, item; `detail` is the kind of builder */
    GES_ACT_FINISH,   /* result = builder */
    GES_ACT_CALL,     /* result = unit `detail`(operands) */
    GES_ACT_RETURN,   /* operand, from unit `detail` */
    GES_ACT_END,      /* of a handler */
    GES_ACT_EXTERNAL, /* result = the import of binding `detail`(operands) */
    GES_ACT_SEND,     /* a message or signature, `detail` arguments, then any tags and delay */
    GES_ACT_PARSE,    /* result = parse(text, records) */
    GES_ACT_FAULT     /* the operands do not fit the shape that the instruction names */
} GesAction;

typedef enum GesNodeFlag {
    GES_NODE_FIRST = 0x01,      /* a portable instruction begins here */
    GES_NODE_NUMERIC = 0x02,    /* operate on the numeric views */
    GES_NODE_DESCENDING = 0x04, /* finish in descending order */
    GES_NODE_PUBLISH = 0x08,
    GES_NODE_ANSWERS = 0x10, /* a send with a result */
    GES_NODE_DELAYED = 0x20,
    GES_NODE_INDIRECT = 0x40, /* the first operand is a message */
    GES_NODE_TAGGED = 0x80
} GesNodeFlag;

/* An operand is a slot, with these marks. Only a unit being optimized marks its constants. */
#define GES_DIES UINT32_C(0x80000000) /* nothing reads it afterward, so it may be moved from */
#define GES_CONSTANT UINT32_C(0x40000000)
#define GES_NO_SLOT UINT32_C(0x3FFFFFFF)
#define GES_NO_NODE UINT32_MAX

typedef struct GesEdge {
    uint32_t node;
    int32_t
        cost; /* in a unit, the portable instructions finished on the way; in a flow, the toll */
} GesEdge;

typedef struct GesNode {
    uint8_t action;    /* a GesAction */
    uint8_t operation; /* a GesOperationId */
    uint8_t flags;
    uint8_t jumps_on;   /* GES_ON_TRUE and the like */
    bool joins;         /* in a flow, something jumps here */
    bool entry;         /* and generated code can take over here */
    bool vacates;       /* `spent` is live, but for its member whose name is in slot `detail` */
    uint8_t list_toll;  /* what a multiplication costs more when its left operand is a list */
    uint16_t address;   /* of the portable instruction */
    uint16_t depth;     /* of inlined calls */
    uint32_t registers; /* portable ones in use in this unit */
    uint32_t result;
    uint32_t spent; /* a dead slot that may hold the first operand too, or GES_NO_SLOT */
    uint32_t detail;
    uint32_t count;
    int32_t clock;
    uint32_t *operands;
    GesEdge next; /* in a flow, always the following node */
    GesEdge jump;
} GesNode;

/* A handler, or a routine that is called and not inlined. */
typedef struct GesFlowUnit {
    uint32_t routine;
    bool handler;
    uint32_t first_node, node_count;
    /* Its slots. The first holds the node that called it, and its arguments follow. */
    uint32_t first_slot, slot_count;
    uint32_t argument_count;
    uint32_t register_count, call_depth; /* portable, and with its callees */
} GesFlowUnit;

typedef struct GesFlow {
    GesNode *nodes;
    GesFlowUnit *units;
    uint32_t node_count, unit_count;
    uint32_t *unit_of_binding; /* for each handler */
    uint32_t frame_slots;      /* the constants come after these */
    GesValue constants;        /* a list */
} GesFlow;

/* The flow lives in `arena`, and its constants in `context`. Without `optimize`
 * it has nodes for each portable instruction. False if memory runs out. */
bool ges_analyze(GesContext *context, const GesProgramData *data, const GesLayout *layout,
                 bool optimize, GesArena *arena, GesFlow *flow);

/* A number that changes if anything that generated code depends on does. */
uint64_t ges_flow_fingerprint(const GesFlow *flow);

/* The signature of a binding. Its name is not checked, so it may be `initialization`. */
GesValue ges_binding_signature(GesContext *context, const GesProgramData *data,
                               const GesBinding *binding);
/* A list of the strings that a list names, as texts or tags. */
GesValue ges_list_of_strings(GesContext *context, const GesProgramData *data, uint16_t list,
                             GesKind kind);

GES_INLINE uint32_t ges_slot_of(uint32_t operand)
{
    return operand & ~GES_DIES;
}

/* The operands that a node reads. The rest, if any, it writes. */
GES_INLINE uint32_t ges_read_count(const GesNode *node)
{
    return node->action == GES_ACT_UNPACK ? 1 : node->count;
}

GES_INLINE uint32_t ges_write_count(const GesNode *node)
{
    return node->action == GES_ACT_CLEAR    ? node->detail
           : node->action == GES_ACT_UNPACK ? node->count - 1
                                            : node->result != GES_NO_SLOT;
}

GES_INLINE uint32_t ges_written_slot(const GesNode *node, uint32_t index)
{
    return node->action == GES_ACT_UNPACK ? node->operands[index + 1] : node->result + index;
}

/* The value of an operand that is a constant, or NULL. */
GES_INLINE const GesValue *ges_flow_constant(const GesFlow *flow, uint32_t operand)
{
    const uint32_t slot = ges_slot_of(operand);
    return slot < flow->frame_slots
               ? NULL
               : &ges_list_of(flow->constants)->items[slot - flow->frame_slots];
}

/* The name of the member that a node reads, if that is what it does and the name is a constant. */
GES_INLINE const GesValue *ges_member_name(const GesFlow *flow, const GesNode *node)
{
    const GesValue *name = node->action == GES_ACT_OPERATE && node->operation == GES_DO_property
                               ? ges_flow_constant(flow, node->operands[0])
                               : NULL;
    return name && ges_is_textual(*name) ? name : NULL;
}

/* Whether a node puts a value under a constant name. */
GES_INLINE bool ges_member_put(const GesFlow *flow, const GesNode *node)
{
    const GesValue *name = node->action == GES_ACT_OPERATE && node->operation == GES_DO_put
                               ? ges_flow_constant(flow, node->operands[1])
                               : NULL;
    return name && ges_is_textual(*name) && name->tag != GES_TEXT;
}

/* The divisor of `mod` or `div`, if it is a constant from 2 to UINT32_MAX. Otherwise zero. */
GES_INLINE uint64_t ges_small_divisor(const GesFlow *flow, const GesNode *node)
{
    const GesValue *divisor =
        node->operation == GES_DO_modulo || node->operation == GES_DO_integer_divide
            ? ges_flow_constant(flow, node->operands[1])
            : NULL;
    return divisor && divisor->tag == GES_INTEGER && divisor->bits - 2 <= UINT32_MAX - 2
               ? divisor->bits
               : 0;
}

/* The kinds that a cast gives back unchanged. */
GesKinds ges_kinds_passed_by(GesOperationId operation);

#endif
