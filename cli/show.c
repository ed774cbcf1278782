/* edgewise show */
#include "base/demangle.h"
#include "base/file.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/matches.h"
#include "profdata/counts.h"
#include "profdata/samples.h"

#include <inttypes.h>

struct options {
    const char *function, *build;
    double fail_under;
    uint64_t top;
    bool json;
};

enum { OPTION_JSON = 256, OPTION_MATCH, OPTION_FAIL_UNDER };

static error_t take_option(int key, char *value, struct argp_state *state)
{
    struct options *options = state->input;
    if (key == 'f')
        options->function = value;
    else if (key == 'n')
        options->top = ew_parse_number(state, value);
    else if (key == OPTION_JSON)
        options->json = true;
    else if (key == OPTION_MATCH)
        options->build = value ? value : ".";
    else if (key == OPTION_FAIL_UNDER)
        options->fail_under = ew_parse_percentage(state, value);
    else if (key == ARGP_KEY_SUCCESS && options->fail_under > 0 && !options->build)
        argp_error(state, "--fail-under needs --match");
    else if (key == ARGP_KEY_NO_ARGS)
        argp_error(state, "name at least one profile or directory");
    else
        return ARGP_ERR_UNKNOWN;
    return 0;
}

static const struct argp parser = {
    .options =
        (const struct argp_option[]){
            {"top", 'n', "N", 0, "List the N hottest functions (default 10)", 0},
            {"function", 'f', "NAME", 0,
             "List the blocks and edges of the functions with this "
             "name, mangled or not; * and ? are wildcards",
             0},
            {"match", OPTION_MATCH, "PATH", OPTION_ARG_OPTIONAL,
             "Say how much of the profile the -fprofile-use build in PATH (default .) could use",
             0},
            {"fail-under", OPTION_FAIL_UNDER, "PERCENT", 0,
             "With --match, exit with 3 if less of the profile's weight matched", 0},
            {"json", OPTION_JSON, NULL, 0, "Print JSON", 0},
            {0}},
    .parser = take_option,
    .args_doc = "INPUT...",
    .doc = "Prints a summary of profiles and their hottest functions, or one function in full."
           "\vExample: edgewise show app.ewprof --function main"};

struct shown {
    const struct ew_record *record;
    uint64_t weight;
};

static int hottest_first(const void *left, const void *right)
{
    const struct shown *a = left, *b = right;
    return a->weight != b->weight ? EW_COMPARE(b->weight, a->weight)
                                  : EW_COMPARE(a->record, b->record);
}

/* The profile's functions by the id that samples know them by. */
struct targets {
    const struct ew_record *records;
    struct ew_map by_id;
};

/* A function, ready to print. */
struct view {
    struct ew_function function;
    struct ew_counts counts;
    const char *name, *file;
    uint64_t weight;
    ew_histogram *samples;
    const struct targets *targets;
};

static uint32_t first_line_of(const struct ew_function *function, uint32_t block)
{
    const struct ew_stretch *stretch =
        &function->stretches.at[function->blocks[block].first_stretch];
    return stretch->line_count ? function->lines.at[stretch->first_line].number : 0;
}

static const char *value_text(struct ew_arena *arena, const struct view *view,
                              enum ew_site_kind kind, uint64_t value)
{
    if (kind == EW_SIZE_SITE)
        return ew_format(arena, value < EW_LARGE_SIZE ? "%" PRIu64 : "%" PRIu64 " or more", value);
    uint32_t target = ew_map_get(&view->targets->by_id, value);
    return target == EW_NONE ? "another function"
                             : ew_demangle(arena, view->targets->records[target].key.name);
}

