#include "cli/listing.h"

#include "base/demangle.h"
#include "base/text.h"
#include "profdata/counts.h"
#include "profdata/loss.h"
#include "profdata/samples.h"

#include <inttypes.h>

/* A function, ready to print. */
struct view {
    struct ew_function function;
    struct ew_counts counts;
    const char *name, *file;
    uint64_t weight;
    ew_histogram *samples;
    const struct ew_digest *digest;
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
    const char *target = ew_digest_target(view->digest, value);
    return target ? ew_demangle(arena, target) : "another function";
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

static void print_function(struct ew_writer *out, const struct view *view, bool json)
{
    uint64_t total = view->digest->summary.total;
    const struct ew_function *function = &view->function;
    uint64_t entries = ew_block_count(function, view->counts, 0);
    if (!json) {
        if (view->digest->pattern)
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
    if (view->digest->pattern)
        print_json_graph(out, view);
    ew_text(out, "}");
}

static void print_summary(struct ew_writer *out, const struct ew_digest *digest, bool json)
{
    const struct ew_summary *summary = &digest->summary;
    if (json)
        ew_text_format(out,
                       "{\"runs\":%" PRIu64 ",\"function_count\":%" PRIu64
                       ",\"functions_run\":%" PRIu64 ",\"total\":%" PRIu64 ",\"largest\":%" PRIu64
                       ",\"functions\":[",
                       digest->runs, summary->functions, digest->functions_run, summary->total,
                       summary->largest);
    else if (!digest->pattern)
        ew_text_format(out,
                       "runs           %" PRIu64 "\nfunctions      %" PRIu64 ", of which %" PRIu64
                       " ran\ntotal count    %" PRIu64 "\nlargest count  %" PRIu64
                       "\n\n%7s %14s  function\n",
                       digest->runs, summary->functions, digest->functions_run, summary->total,
                       summary->largest, "share", "entries");
}

static int print_record(struct ew_writer *out, const struct ew_digest *digest,
                        struct ew_ranked shown, bool json, struct ew_error *error)
{
    struct ew_arena arena = {0};
    struct view view = {.name = ew_demangle(&arena, shown.record->key.name),
                        .weight = shown.weight,
                        .samples = shown.record->samples,
                        .digest = digest};
    int status = ew_record_decode(&arena, shown.record, &view.function, error);
    if (status == 0) {
        view.counts = ew_function_counts(&arena, &view.function, shown.record->counts);
        view.file = view.function.start.number
                        ? view.function.files.at[view.function.start.file].name
                        : "?";
        print_function(out, &view, json);
    }
    ew_arena_free(&arena);
    return status;
}

int ew_list_digest(struct ew_writer *out, const struct ew_digest *digest, bool json,
                   struct ew_error *error)
{
    print_summary(out, digest, json);
    EW_EACH (chosen, digest->chosen) {
        ew_text(out, !json ? "" : chosen == digest->chosen.at ? "\n" : ",\n");
        if (print_record(out, digest, *chosen, json, error) != 0)
            return -1;
    }
    if (json) {
        ew_text(out, "]");
        ew_losses_json(out, digest->losses);
        ew_text(out, "}\n");
    }
    return 0;
}
