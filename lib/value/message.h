/* Signatures, messages and their tags. */
#ifndef GES_VALUE_MESSAGE_H
#define GES_VALUE_MESSAGE_H

#include <ges/native/message.h>

#include "value/list.h"

/* From a name and labels that are texts of the right form. */
GesValue ges_make_signature(GesContext *context, GesValue name, const GesValue *labels,
                            size_t count);
/* From its spelling, which may be a dotted name if `extension`. An error value if it is not one. */
GesValue ges_read_signature(GesContext *context, const char *spelling, bool extension);
/* Whether a signature names one label twice, which no message may. */
bool ges_repeats_label(GesContext *context, GesValue signature);

GES_INLINE size_t ges_label_count(GesValue signature)
{
    return ges_list_of(signature)->length - GES_SIGNATURE_LABELS;
}

/* A message with room for its arguments, which the caller puts. Nothing after a stop. */
GES_INLINE GesValue ges_begin_message(GesContext *context, GesValue signature, GesValue tags,
                                      size_t count)
{
    return ges_open_message(ges_allocate_object(context, ges_message_size(count), GES_LAYOUT_LIST),
                            signature, tags, count);
}

GesValue ges_make_message(GesContext *context, GesValue signature, GesValue tags,
                          const GesValue *arguments);
/* The same from an embedder's values. An error value if they do not make a message. */
GesValue ges_import_message(GesContext *context, GesValue signature, const GesValue *arguments,
                            size_t count, GesValue tags);

/* The tags that a `with` clause stands for: a list without repeats, or nothing
 * for none. An error value if one of them is not a tag's name. */
GesValue ges_make_tags(GesContext *context, const GesValue *clause, size_t count);

#endif