static void print_sites(struct ew_writer *out, const struct view *view, bool json)
{
    ew_text(out, json ? ",\"sites\":[" : "");
    for (uint32_t s = 0; s < view->function.key.site_count; s++) {
        struct ew_site site = view->function.sites[s];
        const char *kind = site.kind == EW_CALL_SITE ? "call" : "size";
        if (json)
            ew_text_format(out, "%s{\"kind\":\"%s\",\"line\":%u,\"values\":[", s ? "," : "", kind,
                           site.line.number);
        else if (view->samples[s].count > 0)
            ew_text_format(out, "samples of the %s at line %u:\n", kind, site.line.number);
        ew_histogram_keep_commonest(&view->samples[s], SIZE_MAX);
        EW_EACH (bar, view->samples[s]) {
            const char *text = value_text(out->arena, view, site.kind, bar->value);
            if (json) {
                ew_text_json(out,
                             bar == view->samples[s].at ? "{\"value\":" : ",{\"value\":", text);
                ew_text_format(out, ",\"samples\":%" PRIu64 "}", bar->count);
            } else {
                ew_text_format(out, "%14" PRIu64 "  %s\n", bar->count, text);
            }
        }
        ew_text(out, json ? "]}" : "");
    }
    ew_text(out, json ? "]" : "");
}

static void print_text_graph(struct ew_writer *out, const struct view *view)
{
    const struct ew_function *function = &view->function;
    ew_text_format(out, "\n%s at %s:%" PRIu32 "\n%7s %6s %16s  edges\n", view->name, view->file,
                   function->start.number, "block", "line", "count");
    for (uint32_t b = 0; b < function->cfg.block_count; b++) {
        uint32_t line = first_line_of(function, b);
        ew_text_format(out, "%7" PRIu32 " %6.0" PRIu32 " %16" PRIu64, b, line,
                       ew_block_count(function, view->counts, b));
        EW_EACH_OUT (e, &function->cfg, b)
            ew_text_format(out, "  to %" PRIu32 ": %" PRIu64, function->cfg.edge[e].dst,
                           view->counts.edge[e]);
        ew_text(out, "\n");
    }
    print_sites(out, view, false);
}

static void print_json_graph(struct ew_writer *out, const struct view *view)
{
    const struct ew_function *function = &view->function;
    ew_text(out, ",\"blocks\":[");
    for (uint32_t b = 0; b < function->cfg.block_count; b++)
        ew_text_format(out, "%s{\"line\":%" PRIu32 ",\"count\":%" PRIu64 "}", b ? "," : "",
                       first_line_of(function, b), ew_block_count(function, view->counts, b));
    ew_text(out, "],\"edges\":[");
    for (uint32_t e = 0; e < function->cfg.edge_count; e++)
        ew_text_format(out, "%s{\"from\":%" PRIu32 ",\"to\":%" PRIu32 ",\"count\":%" PRIu64 "}",
                       e ? "," : "", function->cfg.edge[e].src, function->cfg.edge[e].dst,
                       view->counts.edge[e]);
    ew_text(out, "]");
    print_sites(out, view, true);
}

static void print_function(struct ew_writer *out, const struct options *options,
                           const struct view *view, uint64_t total)
{
    const struct ew_function *function = &view->function;
    uint64_t entries = ew_block_count(function, view->counts, 0);
    if (!options->json) {
        if (options->function)
            print_text_graph(out, view);
        else
            ew_text_format(out, "%6.2f%% %14" PRIu64 "  %s  %s:%" PRIu32 "\n",
                           100.0 * (double)view->weight / (double)total, entries, view->name,
                           view->file, function->start.number);
        return;
    }
    const char *const fields[][2] = {{"{\"name\":", view->name},
                                     {",\"symbol\":", function->key.name},
                                     {",\"unit\":", function->key.unit},
                                     {",\"file\":", view->file}};
    for (size_t i = 0; i < EW_LENGTH(fields); i++)
        ew_text_json(out, fields[i][0], fields[i][1]);
    ew_text_format(out, ",\"line\":%" PRIu32 ",\"entries\":%" PRIu64 ",\"weight\":%" PRIu64,
                   function->start.number, entries, view->weight);
    if (options->function)
        print_json_graph(out, view);
    ew_text(out, "}");
}

