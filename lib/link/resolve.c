/* Resolves a bundle's imports and resources by loading it on a host. */
#include "link/link.h"

#include <string.h>

#include "program/format.h"

typedef struct Loading {
    const GesBundle *bundle;
    const GesLinkReporter *reporter;
    size_t program;
} Loading;

bool ges_is_missing_import(const GesDiagnostic *diagnostic)
{
    return strcmp(diagnostic->code, "link.missingExtension") == 0 ||
           strcmp(diagnostic->code, "link.missingExternalTypeConstructor") == 0;
}

GesDiagnostic ges_link_placed(const GesProgram *program, const GesDiagnostic *diagnostic)
{
    GesDiagnostic placed = *diagnostic;
    if (placed.phase == GES_PHASE_LINK && placed.format_place.section_type == GES_SECTION_CODE)
        placed.location = ges_program_locate(program, (uint32_t)placed.format_place.entry_index);
    return placed;
}

static void pass_on(void *user, const GesDiagnostic *diagnostic)
{
    const Loading *loading = user;
    const GesDiagnostic placed =
        ges_link_placed(loading->bundle->programs[loading->program], diagnostic);
    loading->reporter->report(loading->reporter->user, loading->program, &placed);
}

/* A program that is refused leaves the host as it was, so the others are still checked. */
static GesStatus load_all(GesHost *host, const GesBundle *bundle, const GesLinkReporter *reporter)
{
    GesStatus result = GES_OK;
    for (Loading loading = {bundle, reporter, 0}; loading.program < bundle->count;
         loading.program++) {
        GesStatus status = ges_host_load(host, bundle->programs[loading.program], NULL,
                                         &(GesReporter){pass_on, &loading}, NULL);
        if (status != GES_OK && status != GES_FAILED)
            return status;
        if (status == GES_FAILED)
            result = status;
    }
    return result;
}

GesStatus ges_link_resolve(const GesBundle *bundle, const GesLinkReporter *reporter)
{
    GesHostOptions options = ges_host_defaults();
    options.seeded = true;
    if (bundle->manifest)
        ges_manifest_apply_limits(bundle->manifest, &options);
    GesHost *host;
    GesStatus status = ges_host_new(&options, &host);
    if (status != GES_OK)
        return status;
    if (bundle->manifest)
        status = ges_manifest_install(bundle->manifest, host, NULL);
    if (status == GES_OK)
        status = load_all(host, bundle, reporter);
    ges_host_release(host);
    return status;
}
