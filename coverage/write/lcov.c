/* An LCOV tracefile, in the records of lcov 1.x, which every later tool reads. */
#include "coverage/write/format.h"

static void write_totals(struct ew_writer *out, const char *found, const char *hit,
                         struct ew_ratio ratio)
{
    ew_text_number(out, found, ratio.total);
    ew_text_number(out, hit, ratio.hit);
}

/* A name must be unique within its file, and lcov 1.x reads one only as far as its first comma. */
static const char *unique_name(struct ew_arena *arena, struct ew_map *seen,
                               const struct ew_covered_function *function)
{
    const char *name = function->name;
    uint32_t *uses =
        ew_map_slot(arena, seen, ew_string_key(ew_copy(arena, name, strcspn(name, ","))));
    return ++*uses == 0 ? name : ew_format(arena, "[%u] %s", *uses + 1, name);
}

static void write_file(struct ew_writer *out, const struct ew_report *report, size_t index)
{
    const struct ew_covered_file *file = report->coverage.files.at[index];
    struct ew_totals totals = ew_file_totals(file);
    ew_text(out, "TN:\nSF:");
    for (const char *at = file->path; *at; at++)
        ew_put_raw(out, *at == '\n' ? "?" : at, 1);

    const char **names = EW_NEW(out->arena, const char *, file->functions.count);
    struct ew_map seen = {0};
    for (int counts = 0; counts <= 1; counts++) {
        for (size_t f = 0; f < file->functions.count; f++) {
            const struct ew_covered_function *function = &file->functions.at[f];
            names[f] = counts ? names[f] : unique_name(out->arena, &seen, function);
            ew_text_number(out,
                           counts ? "\nFNDA:" : "\nFN:", counts ? function->count : function->line);
            ew_text(out, ",");
            ew_text_printable(out, ew_bytes_of(names[f]));
        }
    }
    write_totals(out, "\nFNF:", "\nFNH:", totals.of[EW_FUNCTIONS]);
    EW_EACH (branch, file->branches) {
        ew_text_number(out, "\nBRDA:", branch->line);
        ew_text_number(out, ",", branch->decision);
        ew_text_number(out, ",", branch->outcome);
        if (branch->reached)
            ew_text_number(out, ",", branch->count);
        else
            ew_text(out, ",-");
    }
    write_totals(out, "\nBRF:", "\nBRH:", totals.of[EW_BRANCHES]);
    EW_EACH (line, file->lines) {
        ew_text_number(out, "\nDA:", line->line);
        ew_text_number(out, ",", line->count);
    }
    write_totals(out, "\nLF:", "\nLH:", totals.of[EW_LINES]);
    ew_text(out, "\nend_of_record\n");
}

const struct ew_format ew_lcov_format = {.file = write_file};
