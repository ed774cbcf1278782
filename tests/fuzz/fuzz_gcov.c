/* A .gcno and a .gcda file, as a report and as a merge read them. */
#include "coverage/read/gcc.h"
#include "profdata/gcov/sum.h"
#include "tests/fuzz/fuzz.h"

static struct ew_error error;

static void merge(struct ew_arena *arena, const struct ew_gcov_data *data, size_t input_bytes)
{
    struct ew_gcov_sum sum = {.arena = arena};
    if (ew_gcov_sum_add(&sum, data, 1, "first", &error) != 0)
        return;
    assert(ew_gcov_sum_add(&sum, data, 3, "second", &error) == 0);
    struct ew_writer out = {.arena = arena};
    ew_gcov_sum_write(&out, &sum);
    assert(out.count <= input_bytes + 64);
}

static void report(struct ew_arena *arena, const struct ew_gcov_unit *unit)
{
    struct ew_coverage coverage = {0};
    struct ew_covered_file **files = EW_NEW(arena, struct ew_covered_file *, unit->files.count);
    for (size_t f = 0; f < unit->files.count; f++)
        files[f] = ew_coverage_file(&coverage, unit->files.at[f]);
    ew_cover_gcov_unit(&coverage, unit, files, NULL, "notes", &error);
    ew_arena_free(&coverage.arena);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size_bytes)
{
    struct ew_arena arena = {0};
    struct ew_bytes parts[2];
    ew_fuzz_split(&arena, ew_read((struct ew_bytes){data, size_bytes}), parts);
    struct ew_gcov_data counts;
    struct ew_gcov_unit unit;
    bool has_counts = ew_gcov_read_data(&arena, parts[1], &counts, "data", &error) == 0;
    if (has_counts)
        merge(&arena, &counts, parts[1].size);
    if (ew_gcov_read_notes(&arena, parts[0], &unit, "notes", &error) == 0 &&
        (!has_counts || ew_gcov_attach_data(&arena, &unit, &counts, "data", &error) == 0))
        report(&arena, &unit);
    ew_arena_free(&arena);
    return 0;
}
