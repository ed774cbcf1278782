/* A sampling build's table of marks and its graphs, and the inference on them. */
#include "cfg/infer.h"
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
    const struct ew_range *range = ew_binary_find(&binary, 0, 9000);
    assert(!range || (range->start <= 9000 && range->end > 9000));
}

static void infer(struct ew_arena *arena, struct ew_reader in)
{
    struct ew_sample_graph graph = ew_sample_graph_decode(arena, &in);
    if (in.failed)
        return;
    struct ew_dfs dfs = ew_dfs_run(arena, &graph.cfg);
    struct ew_cycles cycles = ew_cycles_find(arena, &graph.cfg, &dfs);
    struct ew_evidence evidence = ew_no_evidence(arena, &graph.cfg);
    for (uint32_t b = 0; b < graph.cfg.block_count; b++)
        evidence.block[b] = (struct ew_flow_target){ew_get_number(&in), graph.has_counter[b],
                                                    2 * graph.has_counter[b]};
    ew_infer_counts(arena, &graph.cfg, &cycles, graph.probability, evidence);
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