static void print_summary(struct ew_writer *out, const struct options *options,
                          const struct ew_profile *profile, const struct ew_summary *summary)
{
    size_t ran = 0;
    EW_EACH (record, profile->records)
        ran += ew_record_weight(record) > 0;
    if (options->json)
        ew_text_format(out,
                       "{\"runs\":%" PRIu64 ",\"function_count\":%" PRIu64
                       ",\"functions_run\":%zu,\"total\":%" PRIu64 ",\"largest\":%" PRIu64
                       ",\"functions\":[",
                       profile->runs, summary->functions, ran, summary->total, summary->largest);
    else if (!options->function)
        ew_text_format(out,
                       "runs           %" PRIu64 "\nfunctions      %" PRIu64
                       ", of which %zu ran\ntotal count    %" PRIu64 "\nlargest count  %" PRIu64
                       "\n\n%7s %14s  function\n",
                       profile->runs, summary->functions, ran, summary->total, summary->largest,
                       "share", "entries");
}

static int show_record(struct ew_writer *out, const struct options *options,
                       const struct targets *targets, struct shown shown, uint64_t total,
                       struct ew_error *error)
{
    struct ew_arena arena = {0};
    struct view view = {.name = ew_demangle(&arena, shown.record->key.name),
                        .weight = shown.weight,
                        .samples = shown.record->samples,
                        .targets = targets};
    int status = ew_record_decode(&arena, shown.record, &view.function, error);
    if (status == 0) {
        view.counts = ew_function_counts(&arena, &view.function, shown.record->counts);
        view.file = view.function.start.number
                        ? view.function.files.at[view.function.start.file].name
                        : "?";
        print_function(out, options, &view, total);
    }
    ew_arena_free(&arena);
    return status;
}

static int show_matches(struct ew_arena *arena, struct options *options,
                        const struct ew_profile *profile, struct ew_error *error)
{
    ew_found_journals found = {0};
    if (ew_journals_find(arena, (ew_strings){.at = &options->build, .count = 1}, 0, &found,
                         error) != 0)
        return -1;
    return ew_report_matches(
        arena, profile, found,
        (struct ew_match_report){options->top, options->fail_under, options->json}, error);
}

int ew_show_main(struct ew_arena *arena, int argc, char **argv, struct ew_error *error)
{
    struct options options = {.top = 10};
    ew_strings paths = ew_parse_arguments(arena, &parser, argc, argv, &options);
    struct ew_inputs inputs = {.arena = arena};
    static struct ew_profile profile;
    if (ew_add_inputs(&inputs, paths, error) != 0 || ew_inputs_load(&inputs, &profile, error) != 0)
        return -1;
    ew_profile_sort(&profile);
    if (options.build)
        return show_matches(arena, &options, &profile, error);
    EW_VECTOR(struct shown) shown = {0};
    EW_EACH (record, profile.records) {
        if (options.function && !ew_name_matches(record->key.name, options.function))
            continue;
        uint64_t weight = ew_record_weight(record);
        if (options.function || weight > 0)
            EW_PUSH(arena, shown, (struct shown){record, weight});
    }
    if (options.function && shown.count == 0)
        return ew_fail(error, "%s: has no function named '%s'; try a pattern such as '*%s*'",
                       paths.at[0], options.function, options.function);
    EW_SORT(shown, hottest_first);
    if (!options.function)
        shown.count = EW_MIN(shown.count, options.top);

    struct targets targets = {.records = profile.records.at};
    for (uint32_t r = 0; options.function && r < profile.records.count; r++)
        *ew_map_slot(arena, &targets.by_id,
                     ew_target_id(profile.records.at[r].key.name, profile.records.at[r].key.unit)) =
            r;

    struct ew_writer out = {.arena = arena};
    struct ew_summary summary = ew_summarize(&profile);
    print_summary(&out, &options, &profile, &summary);
    for (size_t i = 0; i < shown.count; i++) {
        ew_text(&out, !options.json ? "" : i ? ",\n" : "\n");
        if (show_record(&out, &options, &targets, shown.at[i], summary.total, error) != 0)
            return -1;
    }
    ew_text(&out, options.json ? "]}\n" : "");
    return ew_file_write(NULL, ew_written(&out), error);
}
