#include "coverage/report/gather.h"

#include "base/os/parallel.h"
#include "base/os/path.h"
#include "coverage/read/gcc.h"
#include "coverage/read/records.h"
#include "coverage/report/macros.h"
#include "coverage/report/markers.h"
#include "coverage/report/names.h"
#include "coverage/report/select.h"
#include "profdata/gcov/data.h"

struct gathering {
    struct ew_coverage_inputs *coverage_inputs;
    const struct ew_gather_options *options;
    struct ew_report *report;
    struct ew_coverage *parts; /* by worker */
    bool has_own;
    struct ew_cxx_sources sources[EW_MOST_WORKERS];
};

static int read_gcov_unit(void *context, struct ew_task task)
{
    struct gathering *g = context;
    const char *path = g->coverage_inputs->gcov_notes.at[task.index];
    struct ew_gcov_unit unit;
    if (ew_gcov_load(task.scratch, path,
                     ew_format(task.scratch, "%.*sda", (int)strlen(path) - 2, path), &unit,
                     task.error) != 0)
        return -1;
    if (unit.from_edgewise && g->has_own)
        return 0; /* exported from the very profile that is being read */
    struct ew_coverage *part = &g->parts[task.worker];
    struct ew_covered_file **files =
        EW_NEW(task.scratch, struct ew_covered_file *, unit.files.count);
    uint64_t compiled_ns = ew_modified_ns(path);
    for (size_t f = 0; f < unit.files.count; f++) {
        const char *name = unit.files.at[f];
        bool recorded = unit.directory[0] == '/';
        /* Clang records no directory; that of the notes is the best guess. */
        struct ew_located source =
            ew_locate(&g->coverage_inputs->locator,
                      recorded ? unit.directory : ew_path_directory(task.scratch, path), name, 0);
        if (source.state == EW_SOURCE_MISSING && name[0] != '/') {
            struct ew_located elsewhere = ew_locate(&g->coverage_inputs->locator, NULL, name, 0);
            source = elsewhere.state == EW_SOURCE_MISSING ? source : elsewhere;
        }
        if (source.state == EW_SOURCE_SYSTEM ||
            (name[0] == '<' && ew_ends_with(name, ">"))) /* <built-in> */
            continue;
        files[f] = ew_coverage_file(part, source.path);
        files[f]->is_missing |= source.state == EW_SOURCE_MISSING;
        files[f]->newest_notes_ns = EW_MAX(files[f]->newest_notes_ns, compiled_ns);
    }
    if (ew_cover_gcov_unit(part, &unit, files, &g->sources[task.worker], path, task.error) != 0)
        return -1;
    for (size_t f = 0; f < unit.files.count; f++)
        if (files[f])
            ew_covered_file_trim(files[f]);
    return 0;
}

static int finish_file(void *context, struct ew_task task)
{
    struct gathering *g = context;
    struct ew_covered_file *file = g->report->coverage.files.at[task.index];
    ew_covered_file_finish(&g->parts[task.worker].arena, file);
    ew_exclude_macros(task.scratch, file, g->options->macros);
    ew_name_functions(&g->parts[task.worker].arena, task.scratch, file, g->options->mangled);
    return g->options->ignore_markers ? 0 : ew_apply_markers(task.scratch, file, task.error);
}

static void warn_of_sources(const struct ew_report *report, bool moved)
{
    EW_EACH (each, report->coverage.files) {
        const struct ew_covered_file *file = *each;
        if (file->was_edited || file->is_missing)
            ew_warn_of_source(file->path, file->was_edited ? EW_SOURCE_EDITED : EW_SOURCE_MISSING);
        else if (!moved && file->newest_notes_ns != 0 &&
                 ew_modified_ns(file->path) > file->newest_notes_ns)
            ew_warn("%s: is newer than its .gcno, so its counts may be on the wrong lines; rebuild "
                    "and run again",
                    file->path);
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
    if (ew_parallel("reading gcov files", coverage_inputs->gcov_notes.count, read_gcov_unit, &g,
                    error) != 0 ||
        ew_cover_records(coverage_inputs, g.parts, error) != 0)
        return -1;
    for (int worker = 0; worker < EW_MOST_WORKERS; worker++) {
        ew_coverage_absorb(coverage, &g.parts[worker]);
        ew_arena_free(&g.sources[worker].arena);
    }

    size_t found = coverage->files.count;
    report->root = ew_select_files(coverage, coverage_inputs->locator.root, options->include,
                                   options->exclude);
    warn_of_sources(report, coverage_inputs->locator.root != NULL);
    if (ew_parallel("reading sources", coverage->files.count, finish_file, &g, error) != 0)
        return -1;
    size_t kept = 0;
    EW_EACH (file, coverage->files) {
        if ((*file)->lines.count > 0)
            coverage->files.at[kept++] = *file;
        else if ((*file)->was_edited)
            EW_PUSH(&coverage->arena, report->stale, (*file)->path);
    }
    coverage->files.count = kept;
    report->totals = ew_coverage_totals(coverage);
    report->losses = coverage_inputs->profile.losses;
    return kept > 0 ? 0 : fail_empty(&g, found, error);
}
