/* What a host manifest holds once it has been read. */
#ifndef GES_JSON_MANIFEST_H
#define GES_JSON_MANIFEST_H

#include <ges/json.h>

#include "support/arena.h"
#include "support/buffer.h"
#include "json/value_reader.h"

#define GES_MANIFEST_FORMAT "ges-host"
enum {
    GES_MANIFEST_VERSION = 1,
    GES_MANIFEST_MAX_ITEMS = 4096, /* of extensions, types, sends and handles, each */
    GES_MANIFEST_MAX_FIELDS = 256  /* of one type's fields, and of its constructors */
};

typedef struct GesExtensionStandIn {
    GesManifest *manifest;
    const char *signature;
    GesValue results; /* a list; calls past its end get its last item */
    size_t calls;
} GesExtensionStandIn;

typedef struct GesTypeStandIn {
    GesExternalType type;
    GesManifest *manifest;
    GesValue results; /* a map: the fields that a constructor is not given */
} GesTypeStandIn;

typedef struct GesConstructorStandIn {
    const GesTypeStandIn *type;
    const GesConstructor *constructor;
    const char *signature;
} GesConstructorStandIn;

typedef struct GesSignatures {
    const char **items;
    size_t count;
} GesSignatures;

struct GesManifest {
    GesArena arena;
    GesValueReader values; /* its parts are the results that the stand-ins borrow */
    GesExtensionStandIn *extensions;
    const GesExternalType **types;
    size_t extension_count, type_count;
    GesSignatures sends, handles;
    int64_t limits[GES_LIMIT_COUNT];
    bool has_limit[GES_LIMIT_COUNT];
    GesStandInTracer tracer;
};

/* Reads the "types" array. */
void ges_manifest_read_types(GesManifest *manifest, GesJsonNode node);
/* Reads a plain value that lasts as long as the manifest. */
GesValue ges_manifest_read_results(GesManifest *manifest, GesJsonNode node);
/* The size of an array that may be absent. More than `most` items is a failure. */
size_t ges_manifest_items(GesJsonNode node, size_t most);
/* Moves the text into the manifest. NULL if memory ran out. */
const char *ges_manifest_take_text(GesManifest *manifest, GesBuffer *text);

/* Whether reading has gone well so far. */
static inline bool ges_manifest_is_sound(const GesManifest *manifest)
{
    return ges_reading(&manifest->values) && !manifest->arena.failed;
}

/* A declared type as the manifest spells it, such as "Quantity(m)". It may use `room`. */
enum { GES_DECLARED_TYPE_SIZE = 24 };
const char *ges_spell_declared_type(GesDeclaredType type, char room[GES_DECLARED_TYPE_SIZE]);

/* The callbacks of a stand-in type. A constructor's user data is its GesConstructorStandIn. */
GesFunction ges_stand_in_construct;
void ges_stand_in_get(GesCall *call, void *object, size_t field);
void ges_stand_in_release(void *object);

#endif
