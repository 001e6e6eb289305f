/* The fixed extensions and external types that every conformance host provides. */
#ifndef GES_CONFORM_CATALOG_H
#define GES_CONFORM_CATALOG_H

#include "conform/suite.h"

enum { GES_CATALOG_TYPES = 4, GES_CATALOG_EXTENSIONS = 14 };

/* It must not move, and must outlive its hosts and their values. */
typedef struct GesCatalog {
    GesAllocator allocator;
    const GesExternalType *declared[GES_CATALOG_TYPES]; /* for the compiler */
    struct GesCatalogEntry {
        GesExternalType type, mismatched_type;
        GesConstructor constructor, mismatched_constructor;
        const struct GesCatalog *catalog;
    } entries[GES_CATALOG_TYPES];
    struct GesCatalogExtension {
        size_t index;
        const GesAllocator *allocator;
    } extensions[GES_CATALOG_EXTENSIONS];
} GesCatalog;

void ges_catalog_init(GesCatalog *catalog, const GesAllocator *allocator);
GesStatus ges_catalog_define_types(const GesCatalog *catalog, GesHost *host, GesRegistryMode mode);
/* In extensions.c. */
GesStatus ges_catalog_define_extensions(GesCatalog *catalog, GesHost *host);

/* Fails a call as a callback that did not mean to would. */
void ges_catalog_fail_unexpectedly(GesCall *call);
/* Returns a value that is the caller's, and releases it. */
void ges_catalog_give(GesCall *call, GesValue value);

#endif
