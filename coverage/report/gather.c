#include "coverage/report/gather.h"

#include "base/os/file.h"
#include "base/os/parallel.h"
#include "base/os/path.h"
#include "coverage/read/amalgams.h"
#include "coverage/read/gcc.h"
#include "coverage/read/gcov_copies.h"
#include "coverage/read/llvm.h"
#include "coverage/read/records.h"
#include "coverage/read/tracefile.h"
#include "coverage/read/unhashed.h"
#include "coverage/report/macros.h"
#include "coverage/report/markers.h"
#include "coverage/report/names.h"
#include "coverage/report/select.h"
#include "profdata/gcov/data.h"
#include "profdata/model/loss.h"

struct gathering {
    struct ew_coverage_inputs *coverage_inputs;
    const struct ew_gather_options *options;
    struct ew_report *report;
    struct ew_coverage *parts; /* by worker */
    struct ew_patterns macros, lines;
    bool has_own;
    struct ew_map pair_of; /* by the path of gcov notes that lie beside their data */
    struct ew_cxx_sources sources[EW_MOST_WORKERS];
};

static int read_gcov_unit(void *context, struct ew_task task)
{
    struct gathering *g = context;
    const struct ew_gcov_pair *pair = &g->coverage_inputs->gcov_pairs.at[task.index];
    const char *path = pair->notes;
    struct ew_gcov_unit unit;
    if (ew_gcov_load(task.scratch, path, pair->data, &unit, task.error) != 0)
        return -1;
    if (unit.from_edgewise && g->has_own)
        return 0; /* exported from the very profile that is being read */
    if (ew_is_gcov_copy(task.scratch, pair, &unit, g->coverage_inputs->gcov_pairs, &g->pair_of))
        return 0;
    struct ew_coverage *part = &g->parts[task.worker];
    struct ew_covered_file **files =
        EW_NEW(task.scratch, struct ew_covered_file *, unit.files.count);
    /* Clang records no directory; that of the notes is the best guess. */
    struct ew_unhashed_origin origin = {
        &g->coverage_inputs->locator, part,
        unit.directory[0] == '/' ? unit.directory : ew_path_directory(task.scratch, path),
        ew_modified_ns(path)};
    for (size_t f = 0; f < unit.files.count; f++)
        files[f] = ew_unhashed_own_file(task.scratch, &origin, unit.files.at[f]);
    if (ew_cover_gcov_unit(part, &unit, files, &g->sources[task.worker], path, task.error) != 0)
        return -1;
    ew_place_missing_files(task.scratch, &origin, path, unit.files, files);
    for (size_t f = 0; f < unit.files.count; f++)
        if (files[f])
            ew_covered_file_trim(files[f]);
    return 0;
}

static struct ew_covered_file *find_traced(void *origin, const char *name)
{
    return ew_unhashed_file(origin, name);
}

static int read_tracefile(void *context, struct ew_task task)
{
    struct gathering *g = context;
    const char *path = g->coverage_inputs->tracefiles.at[task.index];
    struct ew_unhashed_origin origin = {&g->coverage_inputs->locator, &g->parts[task.worker],
                                        ew_path_directory(task.scratch, path),
                                        ew_modified_ns(path)};
    struct ew_bytes text;
    return ew_file_read(task.scratch, path, &text, task.error) != 0
               ? -1
               : ew_tracefile_parse(
                     (struct ew_tracefile_target){origin.coverage, find_traced, &origin}, text,
                     path, task.error);
}

static int finish_file(void *context, struct ew_task task)
{
    struct gathering *g = context;
    struct ew_covered_file *file = g->report->coverage.files.at[task.index];
    ew_covered_file_finish(&g->parts[task.worker].arena, file);
    ew_exclude_macros(task.scratch, file, &g->macros);
    ew_name_functions(&g->parts[task.worker].arena, task.scratch, file, g->options->mangled);
    return ew_apply_markers(task.scratch, file, !g->options->ignore_markers, &g->lines, task.error);
}

