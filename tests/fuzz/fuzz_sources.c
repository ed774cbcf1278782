/* Two versions of a C or C++ file, as `edgewise tests --diff` takes them apart and compares them.
 */
#include "coverage/impact/selection.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size_bytes)
{
    struct ew_arena arena = {0};
    struct ew_bytes parts[2];
    ew_fuzz_split(&arena, ew_read((struct ew_bytes){data, size_bytes}), parts);
    struct ew_changes changes = {.project.arena = &arena};
    struct ew_change change = {.name = "a.cpp"};
    for (int side = 0; side < 2; side++) {
        change.versions[side] =
            ew_project_add(&changes.project, change.name,
                           ew_fuzz_text(&arena, parts[side].data, parts[side].size));
        change.versions[side]->is_recorded = true;
    }
    EW_PUSH(&arena, changes.list, change);
    ew_project_scan(&changes.project);
    /* The one test loads nothing, so no change takes all tests and ends the work early. */
    struct ew_test_index index = {
        .roster = {.store = &index.store, .names = {(const char *[]){"t"}, 1, 1}},
        .notes.store = &index.store};
    ew_judge_changes(&index, &changes, ew_bits_new(&arena, 1));
    ew_arena_free(&arena);
    return 0;
}
