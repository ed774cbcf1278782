#include "coverage/write/export.h"

#include "base/hash.h"
#include "base/os/file.h"
#include "base/os/parallel.h"
#include "base/os/path.h"
#include "coverage/read/twins.h"
#include "coverage/report/gather.h"
#include "profdata/gcov/chain.h"

#include <inttypes.h>

struct pair {
    const char *stem;
    ew_ids files;   /* of the report: those that it counts */
    uint32_t other; /* one that it has code of, though another pair counts it; or EW_NONE */
};

struct export {
    struct ew_coverage_inputs *coverage_inputs;
    struct ew_arena *arena;
    struct ew_report report;
    uint32_t version;
    EW_VECTOR(struct pair) pairs;
    struct ew_map by_path;
    bool *is_placed;      /* by file */
    uint32_t *home_of;    /* by record that has been placed: the file in which it starts */
    struct ew_map spares; /* by file: the pair for its functions that are in no object */
    _Atomic size_t written;
};

/* How much of a file has been written. */
struct progress {
    const struct ew_covered_file *file;
    uint64_t scale;
    size_t line, branch;
};

static void write_up_to(struct ew_gcov_chain *chain, struct progress *p, uint64_t end_line)
{
    const struct ew_covered_file *file = p->file;
    for (; p->line < file->lines.count && file->lines.at[p->line].line < end_line; p->line++)
        ew_gcov_chain_add_line(chain, file->path, file->lines.at[p->line].line,
                               p->scale * file->lines.at[p->line].count);
    EW_VECTOR(uint64_t) taken = {0};
    while (p->branch < file->branches.count && file->branches.at[p->branch].line < end_line) {
        const struct ew_covered_branch *first = &file->branches.at[p->branch];
        for (taken.count = 0; p->branch < file->branches.count &&
                              ew_share_branch(first, &file->branches.at[p->branch]);
             p->branch++)
            EW_PUSH(chain->notes.arena, taken, p->scale * file->branches.at[p->branch].count);
        ew_gcov_chain_add_decision(chain, file->path, first->line, taken.at, (uint32_t)taken.count);
    }
}

/* Each function takes the lines up to the next one. The pair's first also takes the files that have
 * no function, such as one that a function includes. */
static void write_functions(struct ew_gcov_chain *chain, const struct export *x,
                            const struct pair *pair, struct progress progress)
{
    const struct ew_covered_file *file = progress.file;
    EW_EACH (function, file->functions) {
        bool is_last = function == file->functions.at + file->functions.count - 1;
        ew_gcov_chain_begin_function(chain, function->name, file->path, function->line,
                                     function->end_line, progress.scale * function->count);
        write_up_to(chain, &progress, is_last ? UINT64_MAX : function[1].line);
        for (size_t i = 0; chain->function_count == 1 && i < pair->files.count; i++) {
            struct progress included = {x->report.coverage.files.at[pair->files.at[i]], 1, 0, 0};
            if (included.file->functions.count == 0)
                write_up_to(chain, &included, UINT64_MAX);
        }
        ew_gcov_chain_end_function(chain);
    }
}

static int write_pair(void *context, struct ew_task task)
{
    struct export *x = context;
    const struct pair *pair = &x->pairs.at[task.index];
    struct ew_covered_file *const *files = x->report.coverage.files.at;
    struct ew_gcov_chain chain = ew_gcov_chain_begin(
        task.scratch, x->version,
        (uint32_t)ew_hash(pair->files.at, pair->files.count * sizeof(uint32_t), 0),
        ew_path_directory(task.scratch, pair->stem),
        (uint32_t)EW_MIN(x->coverage_inputs->profile.runs, UINT32_MAX));
    EW_EACH (file, pair->files)
        write_functions(&chain, x, pair, (struct progress){.file = files[*file], .scale = 1});
    /* Zeros replace what an earlier export left here. */
    if (chain.function_count == 0 && pair->other != EW_NONE)
        write_functions(&chain, x, pair, (struct progress){.file = files[pair->other]});
    if (chain.function_count == 0)
        return 0;
    ew_gcov_chain_end(&chain);
    x->written++;
    if (ew_file_write(ew_format(task.scratch, "%s.gcno", pair->stem), ew_written(&chain.notes),
                      task.error) != 0)
        return -1;
    return ew_file_write(ew_format(task.scratch, "%s.gcda", pair->stem), ew_written(&chain.data),
                         task.error);
}

