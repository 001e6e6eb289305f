/* Who is subscribed to what, and which of them a message goes to. */
#include "host/host.h"
#include "support/memory.h"
#include "value/equality.h"
#include "value/map.h"
#include "value/message.h"
#include "vm/kinds.h"

#define UNDELIVERABLE "undeliverable"

static GesValue field_of(GesValue recipient, size_t field)
{
    return ges_list_of(recipient)->items[field];
}

GesValue ges_shown_signature(GesContext *context, GesValue signature, bool by_name)
{
    GesValue shown = ges_retain(by_name ? ges_name(signature) : ges_signature_id(signature));
    if (by_name && !ges_is_nothing(shown))
        ges_text_append(context, &shown, "(*)", 3);
    return shown;
}

GesValue ges_make_recipient(GesHost *host, const GesRecipient *recipient, GesValue name,
                            GesValue id, GesValue matching, GesValue without)
{
    GesContext *context = ges_context_of(host);
    const GesValue fields[] = {name, id, matching, without,
                               recipient->instance ? recipient->instance->token
                                                   : GES_NOTHING_VALUE};
    const GesValue made = context->stop ? GES_NOTHING_VALUE
                                        : ges_copy_items(context, fields, GES_RECIPIENT_FIELDS,
                                                         sizeof *recipient / sizeof(GesValue) + 1);
    if (!ges_is_nothing(made))
        *ges_recipient_of(made) = *recipient;
    ges_drop(context, matching);
    ges_drop(context, without);
    return made;
}

/* After everyone of its priority or higher. */
static void insert_recipient(GesHost *host, GesValue recipient)
{
    GesContext *context = ges_context_of(host);
    if (ges_is_nothing(host->subscribers))
        host->subscribers = ges_make_map(context, 4);
    GesValue *place =
        ges_map_place(context, &host->subscribers, field_of(recipient, GES_RECIPIENT_NAME));
    if (place && ges_is_nothing(*place))
        *place = ges_make_list(context, 1);
    if (!place || !ges_list_push(context, place, ges_retain(recipient)))
        return;
    GesList *list = ges_list_of(*place);
    size_t at = list->length - 1;
    for (; at > 0 &&
           ges_recipient_of(list->items[at - 1])->priority < ges_recipient_of(recipient)->priority;
         at--)
        list->items[at] = list->items[at - 1];
    list->items[at] = recipient;
}

/* The map and its lists are the host's alone, so this needs no memory. */
static void remove_recipients(GesHost *host, GesValue recipients, GesId id)
{
    GesContext *context = ges_context_of(host);
    for (size_t i = 0; i < (size_t)ges_length(recipients) && !ges_is_nothing(host->subscribers);
         i++) {
        const GesValue name = field_of(ges_item(recipients, i), GES_RECIPIENT_NAME);
        const GesValue *found = ges_map_find(NULL, host->subscribers, name);
        GesList *list = found ? ges_list_of(*found) : NULL;
        uint32_t kept = 0;
        for (uint32_t at = 0; list && at < list->length; at++) {
            if (ges_recipient_of(list->items[at])->id == id)
                ges_drop(context, list->items[at]);
            else
                list->items[kept++] = list->items[at];
        }
        if (list)
            list->length = kept;
        if (!kept)
            ges_map_remove(context, &host->subscribers, name);
    }
    host->generation++;
}

GesRegistration *ges_register(GesHost *host, GesValue recipients)
{
    GesContext *context = ges_context_of(host);
    GesRegistration *rows =
        ges_grow(ges_allocator_of(host), host->registrations, &host->registration_capacity,
                 host->registration_count + 1, sizeof *rows);
    if (rows)
        host->registrations = rows;
    else
        ges_stop_out_of_memory(context);
    const GesId id = host->last_id + 1;
    const bool whole = !context->stop;
    for (size_t i = 0; i < (size_t)ges_length(recipients) && !context->stop; i++) {
        ges_recipient_of(ges_item(recipients, i))->id = id;
        insert_recipient(host, ges_item(recipients, i));
    }
    if (!rows || context->stop) {
        remove_recipients(host, whole ? recipients : GES_NOTHING_VALUE, id);
        ges_drop(context, recipients);
        return NULL;
    }
    host->generation++;
    host->last_id = id;
    rows[host->registration_count] =
        (GesRegistration){.id = id, .attached = true, .recipients = recipients};
    return &rows[host->registration_count++];
}

