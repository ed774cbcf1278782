/* A unified diff, and the lines that it maps. */
#include "base/os/path.h"
#include "coverage/read/diff.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size_bytes)
{
    struct ew_arena arena = {0};
    struct ew_diff diff = {0};
    struct ew_error error;
    const struct ew_diff_places places = {.root = ew_path_real(&arena, ".")};
    if (ew_diff_parse(&arena, ew_fuzz_text(&arena, data, size_bytes), "diff", &places, &diff,
                      &error) == 0) {
        EW_EACH (file, diff.files) {
            EW_EACH (span, file->spans)
                ew_diff_old_line(file, span->first);
            ew_diff_old_line(file, UINT32_MAX);
        }
    }
    ew_arena_free(&arena);
    return 0;
}
