/* The syntax tree. Every node has one layout, and nodes.def says what its slots hold. */
#ifndef GES_SYNTAX_TREE_H
#define GES_SYNTAX_TREE_H

#include "syntax/symbols.h"

/* Exactly this much nesting is allowed, of expressions and of statement bodies alike. */
enum { GES_MAX_NESTING = 32, GES_MAX_SLOTS = 4 };

typedef enum GesNodeKind {
#define GES_NODE(constant, ...) NODE_##constant,
#include "syntax/nodes.def"
#undef GES_NODE
    NODE_TOTAL
} GesNodeKind;

typedef enum GesVariant {
    VARIANT_NONE,
#define GES_VARIANT(group, constant, ...) VARIANT_##constant,
#include "syntax/variants.def"
#undef GES_VARIANT
    VARIANT_TOTAL
} GesVariant;

typedef struct GesNode {
    uint8_t kind;    /* a GesNodeKind */
    uint8_t variant; /* a GesVariant */
    uint8_t depth;   /* as the nesting limit counts an expression */
    bool is_constant;
    uint32_t start, end; /* bytes of its source */
    union {
        uint32_t kinds; /* the kinds of value that it may give */
        uint16_t held;  /* then, for an argument that waits to be staged, its register */
    };
    GesSymbol *name; /* also a text's content and a number's spelling */
    struct GesNode *next;
    /* The compiler fills this in, as it does `is_constant` and the union above. */
    union {
        const struct GesConstant *constant;
        struct GesVariable *variable;
        struct GesDefinition *definition;
        const struct GesConstructor *constructor;
    };
    struct GesNode *child[]; /* the first node of each slot */
} GesNode;

/* ---- What nodes.def and variants.def say ---- */

typedef enum GesNodeClass {
    CLASS_DECLARATION = 1 << 0,
    CLASS_FIELD = 1 << 1,
    CLASS_PARAMETER = 1 << 2,
    CLASS_FILTER = 1 << 3,
    CLASS_TYPE = 1 << 4,
    CLASS_LABEL = 1 << 5,
    CLASS_BINDING = 1 << 6,
    CLASS_COUNT = 1 << 7,
    CLASS_LAMBDA = 1 << 8,
    CLASS_PATTERN = 1 << 9,
    CLASS_STATEMENT = 1 << 10,
    CLASS_LET = 1 << 11,
    CLASS_ASSEMBLY = 1 << 12,
    CLASS_LINE = 1 << 13,
    CLASS_VALUE = 1 << 14
} GesNodeClass;

typedef enum GesSpelling {
    SPELLING_NONE,
    SPELLING_LOWER,
    SPELLING_UPPER,
    SPELLING_VARIABLE,
    SPELLING_LABEL,
    SPELLING_MODULE,
    SPELLING_ENDPOINT,
    SPELLING_EXTENSION,
    SPELLING_NUMBER,
    SPELLING_COUNT,
    SPELLING_TEXT
} GesSpelling;

typedef enum GesVariantGroup {
    GROUP_NONE,
    GROUP_PASSING,
    GROUP_FILTER,
    GROUP_ACTION,
    GROUP_STORAGE,
    GROUP_KEYWORD,
    GROUP_UNARY,
    GROUP_BINARY,
    GROUP_INTRINSIC,
    GROUP_SERIES,
    GROUP_COMBINATION,
    GROUP_SELECTOR,
    GROUP_LOOP,
    GROUP_QUERY,
    GROUP_SLICE,
    GROUP_CHOICE,
    GROUP_PATTERN
} GesVariantGroup;

typedef enum GesSlotArity {
    ARITY_NONE,
    ARITY_ONE,
    ARITY_MAYBE,
    ARITY_MANY,
    ARITY_SOME,
    ARITY_PAIRED
} GesSlotArity;

typedef struct GesSlot {
    char name[13];
    uint8_t arity; /* a GesSlotArity */
    uint16_t classes;
} GesSlot;

typedef struct GesNodeInfo {
    char name[15];
    uint8_t slot_count;
    uint16_t classes;
    uint8_t spelling; /* a GesSpelling */
    uint8_t group;    /* a GesVariantGroup */
    GesSlot slots[GES_MAX_SLOTS];
} GesNodeInfo;

typedef struct GesVariantInfo {
    char name[18];
    uint8_t group; /* a GesVariantGroup */
    uint8_t term;  /* a GesTerm */
} GesVariantInfo;

const GesNodeInfo *ges_node_info(GesNodeKind kind);
const GesVariantInfo *ges_variant_info(GesVariant variant);
/* The variant of `group` that a word selects, or VARIANT_NONE. */
GesVariant ges_variant_of(GesVariantGroup group, GesTerm term);

/* ---- Nodes ---- */

/* A node with empty slots, or NULL. */
GesNode *ges_new_node(GesArena *arena, GesNodeKind kind);

/* A list that is being built. All zero is empty. */
typedef struct GesNodes {
    GesNode *first, *last;
} GesNodes;

static inline void ges_append_node(GesNodes *list, GesNode *node)
{
    *(list->last ? &list->last->next : &list->first) = node;
    list->last = node;
}

size_t ges_count_nodes(const GesNode *first);

/* Sets the depth of a node from those of its children, and says whether that is within the limit.
 */
bool ges_measure_node(GesNode *node);

/* Whether a node is one literal, with a minus sign at most if that is a number. */
bool ges_is_scalar_literal(const GesNode *node);

#endif
