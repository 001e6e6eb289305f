/* Loads plugins and generated code from shared objects. */
#include "plugins.h"

#include <dlfcn.h>
#include <ges/plugin.h>
#include <string.h>

#include "support/buffer.h"

static void *find_symbol(GesTool *tool, const char *path, const char *symbol, const char *advice)
{
    /* A name with no slash would be looked for among the system's libraries. */
    GesBuffer file = {0};
    ges_buffer_printf(&file, "%s%s", strchr(path, '/') ? "" : "./", path);
    void *library = file.failed ? NULL : dlopen(file.bytes, RTLD_NOW | RTLD_LOCAL);
    void *found = library ? dlsym(library, symbol) : NULL;
    if (file.failed)
        ges_tool_check(tool, GES_NO_MEMORY);
    else if (!library)
        ges_tool_error(tool, path, "run.sharedObject", "cannot load it: %s", dlerror());
    else if (!found)
        ges_tool_error(tool, path, "run.sharedObject", "it does not define %s; %s", symbol, advice);
    ges_buffer_drop(&file);
    return found;
}

bool ges_install_plugins(GesTool *tool, GesWords paths, GesHost *host)
{
    for (size_t i = 0; i < paths.count; i++) {
        void *symbol =
            find_symbol(tool, paths.items[i], "ges_plugin_install", "see <ges/plugin.h>");
        if (!symbol)
            return false;
        GesPluginInstall *install;
        memcpy(&install, &symbol, sizeof install);
        GesStatus status = install(host);
        if (status != GES_OK)
            return ges_tool_error(tool, paths.items[i], "run.plugin",
                                  "ges_plugin_install failed: %s", ges_status_text(status));
    }
    return true;
}

const GesNative *ges_load_native(GesTool *tool, const char *path)
{
    return find_symbol(tool, path, "ges_native", "build it from the output of ges-link --emit-c");
}
