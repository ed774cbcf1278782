#include "coverage/gcov/session.h"

#include "base/os/path.h"
#include "base/text/demangle.h"
#include "coverage/gcov/names.h"
#include "profdata/gcov/data.h"

#include <sys/stat.h>

static const char *keep_text(struct ew_arena *arena, const char *text)
{
    return ew_copy(arena, text, strlen(text));
}

int ew_session_load_unit(struct ew_arena *arena, struct ew_arena *scratch,
                         struct ew_session_unit *unit, const struct ew_gcov_style *style,
                         struct ew_error *error)
{
    struct ew_gcov_unit *read = &unit->unit;
    if (ew_gcov_load(scratch, unit->notes_path, unit->data_path, read, error) != 0)
        return -1;
    struct ew_arena work = {0};
    int status = 0;
    EW_RESERVE(arena, unit->functions, read->functions.count);
    for (size_t f = 0; f < read->functions.count && status == 0; f++) {
        if (read->functions.at[f].artificial)
            continue;
        struct ew_gcov_function *notes =
            (struct ew_gcov_function *)ew_copy(arena, &read->functions.at[f], sizeof *notes);
        notes->name = keep_text(arena, notes->name);
        struct ew_session_function function = {
            .notes = notes,
            .name = style->demangle ? ew_demangle(arena, notes->name) : notes->name,
            .decisions = style->conditions ? ew_gcov_decisions(arena, read, notes) : NULL};
        status = ew_gcov_solve(arena, &work, read, notes, &function.graph, unit->notes_path, error);
        if (status == 0)
            function.shares = ew_gcov_count_lines(arena, &work, read, notes, &function.graph);
        EW_PUSH(arena, unit->functions, function);
        ew_arena_clear(&work);
    }
    ew_arena_free(&work);
    ew_strings files = {0};
    EW_EACH (file, read->files)
        EW_PUSH(arena, files, keep_text(arena, *file));
    read->files = files;
    read->directory = keep_text(arena, read->directory);
    return status;
}

static time_t modified(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 ? status.st_mtime : 0;
}

static uint32_t find_source(struct ew_session *session, const char *name)
{
    uint32_t index = ew_map_get(&session->by_name, ew_string_key(name));
    if (index != EW_NONE)
        return index;
    const char *path = ew_gcov_canonical_name(session->arena, name),
               *prefix = session->style->source_prefix;
    index = ew_map_get(&session->by_name, ew_string_key(path));
    if (index == EW_NONE) {
        index = *ew_map_slot(session->arena, &session->by_name, ew_string_key(path)) =
            (uint32_t)session->sources.count;
        bool has_prefix =
            prefix && *prefix && ew_starts_with(path, prefix) && path[strlen(prefix)] == '/';
        EW_PUSH(session->arena, session->sources,
                (struct ew_session_source){.path = path,
                                           .name = has_prefix ? path + strlen(prefix) + 1 : path});
    }
    return *ew_map_slot(session->arena, &session->by_name, ew_string_key(name)) = index;
}

void ew_session_add_unit(struct ew_session *session, struct ew_session_unit *unit)
{
    const ew_strings *files = &unit->unit.files;
    uint32_t *source_of = EW_NEW(session->arena, uint32_t, files->count);
    time_t compiled = modified(unit->notes_path);
    for (size_t f = 0; f < files->count; f++) {
        source_of[f] = find_source(session, files->at[f]);
        struct ew_session_source *source = &session->sources.at[source_of[f]];
        if (!source->older_notes && modified(source->path) > compiled)
            source->older_notes = unit->notes_path;
    }
    session->marks_unexecuted = unit->unit.marks_unexecuted;
    EW_EACH (function, unit->functions) {
        uint32_t source = source_of[function->notes->file];
        uint32_t *first = ew_map_slot(session->arena, &session->first_at_start,
                                      ew_pair_key(source, function->notes->start_line));
        if (*first == EW_NONE)
            *first = (uint32_t)session->functions.count;
        else
            function->in_group = session->functions.at[*first]->in_group = true;
        EW_PUSH(session->arena, session->functions, function);
        EW_PUSH(session->arena, session->source_of_file, source_of);
        EW_PUSH(session->arena, session->sources.at[source].functions, function);
    }
}

static bool is_in_span(const struct ew_session_function *function,
                       const struct ew_line_share *share)
{
    const struct ew_gcov_function *notes = function->notes;
    return function->in_group && share->file == notes->file && notes->start_line <= share->line &&
           share->line <= notes->end_line;
}

void ew_session_close(struct ew_session *session)
{
    for (uint32_t f = 0; f < session->functions.count; f++) {
        const struct ew_session_function *function = session->functions.at[f];
        EW_EACH (share, function->shares)
            EW_PUSH(session->arena,
                    session->sources.at[session->source_of_file.at[f][share->file]].parts,
                    (struct ew_line_part){function, share, f, is_in_span(function, share)});
    }
}

static int by_line(const void *left, const void *right)
{
    const struct ew_line_part *a = left, *b = right;
    return EW_COMPARE(ew_pair_key(a->share->line, a->order), ew_pair_key(b->share->line, b->order));
}

void ew_session_sort_parts(struct ew_session_source *source)
{
    EW_SORT(source->parts, by_line);
}

static void mark(struct ew_session_line *line, const struct ew_line_share *share)
{
    line->exists = true;
    line->ordinary |= share->ordinary;
    line->unexecuted |= share->unexecuted;
}

/* As in gcov, if any function owns a block on the line, the count is the sum of `visits` and
 * `listed_sum` is ignored. */
struct ew_session_line ew_session_next_line(const struct ew_session_source *source, size_t *next,
                                            uint32_t number, bool with_groups)
{
    struct ew_session_line line = {0};
    uint64_t listed = 0, visits = 0, in_groups = 0;
    bool owns = false;
    for (; *next < source->parts.count && source->parts.at[*next].share->line <= number; ++*next) {
        const struct ew_line_part *part = &source->parts.at[*next];
        if (part->share->line < number)
            continue;
        line.parts = line.part_count++ == 0 ? part : line.parts;
        if (!part->in_group || with_groups)
            mark(&line, part->share);
        if (part->in_group) {
            in_groups += with_groups ? ew_line_executions(part->share) : 0;
            continue;
        }
        listed += part->share->listed_sum;
        visits += part->share->visits;
        owns |= part->share->owned_count > 0;
    }
    line.count = (int64_t)((owns ? visits : listed) + in_groups);
    return line;
}

struct ew_session_line ew_session_group_line(const struct ew_line_part *part)
{
    struct ew_session_line line = {
        .parts = part, .part_count = 1, .count = (int64_t)ew_line_executions(part->share)};
    mark(&line, part->share);
    return line;
}

ew_line_shares ew_session_group_shares(const struct ew_session_function *function)
{
    ew_line_shares span = {0};
    EW_EACH (share, function->shares)
        if (is_in_span(function, share) && span.count++ == 0)
            span.at = share;
    return span;
}

uint32_t ew_session_blocks_run(const struct ew_session_function *function)
{
    uint32_t run = 0;
    for (uint32_t b = 1; b + 1 < function->notes->block_count; b++)
        run += function->graph.block_count[b] != 0;
    return run;
}
