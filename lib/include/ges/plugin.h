/* A plugin: a shared object that gives `ges-run --plugin FILE` a game's own
 * extensions, external types and native handlers.
 *
 *     cc -shared -fPIC -o rules.so rules.c $(pkg-config --cflags --libs ges)
 *
 * A plugin is trusted: it runs with all the rights of ges-run.
 */
#ifndef GES_PLUGIN_H
#define GES_PLUGIN_H

#include <ges/ges.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The plugin defines this. It is called once for each host, before any source is
 * compiled or any program loaded, so scripts can use the types that it defines.
 * Anything but GES_OK ends the run. The plugin stays loaded until the run ends. */
typedef GesStatus GesPluginInstall(GesHost *host);
__attribute__((visibility("default"))) GesPluginInstall ges_plugin_install;

#ifdef __cplusplus
}
#endif

#endif
