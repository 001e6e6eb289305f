/* Times each instruction, and prints the totals by handler, source line and opcode. */
#include "profile.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "link/signature.h"

enum { ROWS_SHOWN = 30 };

static void charge(GesSites *sites)
{
    int64_t now = ges_nanoseconds_now();
    if (sites->running) {
        sites->running->instruction.nanoseconds += now - sites->started;
        sites->running_handler->handler.nanoseconds += now - sites->started;
    }
    sites->started = now;
}

static void start_instruction(void *user, const GesProgram *program, uint32_t address)
{
    GesSites *sites = &((GesSession *)user)->sites;
    charge(sites);
    sites->running = ges_site(sites, program, address);
    if (!sites->running)
        return;
    sites->running->instruction.count++;
    /* ges-run never pauses a handler, so a slice starts at its handler's entry. */
    if (!sites->running_handler) {
        sites->running_handler = sites->running;
        sites->running->handler.count++;
    }
}

static void finish_slice(void *user)
{
    GesSites *sites = &((GesSession *)user)->sites;
    charge(sites);
    sites->running = sites->running_handler = NULL;
}

void ges_profile_instructions(GesInstruments *instruments)
{
    instruments->instruction = start_instruction;
    instruments->slice_finished = finish_slice;
}

typedef struct Row {
    const char *name;
    GesCost cost;
} Row;

typedef struct Table {
    GesArena arena;
    GesBuffer name; /* of the row that is to be added */
    Row *rows;
    size_t count, capacity;
} Table;

static void add_row(Table *table, GesCost cost)
{
    Row *rows = ges_arena_grow(&table->arena, table->rows, &table->capacity, table->count + 1,
                               sizeof *rows);
    const char *name = ges_arena_text(&table->arena, table->name.bytes, table->name.size);
    table->name.size = 0;
    if (rows && name) {
        table->rows = rows;
        rows[table->count++] = (Row){name, cost};
    }
}

static void append_place(GesBuffer *text, const GesProgram *program, uint32_t address)
{
    GesLocation place = ges_program_locate(program, address);
    const char *name = place.source_name ? place.source_name : ges_program_name(program);
    if (place.line)
        ges_buffer_printf(text, "%s:%" PRIu32, name, place.line);
    else
        ges_buffer_printf(text, "%s@%04" PRIu32, name, address);
}

static void add_handlers(Table *table, const GesProgramSites *program)
{
    const GesProgramData *data = ges_program_data(program->program);
    for (const GesBinding *binding = data->bindings; binding < data->bindings + data->binding_count;
         binding++) {
        if (!ges_is_handler(binding) || program->sites[binding->entry].handler.count == 0)
            continue;
        ges_spell_binding(&table->name, data, binding);
        ges_buffer_append_text(&table->name, " at ");
        append_place(&table->name, program->program, binding->entry);
        add_row(table, program->sites[binding->entry].handler);
    }
}

static void add_lines(Table *table, const GesProgramSites *program)
{
    for (uint32_t address = 0; address < ges_program_data(program->program)->code_count;
         address++) {
        if (program->sites[address].instruction.count > 0) {
            append_place(&table->name, program->program, address);
            add_row(table, program->sites[address].instruction);
        }
    }
}

static void add_opcodes(Table *table, const GesProgramSites *program)
{
    const GesProgramData *data = ges_program_data(program->program);
    for (uint32_t address = 0; address < data->code_count; address++) {
        if (program->sites[address].instruction.count > 0) {
            ges_buffer_append_text(&table->name, ges_opcode_name(data->code[address].opcode));
            add_row(table, program->sites[address].instruction);
        }
    }
}

static int by_name(const void *left, const void *right)
{
    return strcmp(((const Row *)left)->name, ((const Row *)right)->name);
}

static int by_time(const void *left, const void *right)
{
    int64_t more = ((const Row *)right)->cost.nanoseconds - ((const Row *)left)->cost.nanoseconds;
    return more != 0 ? (more > 0) - (more < 0) : by_name(left, right);
}

/* Adds up the rows of one name, puts the dearest first, and returns the time of them all. */
static int64_t merge_rows(Table *table)
{
    int64_t total = 0;
    size_t kept = 0;
    if (table->count == 0)
        return 0;
    qsort(table->rows, table->count, sizeof(Row), by_name);
    for (size_t i = 0; i < table->count; i++) {
        Row row = table->rows[i];
        total += row.cost.nanoseconds;
        if (kept == 0 || by_name(&table->rows[kept - 1], &row) != 0)
            table->rows[kept++] = (Row){row.name, {0, 0}};
        table->rows[kept - 1].cost.count += row.cost.count;
        table->rows[kept - 1].cost.nanoseconds += row.cost.nanoseconds;
    }
    table->count = kept;
    qsort(table->rows, table->count, sizeof(Row), by_time);
    return total;
}

static void print_table(GesSession *session, const char *counted, const char *title,
                        void (*add)(Table *, const GesProgramSites *))
{
    Table table = {.arena = ges_arena(NULL)};
    for (const GesProgramSites *program = session->sites.programs; program; program = program->next)
        add(&table, program);
    int64_t total = merge_rows(&table);
    ges_buffer_printf(&session->line, "\n%12s %11s %6s  %s", counted, "ms", "%", title);
    for (size_t i = 0; i < table.count && i < ROWS_SHOWN; i++) {
        const Row *row = &table.rows[i];
        int64_t microseconds = row->cost.nanoseconds / 1000;
        int64_t tenths = total > 0 ? row->cost.nanoseconds * 1000 / total : 0;
        ges_buffer_printf(&session->line, "\n%12" PRId64 " %7" PRId64 ".%03d %4d.%d  %s",
                          row->cost.count, microseconds / 1000, (int)(microseconds % 1000),
                          (int)(tenths / 10), (int)(tenths % 10), row->name);
    }
    if (table.count > ROWS_SHOWN)
        ges_buffer_printf(&session->line, "\n%32s and %zu cheaper", "", table.count - ROWS_SHOWN);
    session->line.failed |= table.arena.failed || table.name.failed;
    ges_session_say(session);
    ges_buffer_drop(&table.name);
    ges_arena_drop(&table.arena);
}

void ges_profile_report(GesSession *session)
{
    print_table(session, "calls", "handler", add_handlers);
    print_table(session, "steps", "source line", add_lines);
    print_table(session, "steps", "opcode", add_opcodes);
}
