/* What ges-run takes from shared objects. Each stays loaded until the process ends. */
#ifndef GES_RUN_PLUGINS_H
#define GES_RUN_PLUGINS_H

#include <ges/host.h>

#include "common/tool.h"

bool ges_install_plugins(GesTool *tool, GesWords paths, GesHost *host);
/* The code that `ges-link --emit-c` wrote, or NULL after an error. */
const GesNative *ges_load_native(GesTool *tool, const char *path);

#endif
