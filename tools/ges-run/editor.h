/* Line editing and history at a terminal. libedit is loaded only when an editor is opened. */
#ifndef GES_RUN_EDITOR_H
#define GES_RUN_EDITOR_H

#include "lines.h"

#define GES_PROMPT "ges> "

/* There is one terminal, so there is one editor. False if libedit is not installed. */
bool ges_editor_open(GesSession *session);
void ges_editor_close(void);

/* As ges_read_line(), with a prompt. The text may hold several lines. */
GesLineResult ges_editor_read(GesString *text);

#endif
