#include "coverage/write/export.h"

#include "base/hash.h"
#include "base/os/file.h"
#include "base/os/parallel.h"
#include "base/os/path.h"
#include "profdata/abi/layout.h"
#include "profdata/format/notes.h"
#include "profdata/format/object.h"
#include "profdata/gcov/chain.h"

#include <inttypes.h>

struct pair {
    const char *stem;
    ew_ids records;
};

struct export {
    struct ew_coverage_inputs *coverage_inputs;
    uint32_t version;
    EW_VECTOR(struct pair) pairs;
    uint32_t *pair_of; /* by record: where it is counted */
    _Atomic size_t written;
};

static void write_function(struct ew_gcov_chain *chain, struct ew_coverage *coverage,
                           uint64_t scale)
{
    const struct ew_covered_file *home = NULL;
    EW_EACH (file, coverage->files)
        if ((*file)->functions.count > 0)
            home = *file;
    if (!home)
        return;
    const struct ew_covered_function *function = &home->functions.at[0];
    ew_gcov_chain_begin_function(chain, function->name, home->path, function->line,
                                 function->end_line, scale * function->count);
    EW_EACH (each, coverage->files) {
        struct ew_covered_file *file = *each;
        ew_covered_file_settle(file);
        EW_EACH (line, file->lines)
            ew_gcov_chain_add_line(chain, file->path, line->line, scale * line->count);
        uint64_t *taken = EW_NEW(&coverage->arena, uint64_t, file->branches.count);
        for (size_t first = 0, count; first < file->branches.count; first += count) {
            const struct ew_covered_branch *branch = &file->branches.at[first];
            for (count = 0; first + count < file->branches.count && branch[count].outcome == count;
                 count++)
                taken[count] = scale * branch[count].count;
            ew_gcov_chain_add_decision(chain, file->path, branch->line, taken, (uint32_t)count);
        }
    }
    ew_gcov_chain_end_function(chain);
}

static int write_pair(void *context, struct ew_task task)
{
    struct export *x = context;
    const struct pair *pair = &x->pairs.at[task.index];
    const struct ew_profile *profile = &x->coverage_inputs->profile;
    struct ew_gcov_chain chain = ew_gcov_chain_begin(
        task.scratch, x->version,
        (uint32_t)ew_hash(pair->records.at, pair->records.count * sizeof(uint32_t), 0),
        ew_path_directory(task.scratch, pair->stem), (uint32_t)EW_MIN(profile->runs, UINT32_MAX));
    int status = 0;
    for (size_t i = 0; status == 0 && i < pair->records.count; i++) {
        struct ew_coverage coverage = {0};
        uint32_t record = pair->records.at[i];
        status = ew_cover_record(x->coverage_inputs, &profile->records.at[record], &coverage,
                                 &coverage.arena, task.error);
        write_function(&chain, &coverage, x->pair_of[record] == task.index);
        ew_arena_free(&coverage.arena);
    }
    if (status != 0 || chain.function_count == 0)
        return status;
    ew_gcov_chain_end(&chain);
    x->written++;
    if (ew_file_write(ew_format(task.scratch, "%s.gcno", pair->stem), ew_written(&chain.notes),
                      task.error) != 0)
        return -1;
    return ew_file_write(ew_format(task.scratch, "%s.gcda", pair->stem), ew_written(&chain.data),
                         task.error);
}

/* Adds a function that is in no object to its source file's pair. The pair's name includes a hash
 * of the source's path, to separate files with the same base name. */
static int add_to_spare_pair(struct export *x, struct ew_map *spares, uint32_t record,
                             const char *directory, struct ew_error *error)
{
    struct ew_arena *arena = &x->coverage_inputs->profile.arena;
    struct ew_function function;
    if (ew_record_decode(arena, &x->coverage_inputs->profile.records.at[record], &function,
                         error) != 0)
        return -1;
    if (function.start.number == 0)
        return 0;
    const char *source = function.files.at[function.start.file].name;
    uint32_t *pair = ew_map_slot(arena, spares, ew_string_key(source));
    if (*pair >= x->pairs.count) {
        *pair = (uint32_t)x->pairs.count;
        const char *stem = ew_format(arena, "%s/%08" PRIx32 "-%s", directory,
                                     (uint32_t)ew_string_key(source), ew_path_base(source));
        EW_PUSH(arena, x->pairs, (struct pair){.stem = stem});
    }
    x->pair_of[record] = *pair;
    EW_PUSH(arena, x->pairs.at[*pair].records, record);
    return 0;
}

int ew_export_gcov(struct ew_coverage_inputs *coverage_inputs, uint32_t version,
                   const char *spare_directory, size_t *written, struct ew_error *error)
{
    struct ew_profile *profile = &coverage_inputs->profile;
    struct ew_arena *arena = &profile->arena;
    struct export x = {.coverage_inputs = coverage_inputs,
                       .version = version,
                       .pair_of = ew_new_ids(arena, profile->records.count)};
    EW_EACH (object, coverage_inputs->objects) {
        struct pair pair = {.stem = ew_copy(arena, *object, strlen(*object) - strlen(".o"))};
        if (ew_notes_list_functions(profile, ew_object_section(arena, *object, EW_NOTES_SECTION),
                                    &pair.records, *object, error) != 0)
            return -1;
        size_t kept = 0;
        struct ew_map listed = {0}; /* an object made by ld -r may hold a function twice */
        EW_EACH (record, pair.records) {
            if (!ew_map_mark(arena, &listed, *record))
                continue;
            x.pair_of[*record] = EW_MIN(x.pair_of[*record], (uint32_t)x.pairs.count);
            pair.records.at[kept++] = *record;
        }
        pair.records.count = kept;
        EW_PUSH(arena, x.pairs, pair);
    }
    struct ew_map spares = {0};
    for (uint32_t record = 0; record < profile->records.count; record++)
        if (x.pair_of[record] == EW_NONE &&
            add_to_spare_pair(&x, &spares, record, spare_directory, error) != 0)
            return -1;
    int status = ew_parallel("exporting", x.pairs.count, write_pair, &x, error);
    *written = x.written;
    return status;
}
