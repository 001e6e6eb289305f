/* What a game lends to its scripts: native callbacks, extensions and external types. */
#ifndef GES_EXTERNAL_H
#define GES_EXTERNAL_H

#include <ges/value.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct GesHost GesHost;

/* One call from the library into your code. It is valid until your code returns. */
typedef struct GesCall GesCall;

/* An extension or a constructor. Its result is nothing unless it calls ges_call_return(). */
typedef void GesFunction(GesCall *call, const GesValue *arguments, size_t count, void *user);

/* Sets the result. The last one set counts, and an error value fails the call. */
void ges_call_return(GesCall *call, GesValue value);

/* Stops the running handler with a runtime diagnostic once the callback returns.
 * `code`, `message`, `symbol`, `program_name` and `handler_name` are copied from
 * `fault`, and may each be NULL. With no code, or one that starts "runtime.",
 * the failure counts as unexpected and takes the library's code for that. */
void ges_call_fail(GesCall *call, const GesDiagnostic *fault);

/* The host that made the call: NULL for a field read by ges_new_snapshot(). */
GesHost *ges_call_host(const GesCall *call);

typedef struct GesPublishResult {
    bool local_accepted;
    bool outbound_attempted;
    bool outbound_accepted;
    bool outbound_deferred; /* the sink is called once initialization has succeeded */
} GesPublishResult;

/* A script's `emit` and `publish`. Neither dispatches before it returns. */
bool ges_call_emit(GesCall *call, GesValue message);
GesPublishResult ges_call_publish(GesCall *call, GesValue message);

/* The host's random stream. Bounds may come in either order, and integer bounds are inclusive. */
int64_t ges_call_random_integer(GesCall *call, int64_t first, int64_t second);
double ges_call_random_float(GesCall *call, double first, double second);
/* Opens a random scope, from `*seed` or else as a copy of the stream, and closes
 * it. A callback closes each scope that it opens. */
bool ges_call_random_push(GesCall *call, const int64_t *seed);
bool ges_call_random_pop(GesCall *call);

/* The declared type of a field or parameter. Values are converted to it on the way through. */
typedef struct GesDeclaredType {
    GesKind kind;          /* GES_NOTHING takes any value as it is */
    GesUnit unit;          /* for numbers, vectors and points */
    const char *type_name; /* for GES_RECORD and GES_EXTERNAL */
} GesDeclaredType;

typedef struct GesField {
    const char *name;
    GesDeclaredType type;
} GesField;

/* `:Type(label: value, ...)`. Each parameter is named after a field. The
 * function gets its arguments in this order, and returns ges_new_external(). */
typedef struct GesConstructor {
    const GesField *parameters;
    size_t parameter_count;
    GesFunction *construct;
    void *user;
} GesConstructor;

/* A type whose values are objects of the game. The compiler reads only names
 * and types. It is never copied, so it must outlive its hosts and its values. */
typedef struct GesExternalType {
    const char *name;
    const GesField *fields;
    size_t field_count;
    const GesConstructor *constructors;
    size_t constructor_count;
    /* Returns fields[field] of the object. It must not change during one handler. */
    void (*get)(GesCall *call, void *object, size_t field);
    /* Optional. Called, on any thread, when the last value that holds the object goes. */
    void (*release)(void *object);
} GesExternalType;

/* NULL if the types make a proper catalog. Otherwise "duplicateTypeName",
 * "duplicateField", "duplicateConstructor", "duplicateParameter",
 * "unknownParameter" or "invalidName". */
const char *ges_external_types_error(const GesExternalType *const *types, size_t count);

/* A value that holds `object`. If it cannot be made, the object is released at once. */
GesValue ges_new_external(const GesAllocator *allocator, const GesExternalType *type, void *object);
/* The type of an external value, and its object. NULL for any other value. */
const GesExternalType *ges_external_type(GesValue value);
void *ges_external_object(GesValue value);
/* A record of an external value's fields as they are now. If a getter fails,
 * the reporter is told and the result is the error "invalidValue". */
GesValue ges_new_snapshot(const GesAllocator *allocator, GesValue external,
                          const GesReporter *reporter);

#ifdef __cplusplus
}
#endif

#endif