static void check_source(struct ew_report *report, const struct ew_covered_file *file)
{
    struct ew_stale_source stale = {file->path,
                                    file->was_edited ? EW_STALE_EDITED : EW_STALE_MISSING};
    if (file->was_edited || file->is_missing) {
        ew_warn_of_source(file->path, file->was_edited ? EW_SOURCE_EDITED : EW_SOURCE_MISSING);
        static const char *const words[2][2] = {
            {"was not found, and is left out", "was not found, so its counts have no source"},
            {"has been edited since it ran, and is left out",
             "has been edited, and its counts from before that are left out"}};
        ew_report_notice(report, file->path,
                         words[file->was_edited][ew_covered_file_has_code(file)]);
        if (!ew_covered_file_has_code(file))
            EW_PUSH(&report->coverage.arena, report->stale, stale);
    }
    if (file->notes_ns != 0 && ew_modified_ns(file->path) > file->notes_ns) {
        const char *words =
            "is newer than its coverage data, so its counts may be on the wrong lines";
        ew_warn("%s: %s; rebuild and run again", file->path, words);
        ew_report_notice(report, file->path, words);
        stale.why = EW_STALE_NEWER;
        EW_PUSH(&report->coverage.arena, report->stale, stale);
    }
}

static int fail_empty(const struct gathering *g, size_t file_count, struct ew_error *error)
{
    if (file_count > 0)
        return ew_fail(error, "no source file is left to report on; check the warnings above, and "
                              "any --include or --exclude");
    if (g->coverage_inputs->profile.records.count > 0 && !g->has_own)
        return ew_fail(error, "these profiles come from -fprofile-generate, which does not count "
                              "every line; build with --coverage");
    return ew_fail(error, "found no coverage data; build with --coverage, and name the build "
                          "directory or run this there");
}

int ew_gather(struct ew_coverage_inputs *coverage_inputs, const struct ew_gather_options *options,
              struct ew_report *report, struct ew_error *error)
{
    struct ew_coverage *coverage = &report->coverage;
    struct gathering g = {.coverage_inputs = coverage_inputs,
                          .options = options,
                          .report = report,
                          .parts = EW_NEW(&coverage->arena, struct ew_coverage, EW_MOST_WORKERS)};
    EW_EACH (record, coverage_inputs->profile.records)
        g.has_own |= record->key.purpose == EW_COVERAGE || record->key.purpose == EW_UNEMITTED;
    for (uint32_t i = 0; i < coverage_inputs->gcov_pairs.count; i++)
        if (!coverage_inputs->gcov_pairs.at[i].lie_apart)
            *ew_map_slot(&coverage->arena, &g.pair_of,
                         ew_string_key(coverage_inputs->gcov_pairs.at[i].notes)) = i;
    g.macros = ew_patterns_of(&coverage->arena, options->macros);
    g.lines = ew_patterns_of(&coverage->arena, options->lines);
    if (ew_patterns_compile(&coverage->arena, &g.lines, error) != 0 ||
        ew_parallel("reading tracefiles", coverage_inputs->tracefiles.count, read_tracefile, &g,
                    error) != 0 ||
        ew_cover_llvm(coverage_inputs, g.parts, error) != 0 ||
        ew_parallel("reading gcov files", coverage_inputs->gcov_pairs.count, read_gcov_unit, &g,
                    error) != 0 ||
        ew_cover_records(coverage_inputs, g.parts, error) != 0)
        return -1;
    for (int worker = 0; worker < EW_MOST_WORKERS; worker++) {
        ew_coverage_absorb(coverage, &g.parts[worker]);
        ew_arena_free(&g.sources[worker].arena);
    }

    EW_EACH (file, coverage->files)
        EW_PUSH(&coverage->arena, report->paths, (*file)->path);
    report->root = ew_select_files(coverage, coverage_inputs->locator.root, options->include,
                                   options->exclude);
    report->losses = coverage_inputs->profile.losses;
    if (report->losses)
        ew_report_notice(report, NULL, ew_loss_sentence(&coverage->arena, report->losses));
    EW_EACH (file, coverage->files)
        check_source(report, *file);
    if (ew_parallel("reading sources", coverage->files.count, finish_file, &g, error) != 0)
        return -1;
    ew_warn_of_idle_patterns(&g.macros, "--exclude-macro");
    ew_warn_of_idle_patterns(&g.lines, "--exclude-lines");
    ew_patterns_free(&g.lines);
    EW_REMOVE(file, coverage->files, (*file)->lines.count == 0);
    report->totals = ew_coverage_totals(coverage);
    return coverage->files.count > 0 ? 0 : fail_empty(&g, report->paths.count, error);
}
