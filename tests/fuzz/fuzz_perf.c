/* What `perf buildid-list` and `perf script` print. The input stands in for both. */
#include "base/text/lines.h"
#include "profdata/perf/perf.h"
#include "tests/fuzz/fuzz.h"

static struct ew_arena arena;
static ew_lines output;

static bool print_lines(const char *const *command, void (*take)(void *context, char *line),
                        void *context)
{
    (void)command;
    EW_EACH (line, output)
        take(context, ew_copy(&arena, line->data, line->size));
    return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size_bytes)
{
    output = ew_split_lines(&arena, (struct ew_bytes){data, size_bytes});
    struct ew_sampled_binary binary = {0};
    EW_PUSH(&arena, binary.segments, (struct ew_segment){.size_bytes = UINT32_MAX});
    EW_PUSH(&arena, binary.ranges, (struct ew_range){.start = 0x1000, .end = 0x2000});
    ew_recorded_files files = {0};
    struct ew_sample_counts counts = {0};
    struct ew_error error;
    assert(ew_perf_list_files(&arena, print_lines, ".", &files, &error) == 0);
    EW_EACH (file, files)
        file->binary = &binary;
    assert(ew_perf_read_samples(&arena, print_lines, ".", files, &counts, &error) == 0);
    assert(counts.used <= counts.all && counts.all <= output.count);
    ew_arena_free(&arena);
    return 0;
}
