/* --trace-nothing: warns, once for each instruction, where present operands gave `nothing`. */
#include <string.h>

#include "report.h"
#include "support/names.h"
#include "trace.h"

/* Members past this many are not searched for the one that was meant. */
enum { SEARCHED_MEMBERS = 1000 };

static void append_kind(GesBuffer *text, GesValue value)
{
    GesKind kind = ges_kind(value);
    GesValue name = ges_name(value);
    ges_buffer_append_text(text, kind == GES_RECORD || kind == GES_EXTERNAL ? ges_text(&name, NULL)
                                                                            : ges_kind_name(kind));
    if (ges_unit(value) != GES_UNIT_NONE)
        ges_buffer_printf(text, "(%s)", ges_unit_suffix(ges_unit(value)));
}

static void append_nearest_member(GesBuffer *text, const char *member, GesValue object)
{
    const GesExternalType *type = ges_external_type(object);
    bool keyed = ges_kind(object) == GES_MAP || ges_kind(object) == GES_RECORD;
    size_t count = type ? type->field_count : keyed ? (size_t)ges_length(object) : 0;
    size_t least = SIZE_MAX, start = text->size;
    for (size_t i = 0; i < count && i < SEARCHED_MEMBERS; i++) {
        GesValue key = ges_key(object, i);
        const char *name = type ? type->fields[i].name : ges_text(&key, NULL);
        size_t distance = ges_name_distance(member, strlen(member), name, strlen(name));
        if (distance < least && strcmp(member, name) != 0) {
            least = distance;
            text->size = start;
            ges_buffer_printf(text, "; did you mean '%s'?", name);
        }
    }
}

void ges_trace_nothing(void *user, const GesNothingEvent *event)
{
    GesSession *session = user;
    GesSite *site = ges_site(&session->sites, event->program, event->address);
    if (site && site->gave_nothing)
        return;
    if (site)
        site->gave_nothing = true;

    GesBuffer text = {0};
    ges_buffer_printf(&text, "in %s, %s", event->handler_name, event->operation);
    if (event->member)
        ges_buffer_printf(&text, " of '%s'", event->member);
    ges_buffer_append_text(&text, " gave nothing");
    for (size_t i = 0; i < event->operand_count; i++) {
        ges_buffer_append_text(&text, i == 0                         ? " for "
                                      : i + 1 < event->operand_count ? ", "
                                                                     : " and ");
        append_kind(&text, event->operands[i]);
    }
    if (event->member && event->operand_count > 0)
        append_nearest_member(&text, event->member, event->operands[0]);
    ges_report(session, GES_SEVERITY_WARNING,
               (GesDiagnostic){.phase = GES_PHASE_RUNTIME,
                               .code = "run.nothing",
                               .message = text.failed ? event->operation : text.bytes,
                               .symbol = event->member,
                               .program_name = ges_program_name(event->program),
                               .handler_name = event->handler_name,
                               .location = ges_program_locate(event->program, event->address)});
    ges_buffer_drop(&text);
}
