/* Telling the observer about limits and failures, with the handler and the place. */
#include "host/host.h"

const char *ges_handler_name(const GesHost *host)
{
    return host->pumping && host->recipient ? ges_recipient_name(host->recipient) : NULL;
}

static const char *program_name(const GesHost *host)
{
    const GesInstance *instance = ges_handler_name(host) ? host->recipient->instance : NULL;
    return instance ? ges_program_name(instance->code.program) : NULL;
}

void ges_report_limit(GesHost *host, const GesLimitEvent *event)
{
    if (!host->observer.limit_reached)
        return;
    GesLimitEvent placed = *event;
    placed.program_name = program_name(host);
    placed.handler_name = ges_handler_name(host);
    if (placed.program_name)
        placed.location = ges_machine_location(&host->machine);
    /* A handler that goes on could be reported again and again, each time from a very long line. */
    if (!event->stopped && placed.program_name)
        ges_spend(ges_context_of(host), placed.location.line_size);
    host->observer.limit_reached(host->observer.user, &placed);
}

void ges_report_failure(GesHost *host, const GesDiagnostic *diagnostic, bool counts)
{
    GesDiagnostic placed = *diagnostic;
    if (!placed.program_name)
        placed.program_name = program_name(host);
    if (!placed.handler_name)
        placed.handler_name = ges_handler_name(host);
    if (program_name(host))
        placed.location = ges_machine_location(&host->machine);
    if (counts && !host->result.diagnostic) {
        ges_fault_set(&host->first_fault, ges_allocator_of(host), &placed);
        host->result.diagnostic = &host->first_fault.diagnostic;
    }
    if (counts && host->active->initializes)
        ges_fault_set(&host->initialization_fault, ges_allocator_of(host), &placed);
    if (host->observer.error)
        host->observer.error(host->observer.user, &placed);
}
