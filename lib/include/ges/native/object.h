/* How values are laid out in memory. Only the library and generated C may rely on it.
 *
 *   byte     0                1                  2 to 7    8 to 15
 *   number   kind             unit               zero      the integer or double
 *   object   kind | COUNTED   unit, if spatial   zero      a pointer
 *   short    text or tag      size               up to 13 bytes, then zeros
 *
 * Each value has one form only: a text that fits is always short, and a number
 * that is integral is always an Integer. So equal words mean equal values, and
 * for values that are not counted the reverse holds too.
 */
#ifndef GES_NATIVE_OBJECT_H
#define GES_NATIVE_OBJECT_H

#include <ges/external.h>
#include <string.h>

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "Short texts are laid out for a little-endian machine."
#endif

#define GES_INLINE static inline __attribute__((always_inline, unused))
#define GES_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define GES_UNLIKELY(condition) __builtin_expect(!!(condition), 0)

enum { GES_KIND_MASK = 0x1F, GES_COUNTED = 0x80, GES_SHORT_TEXT = 13 };

/* Kinds that never reach a script or the embedder. */
enum {
    GES_ITERATOR = GES_ERROR + 1,
    GES_LIST_BUILDER,
    GES_MAP_BUILDER,
    GES_DISTINCT_BUILDER,
    GES_GROUP_BUILDER,
    GES_ORDER_BUILDER,
    GES_PART, /* a shape, a hash index or some other part of a larger thing */
    GES_LIST_CURSOR,
    GES_MAP_CURSOR,
    GES_INTEGER_CURSOR
};

/* Which struct an object is, and so where the values that it holds are. */
typedef enum GesLayoutKind {
    GES_LAYOUT_LEAF,
    GES_LAYOUT_LIST,
    GES_LAYOUT_MAP,
    GES_LAYOUT_SHAPE,
    GES_LAYOUT_ITERATOR,
    GES_LAYOUT_EXTERNAL
} GesLayoutKind;

/* A local object belongs to one host and counts its references here. A shared
 * object is frozen, keeps zero here and has an atomic count in front of it. */
typedef struct GesObject {
    uint32_t count;
    uint8_t layout;
    bool flat; /* it is pooled, and known to hold nothing counted but a shape */
    uint16_t size_class;
} GesObject;

typedef struct GesText {
    GesObject object;
    uint32_t size, scalars;
    char bytes[]; /* terminated */
} GesText;

typedef struct GesSpatial {
    GesObject object;
    double component[3];
} GesSpatial;

typedef union GesBound {
    int64_t integer;
    double number;
} GesBound;

typedef struct GesRange {
    GesObject object;
    bool exact; /* the bounds and the step are integers */
    int64_t length;
    GesBound from, to, step;
} GesRange;

/* A list, and whatever else is a row of values:
 *   dice        the rolls from highest to lowest, with their sum just past the end
 *   signature   name, identity, labels...
 *   message     signature, tags, arguments... */
typedef struct GesList {
    GesObject object;
    uint32_t length, capacity;
    GesValue items[];
} GesList;

enum { GES_SIGNATURE_NAME, GES_SIGNATURE_ID, GES_SIGNATURE_LABELS };
enum { GES_MESSAGE_SIGNATURE, GES_MESSAGE_TAGS, GES_MESSAGE_ARGUMENTS };

/* The keys of a map, which maps with the same keys share. A large shape has a
 * hash index after its keys. A map that is being built or grown keeps its keys
 * in order of arrival, and is sorted only when something asks for the order;
 * until then its shape is its own. */
typedef struct GesShape {
    GesObject object;
    uint32_t length, capacity;
    uint32_t index_size; /* a power of two, or zero for no index */
    bool sorted;
    uint8_t marks[8]; /* without an index, ges_mark_of() each key, and then zeros */
    GesValue keys[];  /* texts */
} GesShape;

/* A map or a record. A record has the name of its type after its values. */
typedef struct GesMap {
    GesObject object;
    GesShape *shape;
    GesValue values[];
} GesMap;

typedef enum GesIteration {
    GES_OVER_ITEMS,    /* `cursor` points at the next value */
    GES_OVER_INTEGERS, /* `cursor` is the next value */
    GES_OVER_FLOATS,
    GES_OVER_TEXT,
    GES_OVER_ENTRIES,
    GES_OVER_LOCKSTEP,
    GES_OVER_CARTESIAN,
    GES_OVER_INTERSECTION,
    GES_OVER_DIFFERENCE
} GesIteration;

typedef struct GesIterator {
    GesObject object;
    uint32_t part_count;
    uint32_t iteration; /* a GesIteration */
    int64_t remaining;
    uint64_t cursor, step;
    GesValue parts[]; /* what it iterates over */
} GesIterator;

typedef struct GesExternal {
    GesObject object;
    const GesExternalType *type;
    void *instance;
    GesValue type_name;
} GesExternal;

#define GES_NOTHING_VALUE ((GesValue){0, 0})

GES_INLINE unsigned ges_kind_of(GesValue value)
{
    return (unsigned)value.tag & GES_KIND_MASK;
}

/* Only for a number, a vector or a point. */
GES_INLINE GesUnit ges_unit_of(GesValue value)
{
    return (GesUnit)(uint8_t)(value.tag >> 8);
}

GES_INLINE bool ges_is_counted(GesValue value)
{
    return (value.tag & GES_COUNTED) != 0;
}

GES_INLINE bool ges_is_nothing(GesValue value)
{
    return value.tag == GES_NOTHING;
}

/* Each of these is true for two kinds that are numbered side by side. */
GES_INLINE bool ges_is_number(GesValue value)
{
    return (uint8_t)(value.tag - GES_INTEGER) < 2;
}

