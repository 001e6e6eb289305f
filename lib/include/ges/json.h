/* Messages, values and host manifests as JSON, in libges-json. ges-message(5) and
 * ges-manifest(5) describe the forms.
 *
 * Nothing here needs a host, runs a script constructor or spends a host's budget.
 * A failure is reported once, in the decode phase, with one of these codes:
 *
 *   message.invalidJson         the text is not JSON, or repeats a property
 *   message.invalidValue        it is JSON, but no message or value
 *   message.unsupportedVersion  the envelope's version is not 1
 *   message.resourceLimit       one of the limits below was passed
 *   manifest.invalid            the manifest is wrong at the path that the message names
 *
 * A getter of an external value that fails is reported with its own diagnostic.
 */
#ifndef GES_JSON_H
#define GES_JSON_H

#include <ges/host.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Messages and values ---- */

/* Exactly each limit is allowed, in reading and in writing. */
enum {
    GES_JSON_MAX_DEPTH = 64,       /* the root is at level zero */
    GES_JSON_MAX_VALUES = 65536,   /* values and messages; one that is held twice counts twice */
    GES_JSON_MAX_LENGTH = 4194304, /* UTF-16 code units of JSON */
    GES_JSON_MAX_BYTES = 3 * GES_JSON_MAX_LENGTH /* the most that those can take in UTF-8 */
};

typedef enum GesJsonForm {
    /* Product JSON V1, which every GES implementation reads:
     * {"message":{"args":[{"name":"hp","value":{...}}],"name":"Hit","tags":[]},"version":1} */
    GES_JSON_WIRE,
    /* The form for people and jq: {"name":"Hit","args":{"hp":7},"tags":[]} */
    GES_JSON_PLAIN
} GesJsonForm;

/* Reads one document, with or without a byte order mark. The result is yours to
 * release; after a failure it is nothing. Asked for the plain form, the message
 * reader takes the wire form too, since no plain message can be mistaken for it. */
GesStatus ges_json_read_message(const GesAllocator *allocator, GesJsonForm form, const char *text,
                                size_t size, const GesReporter *reporter, GesValue *message);
GesStatus ges_json_read_value(const GesAllocator *allocator, GesJsonForm form, const char *text,
                              size_t size, const GesReporter *reporter, GesValue *value);

/* Writes one compact document with no line end, in one call to `output`, or else
 * writes nothing. An external value is written as a record of its fields.
 * GES_FAILED with no report means that the output refused. */
GesStatus ges_json_write_message(const GesAllocator *allocator, GesJsonForm form, GesValue message,
                                 const GesReporter *reporter, const GesOutput *output);
GesStatus ges_json_write_value(const GesAllocator *allocator, GesJsonForm form, GesValue value,
                               const GesReporter *reporter, const GesOutput *output);

/* ---- Host manifests: what a game provides, for tools that run without the game ---- */

typedef struct GesManifest GesManifest;

/* `name` is the file's name for diagnostics, and may be NULL. */
GesStatus ges_manifest_read(const GesAllocator *allocator, const char *name, const char *text,
                            size_t size, const GesReporter *reporter, GesManifest **manifest);
/* A manifest must outlive the hosts that it was installed on. NULL may be released. */
void ges_manifest_release(GesManifest *manifest);

/* Its external types, as GesCompileOptions takes them. */
const GesExternalType *const *ges_manifest_types(const GesManifest *manifest, size_t *count);

/* The messages that the game sends and those that it handles, from index 0 until
 * NULL: "Hit(target,amount)" for one signature, or "Hit" for any of that name. */
const char *ges_manifest_sends_at(const GesManifest *manifest, size_t index);
const char *ges_manifest_handles_at(const GesManifest *manifest, size_t index);

/* Sets the limits that the manifest names, and leaves the others. */
void ges_manifest_apply_limits(const GesManifest *manifest, GesHostOptions *options);

/* Hears of each call to a stand-in. `signature` is "combat.damage(base,bonus)" for
 * an extension and "Aim(x,y)" for a constructor. */
typedef struct GesStandInTracer {
    void (*called)(void *user, const char *signature, const GesValue *arguments, size_t count,
                   GesValue result);
    void *user;
} GesStandInTracer;

/* Defines a stand-in for each extension and external type that `host` lacks. An
 * extension returns the results that the manifest lists, and a constructor makes an object
 * that holds its arguments. The manifest counts the calls, so it serves one host
 * at a time, and installing it starts its lists afresh. `tracer` is copied, and
 * may be NULL. */
GesStatus ges_manifest_install(GesManifest *manifest, GesHost *host,
                               const GesStandInTracer *tracer);

/* Writes the manifest of a host: its limits, extensions, external types and
 * subscriptions. A host cannot know which messages the game sends, or which
 * published ones its sink takes, so those are listed here: NULL, or ended by
 * NULL. GES_FAILED means that the output refused. */
GesStatus ges_manifest_write(const GesHost *host, const char *const *sends,
                             const char *const *sink_takes, const GesOutput *output);

#ifdef __cplusplus
}
#endif

#endif