GesRegistration *ges_registration(const GesHost *host, GesId id)
{
    GesRegistration *rows = host->registrations;
    for (size_t count = host->registration_count; count > 1; count -= count / 2)
        if (rows[count / 2].id <= id)
            rows += count / 2;
    return host->registration_count && rows->id == id ? rows : NULL;
}

/* A program's row stays, because its start result can still be asked for. */
void ges_unregister(GesHost *host, GesRegistration *registration)
{
    const GesAside aside = ges_step_aside(host);
    remove_recipients(host, registration->recipients, registration->id);
    ges_store(ges_context_of(host), &registration->recipients, GES_NOTHING_VALUE);
    registration->attached = false;
    host->has_detached |= registration->program;
    if (!registration->program) {
        const GesRegistration *end = &host->registrations[--host->registration_count];
        memmove(registration, registration + 1,
                (size_t)(end - registration) * sizeof *registration);
    }
    ges_step_back(host, aside, GES_OK);
}

/* Nothing for none, or an error value. */
static GesValue tags_from(GesContext *context, const char *const *names)
{
    GesValue tags = ges_make_list(context, 1);
    for (; names && *names; names++)
        ges_list_push(context, &tags, ges_make_text(context, *names, strlen(*names)));
    ges_store(context, &tags, ges_make_tags(context, &tags, 1));
    return tags;
}

GesStatus ges_host_subscribe(GesHost *host, const GesSubscription *subscription, GesId *id)
{
    if (!subscription || !subscription->message || !subscription->handle)
        return GES_INVALID_ARGUMENT;
    GesContext *context = ges_context_of(host);
    const GesAside aside = ges_step_aside(host);
    const GesValue signature =
        strcmp(subscription->message, UNDELIVERABLE) == 0
            ? ges_make_signature(context, GES_SHORT_LITERAL(UNDELIVERABLE), NULL, 0)
            : ges_read_signature(context, subscription->message, false);
    const GesValue matching = tags_from(context, subscription->matching);
    const GesValue without = tags_from(context, subscription->without);
    const GesRecipient native = {.priority = subscription->priority,
                                 .handle = subscription->handle,
                                 .user = subscription->user,
                                 .by_name = !strchr(subscription->message, '(')};
    const GesValue shown = ges_shown_signature(context, signature, native.by_name);
    const bool valid =
        !ges_is_nothing(shown) && !ges_value_error(matching) && !ges_value_error(without);
    const GesValue recipient =
        ges_make_recipient(host, &native, ges_name(signature), shown, matching, without);
    const GesRegistration *registration =
        valid ? ges_register(host, ges_op_list(context, &recipient, 1)) : NULL;
    if (registration && id)
        *id = registration->id;
    ges_drop(context, recipient);
    ges_drop(context, shown);
    ges_drop(context, signature);
    return ges_step_back(host, aside, valid ? GES_OK : GES_INVALID_ARGUMENT);
}

bool ges_host_is_attached(const GesHost *host, GesId id)
{
    const GesRegistration *registration = ges_registration(host, id);
    return registration && registration->attached;
}

bool ges_host_remove(GesHost *host, GesId id)
{
    if (!ges_host_is_attached(host, id))
        return false;
    ges_unregister(host, ges_registration(host, id));
    if (!host->pumping)
        ges_sweep_instances(host);
    return true;
}

const char *ges_host_subscription_at(const GesHost *host, size_t index)
{
    for (size_t i = 0; i < host->registration_count; i++) {
        if (!host->registrations[i].program && index-- == 0) {
            const GesValue recipient = ges_item(host->registrations[i].recipients, 0);
            const size_t field =
                ges_recipient_of(recipient)->by_name ? GES_RECIPIENT_NAME : GES_RECIPIENT_SIGNATURE;
            return ges_text(&ges_list_of(recipient)->items[field], NULL);
        }
    }
    return NULL;
}

/* How many of the filter's tags the message has. */
static size_t count_tags(GesContext *context, GesValue filter, GesValue tags)
{
    size_t count = 0;
    for (size_t i = 0; i < (size_t)ges_length(filter) && !ges_is_nothing(tags) && !context->stop;
         i++)
        count += ges_op_contains(context, ges_item(filter, i), tags).bits;
    return count;
}