GES_INLINE bool ges_is_textual(GesValue value)
{
    return ges_kind_of(value) - GES_TEXT < 2;
}

GES_INLINE bool ges_is_spatial(GesValue value)
{
    return (uint8_t)(value.tag - (GES_VECTOR | GES_COUNTED)) < 2;
}

GES_INLINE bool ges_is_list_or_dice(GesValue value)
{
    return value.tag - (GES_DICE | GES_COUNTED) < 2;
}

GES_INLINE bool ges_is_map_or_record(GesValue value)
{
    return value.tag - (GES_MAP | GES_COUNTED) < 2;
}

GES_INLINE bool ges_identical(GesValue left, GesValue right)
{
    return left.tag == right.tag && left.bits == right.bits;
}

/* How many of a word's bytes continue a scalar of UTF-8. */
GES_INLINE size_t ges_continuation_bytes(uint64_t word)
{
    const uint64_t ones = UINT64_C(0x0101010101010101);
    return (size_t)((word >> 7 & ~word >> 6 & ones) * ones >> 56);
}

/* The hash of a value that is not counted. Its high bits are the good ones. */
GES_INLINE uint64_t ges_hash_words(GesValue value)
{
    return value.tag * UINT64_C(0xD1342543DE82EF95) + value.bits * UINT64_C(0x9E3779B97F4A7C15);
}

/* A byte that is never zero, and that tells most short texts apart. */
GES_INLINE uint8_t ges_mark_of(GesValue key)
{
    return ges_is_counted(key)
               ? 1
               : (uint8_t)((key.tag + key.bits) * UINT64_C(0x9E3779B97F4A7C15) >> 56 | 0x80);
}

/* `size` is a power of two above one. */
GES_INLINE size_t ges_first_probe(uint64_t hash, size_t size)
{
    return (size_t)(hash >> (64 - __builtin_ctzll(size)));
}

/* Each entry is a position plus one, or zero. */
GES_INLINE uint32_t *ges_index_of(const GesShape *shape)
{
    return (uint32_t *)(uintptr_t)&shape->keys[shape->capacity];
}

GES_INLINE void *ges_pointer_of(GesValue value)
{
    return (void *)(uintptr_t)value.bits;
}

GES_INLINE GesObject *ges_object_of(GesValue value)
{
    return ges_pointer_of(value);
}

GES_INLINE GesList *ges_list_of(GesValue value)
{
    return ges_pointer_of(value);
}

GES_INLINE GesMap *ges_map_of(GesValue value)
{
    return ges_pointer_of(value);
}

GES_INLINE const GesRange *ges_range_of(GesValue value)
{
    return ges_pointer_of(value);
}

GES_INLINE const double *ges_components_of(GesValue value)
{
    return ((const GesSpatial *)ges_pointer_of(value))->component;
}

GES_INLINE int64_t ges_integer_of(GesValue value)
{
    return (int64_t)value.bits;
}

/* Only for a Float or a Percentage. */
GES_INLINE double ges_float_of(GesValue value)
{
    double number = 0;
    memcpy(&number, &value.bits, sizeof number);
    return number;
}

/* For those, and for an Integer. */
GES_INLINE double ges_double_of(GesValue value)
{
    return ges_kind_of(value) == GES_INTEGER ? (double)ges_integer_of(value) : ges_float_of(value);
}

GES_INLINE uint64_t ges_bits_of(double number)
{
    uint64_t bits = 0;
    memcpy(&bits, &number, sizeof bits);
    return bits;
}

GES_INLINE uint64_t ges_tag_with_unit(unsigned kind, GesUnit unit)
{
    return kind | (uint64_t)unit << 8;
}

GES_INLINE GesValue ges_make_boolean(bool truth)
{
    return (GesValue){GES_BOOLEAN, truth};
}

GES_INLINE GesValue ges_make_integer(int64_t number)
{
    return (GesValue){GES_INTEGER, (uint64_t)number};
}

/* A double without its fraction, or INT64_MIN if that does not fit. */
GES_INLINE int64_t ges_whole_of(double number)
{
#ifdef __x86_64__
    typedef double Pair __attribute__((vector_size(16)));
    return __builtin_ia32_cvttsd2si64((Pair){number, number});
#else
    return __builtin_fabs(number) < 0x1p63 ? (int64_t)number : INT64_MIN;
#endif
}

/* Gives a double its one form: an Integer, a Float, or nothing for NaN. `tag` is the Float's. */
GES_INLINE GesValue ges_number_with_tag(double number, uint64_t tag)
{
    const int64_t whole = ges_whole_of(number);
    if (GES_LIKELY(__builtin_islessgreater((double)whole, number)))
        return (GesValue){tag, ges_bits_of(number)};
    return GES_UNLIKELY(__builtin_isnan(number))
               ? GES_NOTHING_VALUE
               : (GesValue){tag ^ (GES_FLOAT ^ GES_INTEGER), (uint64_t)whole};
}

GES_INLINE GesValue ges_make_number(double number, GesUnit unit)
{
    return ges_number_with_tag(number, ges_tag_with_unit(GES_FLOAT, unit));
}

/* Nothing if `object` is NULL, which is how a failed allocation travels. */
GES_INLINE GesValue ges_wrap(unsigned kind, const void *object)
{
    return object ? (GesValue){kind | GES_COUNTED, (uintptr_t)object} : GES_NOTHING_VALUE;
}

/* The same contents as another kind: a tag as a text, or a builder as its list. */
GES_INLINE GesValue ges_rekind(GesValue value, unsigned kind)
{
    return ges_is_nothing(value)
               ? value
               : (GesValue){(value.tag & ~(uint64_t)GES_KIND_MASK) | kind, value.bits};
}

#endif
