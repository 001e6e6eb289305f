/* ges-asm: writes the canonical .gesb of program JSON, syntax JSON or source. */
#define _DEFAULT_SOURCE

#include <malloc.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "common/output.h"
#include "common/programs.h"

/* A third of the time on a large source is otherwise spent in page faults. This has malloc keep a
 * stretch of heap that the kernel may back with huge pages, and costs nothing until it is used. */
static void reserve_heap(void)
{
    enum { HUGE_PAGE = 2 << 20, SIZE = 14 * HUGE_PAGE };
    mallopt(M_MMAP_THRESHOLD, SIZE + 2 * HUGE_PAGE);
    mallopt(M_TRIM_THRESHOLD, 2 * SIZE);
    void *stretch = aligned_alloc(HUGE_PAGE, SIZE);
    if (stretch)
        madvise(stretch, SIZE, MADV_HUGEPAGE);
    free(stretch);
}

int main(int argc, char **argv)
{
    const char *output = NULL;
    GesBuildOptions build = {0};
    const GesOption options[] = {GES_OPTION_OUTPUT(&output), GES_BUILD_OPTIONS(&build), {0}};
    const GesUsage usage = {
        "ges-asm", "[OPTION]... [FILE]...",
        "Turn Game Event Script source, syntax JSON or program JSON into a .gesb file.", options,
        false};
    GesTool tool;
    GesPrograms programs = {0};
    GesBuffer bytes = {0};
    reserve_heap();
    if (ges_tool_start(&tool, &usage, argc, argv) &&
        ges_read_programs(&tool, tool.files, &build, &programs) &&
        ges_encode_programs(&tool, &programs, &bytes))
        ges_write_result(&tool, output, true, bytes.bytes, bytes.size);
    ges_buffer_drop(&bytes);
    ges_programs_drop(&programs);
    return ges_tool_finish(&tool);
}
