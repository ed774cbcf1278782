#include "profdata/gcov/data.h"

#include "base/map.h"
#include "base/os/file.h"

#include <errno.h>

static bool read_counters(struct ew_gcov_data *data, const struct ew_gcov_record *record,
                          unsigned kind)
{
    size_t size = record->zero_bytes + ew_left(&record->body);
    if (data->functions.count == 0 || size % sizeof(uint64_t) != 0)
        return false;
    struct ew_gcov_function_data *function = &data->functions.at[data->functions.count - 1];
    bool repeated = function->kind[kind].present;
    function->kind[kind] = (struct ew_gcov_counters){
        true, size / sizeof(uint64_t), ew_left(&record->body) ? record->body.at : NULL};
    return !repeated && !function->is_placeholder;
}

static bool read_record(struct ew_arena *arena, struct ew_gcov_data *data,
                        struct ew_gcov_record *record)
{
    struct ew_reader *in = &record->body;
    for (unsigned kind = 0; kind < EW_COUNTER_KINDS; kind++)
        if (record->tag == EW_TAG_COUNTERS(kind))
            return read_counters(data, record, kind);
    if (record->tag == EW_TAG_FUNCTION) {
        struct ew_gcov_function_data function = {.is_placeholder = ew_left(in) == 0};
        if (!function.is_placeholder) {
            function.ident = ew_get_u32(in);
            function.line_checksum = ew_get_u32(in);
            function.graph_checksum = ew_get_u32(in);
        }
        EW_PUSH(arena, data->functions, function);
    } else if (record->tag == EW_TAG_SUMMARY || record->tag == EW_TAG_OLD_SUMMARY) {
        ew_get_raw(in, record->tag == EW_TAG_OLD_SUMMARY ? 8 : 0);
        data->runs = ew_get_u32(in);
        data->sum_of_largest = record->tag == EW_TAG_SUMMARY ? ew_get_u32(in) : 0;
        data->summary_is_last = data->functions.count > 0;
    }
    return !in->failed;
}

int ew_gcov_read_data(struct ew_arena *arena, struct ew_bytes file, struct ew_gcov_data *data,
                      const char *path, struct ew_error *error)
{
    *data = (struct ew_gcov_data){0};
    struct ew_reader in = ew_read(file);
    if (ew_gcov_read_header(&in, EW_GCDA_MAGIC, &data->header, path, error) != 0)
        return -1;
    struct ew_gcov_record record;
    bool terminated, sound = true;
    while (sound && ew_gcov_next(&in, &data->header, &record, &terminated))
        sound = read_record(arena, data, &record);
    if (sound && !in.failed && terminated && ew_left(&in) <= 4)
        return 0;
    return ew_fail(
        error, "%s: gcov data is damaged or cut short; delete it and run the program again", path);
}

static bool attach_function(struct ew_gcov_function *function,
                            const struct ew_gcov_function_data *data)
{
    const struct ew_gcov_counters *arcs = &data->kind[EW_ARC_COUNTERS],
                                  *masks = &data->kind[EW_CONDITION_COUNTERS];
    function->has_data = true;
    function->counters = arcs->values;
    function->condition_masks = function->condition_count ? masks->values : NULL;
    return function->line_checksum == data->line_checksum &&
           function->graph_checksum == data->graph_checksum &&
           arcs->count == function->counter_count &&
           (function->condition_count == 0 || masks->count == 2 * function->condition_count);
}

int ew_gcov_attach_data(struct ew_arena *arena, struct ew_gcov_unit *unit,
                        const struct ew_gcov_data *data, const char *path, struct ew_error *error)
{
    bool matches =
        data->header.stamp == unit->header.stamp && data->header.version == unit->header.version;
    struct ew_map by_ident = {0};
    for (uint32_t f = 0; f < unit->functions.count; f++)
        *ew_map_slot(arena, &by_ident, unit->functions.at[f].ident) = f;
    EW_EACH (function, data->functions) {
        uint32_t f = ew_map_get(&by_ident, function->ident);
        matches &= function->is_placeholder ||
                   (f != EW_NONE && attach_function(&unit->functions.at[f], function));
    }
    unit->has_data = true;
    unit->runs = data->runs;
    return matches ? 0
                   : ew_fail(error,
                             "%s: does not match its .gcno, which is from another compilation; "
                             "delete it and run the program again",
                             path);
}

int ew_gcov_load(struct ew_arena *arena, const char *notes_path, const char *data_path,
                 struct ew_gcov_unit *unit, struct ew_error *error)
{
    struct ew_bytes file;
    if (ew_file_read(arena, notes_path, &file, error) != 0 ||
        ew_gcov_read_notes(arena, file, unit, notes_path, error) != 0)
        return -1;
    if (ew_file_read(arena, data_path, &file, error) != 0)
        return errno == ENOENT ? 0 : -1;
    struct ew_gcov_data data;
    if (ew_gcov_read_data(arena, file, &data, data_path, error) != 0)
        return -1;
    return ew_gcov_attach_data(arena, unit, &data, data_path, error);
}