static GesValue matching_recipients(GesHost *host, GesValue name, GesValue message)
{
    GesContext *context = ges_context_of(host);
    const GesValue *found =
        ges_is_nothing(host->subscribers) ? NULL : ges_map_find(context, host->subscribers, name);
    const GesValue tags = ges_message_tags(message);
    GesValue route = GES_NOTHING_VALUE;
    const size_t cost = 8 + ges_text_size(ges_signature_id(message)) / 32;
    for (size_t i = 0; found && i < (size_t)ges_length(*found) && ges_spend(context, cost); i++) {
        const GesValue recipient = ges_item(*found, i);
        const GesValue matching = field_of(recipient, GES_RECIPIENT_MATCHING);
        if ((ges_recipient_of(recipient)->by_name ||
             ges_same_text(field_of(recipient, GES_RECIPIENT_SIGNATURE),
                           ges_signature_id(message))) &&
            count_tags(context, matching, tags) == (size_t)ges_length(matching) &&
            count_tags(context, field_of(recipient, GES_RECIPIENT_WITHOUT), tags) == 0) {
            if (ges_is_nothing(route))
                route = ges_make_list(context, 1);
            ges_list_push(context, &route, ges_retain(recipient));
        }
    }
    return route;
}

/* Messages that come with no cache of their own share a few, by signature and tags. */
static GesRouteCache *shared_cache(GesHost *host, GesValue message)
{
    GesContext *context = ges_context_of(host);
    const GesValue signature = ges_list_of(message)->items[GES_MESSAGE_SIGNATURE];
    const GesValue id = ges_list_of(signature)->items[GES_SIGNATURE_ID];
    const GesValue tags = ges_list_of(message)->items[GES_MESSAGE_TAGS];
    ges_spend(context, ges_text_size(id) / 8);
    const uint64_t hash =
        ges_text_hash(id) + (ges_is_nothing(tags) ? 0 : ges_value_hash(context, tags));
    GesKnownRoute *known = &host->routes[ges_first_probe(hash, GES_KNOWN_ROUTES)];
    if (!ges_same_text(known->signature, id) || !ges_same(context, known->tags, tags)) {
        ges_store(context, &known->signature, ges_retain(id));
        ges_store(context, &known->tags, ges_retain(tags));
        known->cache.generation = 0;
    }
    return &known->cache;
}

GesValue ges_find_route(GesHost *host, GesValue message, GesRouteCache *cache)
{
    GesContext *context = ges_context_of(host);
    if (!cache)
        cache = shared_cache(host, message);
    if (cache->generation != host->generation) {
        GesValue route = matching_recipients(host, ges_name(message), message);
        if (ges_is_nothing(route))
            route = matching_recipients(host, GES_SHORT_LITERAL(UNDELIVERABLE), message);
        ges_store(context, &cache->route, route);
        cache->generation = context->stop ? 0 : host->generation;
    }
    return cache->route;
}

static void forget(GesContext *context, GesRouteCache *cache)
{
    ges_store(context, &cache->route, GES_NOTHING_VALUE);
    cache->generation = 0;
}

void ges_forget_routes(GesHost *host)
{
    GesContext *context = ges_context_of(host);
    for (size_t i = 0; i < GES_KNOWN_ROUTES; i++) {
        ges_store(context, &host->routes[i].signature, GES_NOTHING_VALUE);
        ges_store(context, &host->routes[i].tags, GES_NOTHING_VALUE);
        forget(context, &host->routes[i].cache);
    }
    for (size_t i = 0; i < GES_INLETS; i++) {
        ges_store(context, &host->inlets[i].given, GES_NOTHING_VALUE);
        ges_store(context, &host->inlets[i].own, GES_NOTHING_VALUE);
        forget(context, &host->inlets[i].cache);
    }
    for (const GesInstance *instance = host->instances; instance; instance = instance->next)
        for (uint32_t at = 0; at < instance->code.flow.node_count; at++)
            if (instance->code.steps[at].full == GES_STEP_send)
                forget(context, &instance->code.steps[at].site->cache);
}

void ges_sweep_instances(GesHost *host)
{
    if (host->has_detached)
        ges_forget_routes(host);
    host->has_detached = false;
    host->has_lingering = false;
    for (GesInstance **link = &host->instances; *link;) {
        GesInstance *instance = *link;
        const bool detached = !ges_host_is_attached(host, instance->id);
        if (detached && ges_object_of(instance->token)->count == 1) {
            *link = instance->next;
            ges_drop(ges_context_of(host), instance->token);
            ges_code_drop(&host->machine, &instance->code);
        } else {
            host->has_lingering |= detached;
            link = &instance->next;
        }
    }
}
