/* Signatures, messages and their tags. */
#include "value/message.h"

#include <ges/native/operations.h>

#include "support/names.h"
#include "value/context.h"
#include "value/equality.h"
#include "value/lifetime.h"

GesValue ges_make_signature(GesContext *context, GesValue name, const GesValue *labels,
                            size_t count)
{
    const GesValue signature = ges_make_list(context, GES_SIGNATURE_LABELS + (uint64_t)count);
    if (ges_is_nothing(signature))
        return signature;
    GesValue id = ges_retain(name);
    ges_text_append(context, &id, "(", 1);
    for (size_t i = 0; i < count; i++) {
        ges_text_append(context, &id, ",", i > 0);
        ges_text_append_text(context, &id, labels[i]);
    }
    ges_text_append(context, &id, ")", 1);
    ges_list_put(signature, ges_retain(name));
    ges_list_put(signature, id);
    for (size_t i = 0; i < count; i++)
        ges_list_put(signature, ges_retain(labels[i]));
    return ges_rekind(signature, GES_HANDLER);
}

static GesBytes trimmed(const char *bytes, size_t size)
{
    /* NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): bytes within a value */
    for (; size && (*bytes == ' ' || *bytes == '\t'); size--)
        bytes++;
    while (size && (bytes[size - 1] == ' ' || bytes[size - 1] == '\t'))
        size--;
    return (GesBytes){bytes, size};
}

static bool is_name(GesBytes name, bool extension)
{
    const char *dot = extension ? memchr(name.bytes, '.', name.size) : NULL;
    if (!dot)
        return !extension && ges_is_upper_name(name.bytes, name.size);
    const size_t first = (size_t)(dot - name.bytes);
    return ges_is_lower_name(name.bytes, first) &&
           ges_is_lower_name(dot + 1, name.size - first - 1);
}

static bool add_label(GesContext *context, GesValue *labels, GesBytes label)
{
    if (label.size == 0)
        label = (GesBytes){"_", 1};
    return ges_is_label(label.bytes, label.size) &&
           ges_list_push(context, labels, ges_make_text(context, label.bytes, label.size));
}

/* Takes the list of labels. */
static GesValue finish_signature(GesContext *context, GesBytes name, GesValue labels, bool valid)
{
    GesValue signature = ges_make_error("invalidMessage");
    if (valid && !context->stop) {
        const GesValue text = ges_make_text(context, name.bytes, name.size);
        signature = ges_make_signature(context, text, ges_list_of(labels)->items,
                                       ges_list_of(labels)->length);
        ges_drop(context, text);
    }
    ges_drop(context, labels);
    return signature;
}

GesValue ges_read_signature(GesContext *context, const char *spelling, bool extension)
{
    const size_t name_size = strcspn(spelling, "(");
    const GesBytes name = trimmed(spelling, name_size);
    const GesBytes rest = trimmed(spelling + name_size, strlen(spelling + name_size));
    GesValue labels = ges_make_list(context, 4);
    bool valid = is_name(name, extension) && (rest.size == 0 || rest.bytes[rest.size - 1] == ')');
    if (valid && rest.size && trimmed(rest.bytes + 1, rest.size - 2).size) {
        const char *end = rest.bytes + rest.size - 1;
        for (const char *at = rest.bytes; valid && at < end;) {
            const char *comma = memchr(at + 1, ',', (size_t)(end - at - 1));
            const char *stop = comma ? comma : end;
            const GesBytes label = trimmed(at + 1, (size_t)(stop - at - 1));
            valid = label.size && add_label(context, &labels, label);
            at = stop;
        }
    }
    return finish_signature(context, name, labels, valid);
}

GesValue ges_new_signature(const GesAllocator *allocator, const char *spelling)
{
    GesContext context;
    ges_context_init_shared(&context, allocator);
    return ges_context_finish(&context,
                              ges_read_signature(&context, spelling ? spelling : "", false));
}

GesValue ges_new_handler(const GesAllocator *allocator, const char *name, const char *const *labels,
                         size_t count)
{
    GesContext context;
    ges_context_init_shared(&context, allocator);
    const GesBytes bare = trimmed(name ? name : "", name ? strlen(name) : 0);
    GesValue texts = ges_make_list(&context, count);
    bool valid = is_name(bare, false);
    for (size_t i = 0; valid && i < count; i++)
        valid = add_label(&context, &texts, trimmed(labels[i], labels[i] ? strlen(labels[i]) : 0));
    return ges_context_finish(&context, finish_signature(&context, bare, texts, valid));
}

bool ges_repeats_label(GesContext *context, GesValue signature)
{
    enum { FEW = 16 };
    const GesValue *labels = ges_list_of(signature)->items + GES_SIGNATURE_LABELS;
    const size_t count = ges_label_count(signature);
    GesSet seen = {0};
    bool repeats = false;
    for (size_t i = 0; i < count && !repeats; i++) {
        if (ges_identical(labels[i], GES_SHORT_LITERAL("_")))
            continue;
        const int64_t known = (int64_t)ges_set_size(&seen);
        if (count > FEW)
            repeats = ges_set_add(context, &seen, labels[i]) < known;
        for (size_t earlier = 0; count <= FEW && earlier < i; earlier++)
            repeats |= ges_same_text(labels[earlier], labels[i]);
    }
    ges_set_drop(context, &seen);
    return repeats;
}

