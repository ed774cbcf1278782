#include "profdata/gcov/notes.h"

#include "base/map.h"

struct parser {
    struct ew_arena *arena;
    struct ew_gcov_unit *unit;
    struct ew_gcov_function *function;
    struct ew_map file_ids;
    uint32_t last_file;
    /* A bound from the file's size: every block but the exit has an arc record. */
    size_t blocks_left;
};

static uint32_t file_id(struct parser *p, const char *name)
{
    ew_strings *files = &p->unit->files;
    if (files->count > 0 && strcmp(files->at[p->last_file], name) == 0)
        return p->last_file;
    uint32_t *id = ew_map_slot(p->arena, &p->file_ids, ew_string_key(name));
    if (*id == EW_NONE) {
        *id = (uint32_t)files->count;
        EW_PUSH(p->arena, *files, name);
    }
    return p->last_file = *id;
}

static void read_function(struct parser *p, struct ew_reader *in)
{
    struct ew_gcov_unit *unit = p->unit;
    bool modern = unit->header.major >= 9;
    struct ew_gcov_function function = {.first_arc = unit->arcs.count,
                                        .first_run = unit->runs_of_lines.count,
                                        .first_condition = unit->conditions.count};
    function.ident = ew_get_u32(in);
    function.line_checksum = ew_get_u32(in);
    function.graph_checksum = ew_get_u32(in);
    function.name = ew_gcov_get_string(in, &unit->header);
    function.artificial = modern && ew_get_u32(in);
    function.file = file_id(p, ew_gcov_get_string(in, &unit->header));
    function.end_line = function.start_line = ew_get_u32(in);
    if (modern) {
        function.start_column = ew_get_u32(in);
        function.end_line = ew_get_u32(in);
        function.end_column = ew_get_u32(in);
    }
    EW_PUSH(p->arena, unit->functions, function);
    p->function = &unit->functions.at[unit->functions.count - 1];
}

static void read_blocks(struct parser *p, struct ew_reader *in)
{
    size_t count = p->unit->header.major >= 9 ? ew_get_u32(in) : ew_left(in) / 4;
    if (count < 2 || count > p->blocks_left || p->function->block_count != 0) {
        ew_reject(in);
        return;
    }
    p->blocks_left -= count;
    p->function->block_count = (uint32_t)count;
}

static uint32_t get_block(const struct parser *p, struct ew_reader *in)
{
    uint32_t block = ew_get_u32(in);
    if (block >= p->function->block_count)
        ew_reject(in);
    return block;
}

static void read_arcs(struct parser *p, struct ew_reader *in)
{
    for (uint32_t src = get_block(p, in); ew_left(in) > 0; p->function->arc_count++) {
        struct ew_gcov_arc arc = {.src = src, .dst = get_block(p, in)};
        arc.flags = ew_get_u32(in);
        p->function->counter_count += !(arc.flags & EW_ARC_ON_TREE);
        EW_PUSH(p->arena, p->unit->arcs, arc);
    }
}

static void read_lines(struct parser *p, struct ew_reader *in)
{
    struct ew_gcov_run *run = NULL;
    for (uint32_t block = get_block(p, in); !in->failed;) {
        if (ew_get_u32(in) != 0) {
            if (run)
                run->line_count++;
            else
                ew_reject(in);
            continue;
        }
        const char *name = ew_gcov_get_string(in, &p->unit->header);
        if (!*name)
            return;
        EW_PUSH(p->arena, p->unit->runs_of_lines,
                (struct ew_gcov_run){block, file_id(p, name), in->at, 0});
        run = &p->unit->runs_of_lines.at[p->unit->runs_of_lines.count - 1];
        p->function->run_count++;
    }
}

static void read_conditions(struct parser *p, struct ew_reader *in)
{
    for (; ew_left(in) > 0; p->function->condition_count++) {
        struct ew_gcov_condition condition = {.block = get_block(p, in)};
        condition.terms = ew_get_u32(in);
        if (condition.terms > 64)
            ew_reject(in);
        EW_PUSH(p->arena, p->unit->conditions, condition);
    }
}

static bool read_record(struct parser *p, struct ew_gcov_record *record)
{
    static const struct {
        uint32_t tag;
        void (*read)(struct parser *p, struct ew_reader *in);
    } readers[] = {{EW_TAG_ARCS, read_arcs},
                   {EW_TAG_LINES, read_lines},
                   {EW_TAG_FUNCTION, read_function},
                   {EW_TAG_BLOCKS, read_blocks},
                   {EW_TAG_CONDITIONS, read_conditions}};
    for (size_t i = 0; i < EW_LENGTH(readers); i++) {
        if (record->tag != readers[i].tag)
            continue;
        if (!p->function && record->tag != EW_TAG_FUNCTION)
            return false;
        readers[i].read(p, &record->body);
        break;
    }
    return !record->body.failed;
}

int ew_gcov_read_notes(struct ew_arena *arena, struct ew_bytes file, struct ew_gcov_unit *unit,
                       const char *path, struct ew_error *error)
{
    *unit = (struct ew_gcov_unit){.directory = ""};
    struct ew_reader in = ew_read(file);
    if (ew_gcov_read_header(&in, EW_GCNO_MAGIC, &unit->header, path, error) != 0)
        return -1;
    if (unit->header.major >= 9) {
        unit->directory = ew_gcov_get_string(&in, &unit->header);
        unit->marks_unexecuted = ew_get_u32(&in);
    }
    unit->from_clang =
        unit->header.major < 9 || (!unit->marks_unexecuted && strcmp(unit->directory, ".") == 0);
    unit->from_edgewise = !unit->marks_unexecuted && unit->directory[0] == '/' &&
                          unit->header.stamp % 256 == EW_EXPORT_STAMP_MARK;

    struct parser p = {.arena = arena, .unit = unit, .blocks_left = file.size / 4};
    EW_RESERVE(arena, unit->arcs, file.size / 48);
    EW_RESERVE(arena, unit->runs_of_lines, file.size / 80);
    struct ew_gcov_record record;
    bool terminated, sound = true;
    while (sound && ew_gcov_next(&in, &unit->header, &record, &terminated))
        sound = read_record(&p, &record);
    sound = sound && !in.failed && (terminated || !unit->from_clang);
    EW_EACH (function, unit->functions)
        sound &= function->block_count > 0 && function->arc_count > 0;
    return sound
               ? 0
               : ew_fail(error, "%s: gcov notes are damaged or cut short; compile the source again",
                         path);
}
