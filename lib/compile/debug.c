/* Makes the optional sections: debug symbols, source map, source archive and build metadata. */
#include <sha2.h>

#include "compile/emitter.h"

static GesString string_of(const char *text)
{
    return (GesString){text, (uint32_t)strlen(text)};
}

static const GesDebugSymbols *make_symbols(const GesEmitter *emitter)
{
    GesArena *arena = emitter->compiler->arena;
    GesDebugSymbols *section = GES_ARENA_NEW(arena, GesDebugSymbols, 1);
    GesString *names = GES_ARENA_NEW(arena, GesString, emitter->locals.count);
    GesDebugSymbol *symbols = GES_ARENA_NEW(arena, GesDebugSymbol, emitter->locals.count);
    if (!section || !names || !symbols)
        return NULL;
    *section = (GesDebugSymbols){names, symbols, 0, (uint32_t)emitter->locals.count};
    for (size_t i = 0; i < emitter->locals.count; i++) {
        const GesLocal *local = &emitter->locals.items[i];
        GesMeaning *meaning = ges_meaning(emitter->compiler, local->name);
        if (!meaning->debug_name) {
            names[section->name_count++] = (GesString){local->name->bytes, local->name->size};
            meaning->debug_name = section->name_count;
        }
        symbols[i] = local->symbol;
        symbols[i].name = meaning->debug_name - 1;
    }
    return section;
}

/* Neighbouring instructions of one node share a mapping. Returns how many there are. */
static uint32_t map_code(const GesEmitter *emitter, GesMapping *mappings)
{
    const GesCompiler *compiler = emitter->compiler;
    const GesNode *previous = NULL;
    uint32_t count = 0;
    size_t routines = 0;
    for (uint32_t at = 0; at < emitter->code.count; at++) {
        const GesNode *node = emitter->origins.items[at].node;
        if (routines < compiler->definition_count && compiler->definitions[routines]->entry == at)
            routines++;
        if (node && node == previous)
            mappings[count - 1].code_length++;
        else if (node)
            mappings[count++] =
                (GesMapping){at, 1, compiler->definitions[routines - 1]->document->id, node->start,
                             node->end - node->start};
        previous = node;
    }
    return count;
}

static const GesSourceMap *make_source_map(const GesEmitter *emitter)
{
    GesSyntax *syntax = emitter->compiler->syntax;
    GesSourceMap *section = GES_ARENA_NEW(&syntax->arena, GesSourceMap, 1);
    GesMappedSource *sources =
        GES_ARENA_NEW(&syntax->arena, GesMappedSource, syntax->document_count);
    GesMapping *mappings = GES_ARENA_NEW(&syntax->arena, GesMapping, emitter->code.count);
    if (!section || !sources || !mappings)
        return NULL;
    for (const GesDocument *document = syntax->documents; document; document = document->next) {
        GesMappedSource *source = &sources[document->id];
        *source = (GesMappedSource){.name = string_of(document->name),
                                    .size = document->size,
                                    .line_starts = document->line_starts,
                                    .line_count = document->line_count};
        SHA2_CTX context;
        SHA256Init(&context);
        SHA256Update(&context, (const uint8_t *)document->text, document->size);
        SHA256Final(source->sha256, &context);
    }
    *section =
        (GesSourceMap){sources, mappings, syntax->document_count, map_code(emitter, mappings)};
    return section;
}

static const GesSourceArchive *make_archive(GesSyntax *syntax)
{
    GesSourceArchive *section = GES_ARENA_NEW(&syntax->arena, GesSourceArchive, 1);
    GesArchivedSource *sources =
        GES_ARENA_NEW(&syntax->arena, GesArchivedSource, syntax->document_count);
    if (!section || !sources)
        return NULL;
    for (const GesDocument *document = syntax->documents; document; document = document->next)
        sources[document->id] = (GesArchivedSource){
            document->id, string_of(document->name), {document->text, document->size}};
    *section = (GesSourceArchive){sources, syntax->document_count};
    return section;
}

void ges_add_debug_sections(GesEmitter *emitter, GesProgramData *data)
{
    const unsigned omitted = emitter->compiler->options->omit_debug;
    if (!(omitted & GES_DEBUG_SYMBOLS))
        data->debug_symbols = make_symbols(emitter);
    if (!(omitted & GES_DEBUG_SOURCE_MAP))
        data->source_map = make_source_map(emitter);
    if (!(omitted & GES_DEBUG_SOURCE_ARCHIVE))
        data->source_archive = make_archive(emitter->compiler->syntax);
    GesBuildMetadata *metadata = GES_ARENA_NEW(emitter->compiler->arena, GesBuildMetadata, 1);
    if (metadata)
        *metadata = (GesBuildMetadata){string_of("ges.compiler.c"), string_of(ges_version())};
    data->build_metadata = metadata;
}
