/* An LCOV tracefile. */
#include "coverage/read/tracefile.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size_bytes)
{
    struct ew_coverage coverage = {0};
    struct ew_error error;
    ew_tracefile_parse((struct ew_tracefile_target){.coverage = &coverage},
                       ew_fuzz_text(&coverage.arena, data, size_bytes), "lcov", &error);
    ew_arena_free(&coverage.arena);
    return 0;
}
