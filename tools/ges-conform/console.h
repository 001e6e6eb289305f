/* What a run says on standard error: progress, failures and a summary. */
#ifndef GES_CONFORM_TOOL_CONSOLE_H
#define GES_CONFORM_TOOL_CONSOLE_H

#include "files.h"

typedef struct GesProgress {
    size_t done, total, problems;
} GesProgress;

/* A sink that keeps a count on one line of a terminal. Elsewhere it is no sink at all. */
GesResultSink ges_console_progress(const GesTool *tool, GesProgress *progress);
/* Reports each case that failed or erred, and then the counts. */
void ges_console_summarize(GesTool *tool, const GesSuiteFiles *files, const GesRunReport *report);

#endif