GesValue ges_make_message(GesContext *context, GesValue signature, GesValue tags,
                          const GesValue *arguments)
{
    const size_t count = ges_label_count(signature);
    const GesValue message = ges_spend(context, count)
                                 ? ges_begin_message(context, signature, tags, count)
                                 : GES_NOTHING_VALUE;
    for (size_t i = 0; i < count && !ges_is_nothing(message); i++)
        ges_list_put(message, ges_retain(arguments[i]));
    return message;
}

/* The operands are the signature, then the arguments. */
GesValue ges_op_bind_handler(GesContext *context, const GesValue *operands, size_t count)
{
    const GesValue signature = operands[0];
    if (ges_kind_of(signature) != GES_HANDLER || ges_label_count(signature) != count - 1 ||
        ges_repeats_label(context, signature))
        return GES_NOTHING_VALUE;
    return ges_make_message(context, signature, GES_NOTHING_VALUE, operands + 1);
}

static bool add_tags(GesContext *context, GesSet *tags, const GesValue *clause, size_t count,
                     unsigned depth)
{
    if (depth > GES_MAX_VALUE_DEPTH)
        ges_stop_too_deep(context);
    bool valid = true;
    for (size_t i = 0; i < count && valid && !context->stop && ges_spend(context, 16); i++) {
        if (ges_kind_of(clause[i]) == GES_LIST) {
            valid = add_tags(context, tags, ges_list_of(clause[i])->items,
                             ges_list_of(clause[i])->length, depth + 1);
            continue;
        }
        if (ges_is_nothing(clause[i]))
            continue;
        if ((uint8_t)clause[i].tag == GES_TAG &&
            ges_is_lower_name(ges_bytes_of(&clause[i]).bytes, ges_text_size(clause[i]))) {
            ges_set_add(context, tags, clause[i]);
            continue;
        }
        const GesValue text = ges_is_textual(clause[i]) ? ges_retain(clause[i])
                                                        : ges_op_cast_text(context, clause[i]);
        GesBytes name = trimmed(ges_bytes_of(&text).bytes, ges_text_size(text));
        if (name.size && name.bytes[0] == '#')
            name = (GesBytes){name.bytes + 1, name.size - 1};
        valid = ges_spend(context, ges_text_size(text)) &&
                (!name.size || ges_is_lower_name(name.bytes, name.size));
        if (valid && name.size) {
            const GesValue tag = ges_rekind(ges_make_text(context, name.bytes, name.size), GES_TAG);
            ges_set_add(context, tags, tag);
            ges_drop(context, tag);
        }
        ges_drop(context, text);
    }
    return valid;
}

GesValue ges_make_tags(GesContext *context, const GesValue *clause, size_t count)
{
    GesSet tags = {0};
    const GesValue made = add_tags(context, &tags, clause, count, 0)
                              ? ges_take(&tags.members)
                              : ges_make_error("invalidMessage");
    ges_set_drop(context, &tags);
    return made;
}

/* The message `left` with the tags that `right` stands for, in place of its own. */
GesValue ges_op_tagged(GesContext *context, GesValue left, GesValue right)
{
    const GesValue tags = ges_make_tags(context, &right, 1);
    const GesValue message =
        ges_kind_of(left) == GES_MESSAGE && ges_kind_of(tags) != GES_ERROR
            ? ges_make_message(context, ges_message_signature(left), tags,
                               ges_list_of(left)->items + GES_MESSAGE_ARGUMENTS)
            : GES_NOTHING_VALUE;
    ges_drop(context, tags);
    return message;
}

GesValue ges_import_message(GesContext *context, GesValue signature, const GesValue *arguments,
                            size_t count, GesValue tags)
{
    if (ges_kind_of(signature) != GES_HANDLER)
        return ges_kind_of(signature) == GES_ERROR ? signature : ges_make_error("invalidMessage");
    if (count != ges_label_count(signature))
        return ges_make_error("wrongArgumentCount");
    for (size_t i = 0; i < count; i++)
        if (ges_kind_of(arguments[i]) == GES_ERROR)
            return arguments[i];
    if (count > 1 && ges_repeats_label(context, signature))
        return ges_make_error("duplicateArgumentName");
    const GesValue list = ges_is_nothing(tags) || ges_kind_of(tags) == GES_ERROR
                              ? tags
                              : ges_make_tags(context, &tags, 1);
    if (ges_kind_of(list) == GES_ERROR)
        return list;

    const GesValue message = ges_begin_message(context, GES_NOTHING_VALUE, list, count);
    if (!ges_is_nothing(message)) {
        ges_list_of(message)->items[GES_MESSAGE_SIGNATURE] = ges_import(context, signature);
        for (size_t i = 0; i < count; i++)
            ges_list_put(message, ges_import(context, arguments[i]));
    }
    ges_drop(context, list);
    return message;
}
