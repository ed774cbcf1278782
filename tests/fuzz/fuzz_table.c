/* A sampling build's table of marks and its graphs, and the inference on them. */
#include "cfg/fit.h"
#include "profdata/perf/table.h"
#include "tests/fuzz/fuzz.h"

static void read_table(struct ew_arena *arena, struct ew_bytes table)
{
    struct ew_reader in = ew_read(table);
    struct ew_sampled_binary binary = {0};
    ew_symbols symbols = {0};
    EW_PUSH(arena, binary.modules,
            (struct ew_marked_module){.owner = ew_get_u64(&in), .file = "a.c"});
    EW_PUSH(arena, binary.segments, (struct ew_segment){0, 0, UINT32_MAX});
    EW_PUSH(arena, symbols, ew_symbol_for("main", "", 4096, 4096));
    EW_PUSH(arena, symbols, ew_symbol_for("main", "a.c", 8192, 4096));
    ew_table_read(arena, table, symbols, &binary);
    if (ew_binary_add_sample(arena, &binary, 0, 9000, 1)) {
        const struct ew_range *range = &binary.ranges.at[binary.hits.at[0].range];
        assert(range->start <= 9000 && range->end > 9000);
    }
}

static void infer(struct ew_arena *arena, struct ew_reader in)
{
    struct ew_sample_graph graph = ew_sample_graph_decode(arena, &in);
    if (in.failed)
        return;
    struct ew_dfs dfs = ew_dfs_run(arena, &graph.cfg);
    struct ew_cycles cycles = ew_cycles_find(arena, &graph.cfg, &dfs);
    struct ew_fit fit = {.cfg = &graph.cfg,
                         .cycles = &cycles,
                         .probability = graph.probability,
                         .seen = EW_NEW(arena, struct ew_observation, graph.cfg.block_count)};
    for (uint32_t b = 0; b < graph.cfg.block_count; b++)
        fit.seen[b] = (struct ew_observation){(double)ew_get_number(&in), graph.has_counter[b], 2};
    ew_fit_counts(arena, &fit);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size_bytes)
{
    struct ew_arena arena = {0};
    struct ew_bytes parts[2];
    ew_fuzz_split(&arena, ew_read((struct ew_bytes){data, size_bytes}), parts);
    read_table(&arena, parts[0]);
    infer(&arena, ew_read(parts[1]));
    ew_arena_free(&arena);
    return 0;
}