/* The pair's name includes a hash of the source's path, to separate files with one base name. */
static struct pair *spare_pair(struct export *x, uint32_t file, const char *directory)
{
    uint32_t *pair = ew_map_slot(x->arena, &x->spares, file);
    if (*pair >= x->pairs.count) {
        const char *source = x->report.coverage.files.at[file]->name;
        *pair = (uint32_t)x->pairs.count;
        EW_PUSH(
            x->arena, x->pairs,
            (struct pair){.stem = ew_format(x->arena, "%s/%08" PRIx32 "-%s", directory,
                                            (uint32_t)ew_string_key(source), ew_path_base(source)),
                          .other = file});
    }
    return &x->pairs.at[*pair];
}

static uint32_t report_file(struct export *x, uint32_t record, struct ew_source_file file)
{
    struct ew_located source = ew_locate(&x->coverage_inputs->locator,
                                         x->coverage_inputs->profile.records.at[record].origin,
                                         file.name, file.content_hash);
    return ew_map_get(&x->by_path, ew_string_key(source.path));
}

/* Gives a record's files that have no pair yet to `pair`, or if that is NULL to a spare one. */
static int place_record(struct export *x, uint32_t record, struct pair *pair,
                        const char *spare_directory, struct ew_error *error)
{
    struct ew_arena scratch = {0};
    struct ew_function function = {0};
    int status = x->home_of[record] != EW_NONE
                     ? 0
                     : ew_record_decode(&scratch, &x->coverage_inputs->profile.records.at[record],
                                        &function, error);
    if (status == 0 && function.start.number != 0)
        x->home_of[record] = report_file(x, record, function.files.at[function.start.file]);
    uint32_t home = x->home_of[record];
    for (size_t f = 0; status == 0 && home != EW_NONE && f < function.files.count; f++) {
        uint32_t file = report_file(x, record, function.files.at[f]);
        if (file == EW_NONE || x->is_placed[file])
            continue;
        x->is_placed[file] = true;
        pair = pair ? pair : spare_pair(x, home, spare_directory);
        EW_PUSH(x->arena, pair->files, file);
    }
    if (pair && pair->other == EW_NONE)
        pair->other = home;
    ew_arena_free(&scratch);
    return status;
}

static int place_object(struct export *x, const char *object, struct ew_error *error)
{
    struct pair pair = {.stem = ew_copy(x->arena, object, strlen(object) - strlen(".o")),
                        .other = EW_NONE};
    ew_ids records = {0};
    if (ew_list_object(&x->coverage_inputs->profile, object, &records, error) != 0)
        return -1;
    EW_EACH (record, records)
        if (place_record(x, *record, &pair, NULL, error) != 0)
            return -1;
    EW_PUSH(x->arena, x->pairs, pair);
    return 0;
}

int ew_export_gcov(struct ew_coverage_inputs *coverage_inputs, uint32_t version,
                   const char *spare_directory, size_t *written, struct ew_error *error)
{
    struct ew_profile *profile = &coverage_inputs->profile;
    struct export x = {
        .coverage_inputs = coverage_inputs, .arena = &profile->arena, .version = version};
    *written = 0;
    coverage_inputs->gcov_pairs.count = coverage_inputs->tracefiles.count =
        coverage_inputs->llvm_binaries.count = 0;
    coverage_inputs->names_llvm_profile = false;
    if (profile->records.count == 0)
        return 0;
    if (ew_gather(coverage_inputs,
                  &(struct ew_gather_options){.ignore_markers = true, .mangled = true}, &x.report,
                  error) != 0)
        return -1;
    for (uint32_t f = 0; f < x.report.coverage.files.count; f++)
        *ew_map_slot(x.arena, &x.by_path, ew_string_key(x.report.coverage.files.at[f]->path)) = f;
    x.is_placed = EW_NEW(x.arena, bool, x.report.coverage.files.count);
    x.home_of = ew_new_ids(x.arena, profile->records.count);
    EW_EACH (object, coverage_inputs->objects)
        if (place_object(&x, *object, error) != 0)
            return -1;
    for (uint32_t record = 0; record < profile->records.count; record++)
        if (place_record(&x, record, NULL, spare_directory, error) != 0)
            return -1;
    int status = ew_parallel("exporting", x.pairs.count, write_pair, &x, error);
    *written = x.written;
    return status;
}
