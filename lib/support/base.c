/* The library's version, and words for its status codes. */
#include <ges/base.h>

const char *ges_version(void)
{
    return PACKAGE_VERSION;
}

const char *ges_status_text(GesStatus status)
{
    switch (status) {
    case GES_OK: return "success";
    case GES_FAILED: return "the input was refused";
    case GES_NO_MEMORY: return "out of memory";
    case GES_INVALID_ARGUMENT: return "invalid argument";
    case GES_INVALID_STATE: return "not allowed at this moment";
    }
    return "unknown status";
}
