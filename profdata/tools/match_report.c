#include "profdata/tools/match_report.h"

#include "base/hash.h"
#include "base/text/demangle.h"
#include "base/text/json.h"

static const char *const RESULTS[] = {
    [EW_EXACT] = "exact", [EW_RECOVERED] = "recovered", [EW_UNMATCHED] = "dropped"};

struct row {
    const struct ew_record *record;
    struct ew_match_entry entry;
    double weight;
};

struct table {
    EW_VECTOR(struct row) rows;
    double total, weights[EW_LENGTH(RESULTS)];
};

static uint64_t key_of(const char *name, const char *unit)
{
    return ew_hash(name, strlen(name), ew_string_key(unit));
}

static int worst_first(const void *left, const void *right)
{
    const struct row *a = left, *b = right;
    bool exact[] = {a->entry.result == EW_EXACT, b->entry.result == EW_EXACT};
    return exact[0] != exact[1]     ? EW_COMPARE(exact[0], exact[1])
           : a->weight != b->weight ? EW_COMPARE(b->weight, a->weight)
                                    : EW_COMPARE(a->record, b->record);
}

/* A function compiled in several files is reported with its best match. */
static void take_entry(struct table *table, const struct ew_map *row_of,
                       const struct ew_match_entry *entry)
{
    uint32_t index = ew_map_get(row_of, key_of(entry->old_name, entry->old_unit));
    if (index >= table->rows.count)
        return;
    struct ew_match_entry *best = &table->rows.at[index].entry;
    if (entry->result < best->result ||
        (entry->result == best->result && entry->kept_permille > best->kept_permille))
        *best = *entry;
}

static struct table tabulate(struct ew_arena *arena, const struct ew_profile *profile,
                             ew_found_journals found)
{
    struct table table = {0};
    struct ew_map row_of = {0};
    EW_EACH (record, profile->records) {
        uint64_t weight = ew_record_weight(record);
        if (weight == 0)
            continue;
        uint32_t *index = ew_map_slot(arena, &row_of, key_of(record->key.name, record->key.unit));
        if (*index >= table.rows.count) {
            *index = (uint32_t)table.rows.count;
            EW_PUSH(arena, table.rows,
                    (struct row){record, {.name = record->key.name, .result = EW_UNMATCHED}, 0});
        }
        table.rows.at[*index].weight += (double)weight;
        table.total += (double)weight;
    }
    EW_EACH (file, found)
        EW_EACH (entry, file->journal.matches)
            take_entry(&table, &row_of, entry);
    EW_EACH (row, table.rows) {
        double kept = row->weight * row->entry.kept_permille / 1000;
        table.weights[row->entry.result] += kept;
        table.weights[EW_UNMATCHED] += row->weight - kept;
    }
    EW_SORT(table.rows, worst_first);
    table.total = EW_MAX(table.total, 1);
    return table;
}

static void print_json(struct ew_writer *out, const struct table *table)
{
    enum { DECIMALS = 9 };
    struct ew_json json = {.out = out};
    ew_json_open(&json, NULL, "{");
    for (size_t r = 0; r < EW_LENGTH(RESULTS); r++)
        ew_json_real(&json, RESULTS[r], table->weights[r] / table->total, DECIMALS);
    ew_json_open(&json, "functions", "[");
    EW_EACH (row, table->rows) {
        ew_json_new_line(&json);
        ew_json_open(&json, NULL, "{");
        ew_json_string(&json, "name", ew_demangle(out->arena, row->record->key.name));
        ew_json_string(&json, "unit", row->record->key.unit);
        ew_json_string(&json, "now", ew_demangle(out->arena, row->entry.name));
        ew_json_real(&json, "share", row->weight / table->total, DECIMALS);
        ew_json_string(&json, "result", RESULTS[row->entry.result]);
        ew_json_real(&json, "kept", row->entry.kept_permille / 1000.0, 3);
        ew_json_close(&json, "}");
    }
    ew_json_close(&json, "]");
    ew_json_close(&json, "}");
    ew_text(out, "\n");
}

static void print_text(struct ew_writer *out, const struct table *table, uint64_t top)
{
    ew_text(out, "profile weight:");
    for (size_t r = 0; r < EW_LENGTH(RESULTS); r++)
        ew_text_format(out, "%s %.2f%% %s", r ? "," : "", 100 * table->weights[r] / table->total,
                       RESULTS[r]);
    ew_text(out, "\n");
    for (size_t i = 0;
         i < table->rows.count && i < top && table->rows.at[i].entry.result != EW_EXACT; i++) {
        const struct row *row = &table->rows.at[i];
        const char *name = ew_demangle(out->arena, row->record->key.name);
        if (strcmp(row->entry.name, row->record->key.name) != 0)
            name =
                ew_format(out->arena, "%s, now %s", name, ew_demangle(out->arena, row->entry.name));
        ew_text_format(out, "%s%6.2f%%  %-9s %4u%%  ",
                       i ? "" : "\n  share  result     kept  function\n",
                       100 * row->weight / table->total, RESULTS[row->entry.result],
                       row->entry.kept_permille / 10);
        ew_text_printable(out, ew_bytes_of(name));
        ew_text(out, "\n");
    }
}

double ew_write_match_report(struct ew_writer *out, const struct ew_profile *profile,
                             ew_found_journals found, uint64_t top, bool json)
{
    struct table table = tabulate(out->arena, profile, found);
    if (json)
        print_json(out, &table);
    else
        print_text(out, &table, top);
    return table.rows.count == 0 ? 0 : 100 - 100 * table.weights[EW_UNMATCHED] / table.total;
}
