#include "opt/transform/scan_loop.h"

#include "opt/transform/scan_stores.h"

/* These bound the search for other idle paths. */
enum { MOST_PATH_BLOCKS = 40, MOST_PATHS = 24, MOST_VISITS = 400 };

/* Nobody wonders why a longer trip is not a scan. */
enum { MOST_CANDIDATE_INSTRUCTIONS = 32 };

/* Unless an option was in use, nothing shows that the bytes that it tests for are rare. */
static const double LEAST_OPTION_SHARE = 0.05;

struct finder {
    struct ew_arena *arena;
    const struct ew_ir_graph *graph;
    const double *probability;
    uint32_t header;
    struct ew_scan *scan;
    ew_ids path;
    unsigned paths, visits;
};

static bool stays_on_level(const struct finder *f, uint32_t edge)
{
    return f->graph->cycles.innermost[f->graph->cfg.edge[edge].dst] == f->header;
}

static bool follow_likeliest_path(struct finder *f)
{
    const struct ew_cfg *cfg = &f->graph->cfg;
    for (uint32_t b = f->header; f->path.count < MOST_PATH_BLOCKS;) {
        uint32_t best = EW_NONE;
        EW_EACH_OUT (e, cfg, b)
            if (ew_cycle_holds(&f->graph->cycles, f->header, cfg->edge[e].dst) &&
                (best == EW_NONE || f->probability[e] > f->probability[best]))
                best = e;
        if (best == EW_NONE || !stays_on_level(f, best))
            return false;
        EW_PUSH(f->arena, f->path, best);
        b = cfg->edge[best].dst;
        if (b == f->header)
            return true;
    }
    return false;
}

static struct ew_trip read_path(const struct finder *f, struct ew_route *route)
{
    ew_blocks blocks = {0};
    *route = (struct ew_route){.probability = 1};
    EW_EACH (e, f->path) {
        EW_PUSH(f->arena, blocks, f->graph->block[f->graph->cfg.edge[*e].src]);
        EW_PUSH(f->arena, route->edges, *e);
        route->probability *= f->probability[*e];
    }
    return ew_trip_read(f->arena, blocks);
}

/* NULL if the block may be skipped. */
static const char *find_effect(LLVMBasicBlockRef block)
{
    EW_EACH_INSTRUCTION (at, block) {
        bool accesses = LLVMIsALoadInst(at) || LLVMIsAStoreInst(at);
        if (accesses && !ew_is_plain_access(at))
            return "an access is volatile, atomic or in another address space";
        if (!accesses && !LLVMIsAPHINode(at) && !LLVMIsABranchInst(at) && !LLVMIsASwitchInst(at) &&
            !ew_is_arithmetic(at) && !ew_calls_named(at, "llvm.assume") &&
            !ew_calls_named(at, "llvm.experimental.noalias.scope.decl"))
            return ew_is_call(at) ? "its usual trip makes a call"
                                  : "its usual trip does more than test and step";
    }
    return NULL;
}

static ew_values find_stores(const struct ew_trip *trip)
{
    ew_values stores = {0};
    EW_EACH (block, trip->blocks)
        EW_EACH_INSTRUCTION (at, *block)
            if (LLVMIsAStoreInst(at))
                EW_PUSH(trip->arena, stores, at);
    return stores;
}

static const char *check_variables(struct ew_scan *scan)
{
    EW_EACH (variable, scan->trip.variables) {
        scan->carries |= variable->is_carried;
        if (variable->is_carried && !ew_trip_can_recompute(&scan->trip, variable->next))
            return "it accumulates a value";
    }
    return NULL;
}

static const char *find_stride(struct ew_scan *scan)
{
    EW_EACH (test, scan->tests) {
        for (unsigned i = 0; i < ew_test_byte_count(test); i++) {
            if (scan->stride != 0 && scan->stride != test->byte[i].address.step)
                return "its addresses move at different rates";
            scan->stride = (int)test->byte[i].address.step;
        }
    }
    return scan->stride == 0 ? "no test of its bytes ends it" : NULL;
}

static bool steps_alike(const struct ew_trip *a, const struct ew_trip *b)
{
    for (size_t i = 0; i < a->variables.count; i++) {
        struct ew_variable x = a->variables.at[i], y = b->variables.at[i];
        if (x.is_carried != y.is_carried || (x.is_carried ? x.next != y.next : x.step != y.step))
            return false;
    }
    EW_EACH (index, b->narrow_indices)
        if (!ew_trip_has_narrow_index(a, *index))
            return false;
    return true;
}

/* Unites the classes, if the tests differ in just one and it brings new bytes. */
static bool unite_tests(ew_tests *known, ew_tests tests)
{
    size_t differing = 0, differences = 0;
    for (size_t i = 0; i < tests.count; i++) {
        if (!ew_tests_match(&known->at[i], &tests.at[i], 0))
            return false;
        if (!ew_classes_equal(&known->at[i].class, &tests.at[i].class)) {
            differing = i;
            differences++;
        }
    }
    bool grows = false;
    for (size_t byte = 0; differences == 1 && byte < EW_BYTE_VALUES; byte++) {
        grows |= tests.at[differing].class.has[byte] > known->at[differing].class.has[byte];
        known->at[differing].class.has[byte] |= tests.at[differing].class.has[byte];
    }
    return grows;
}

/* If an option chooses between two paths, keeps the bytes that are idle either way. */
static bool drop_option(ew_tests *known, ew_tests tests)
{
    size_t option = tests.count;
    for (size_t i = 0; i < tests.count; i++) {
        if (ew_tests_match(&known->at[i], &tests.at[i], 0))
            continue;
        if (option < tests.count || tests.at[i].kind != EW_INVARIANT)
            return false;
        struct ew_test opposite = tests.at[i];
        opposite.predicate = ew_negated(opposite.predicate);
        if (!ew_tests_match(&known->at[i], &opposite, 0))
            return false;
        option = i;
    }
    if (option == tests.count)
        return false;
    known->count = 0;
    for (size_t i = 0; i < tests.count; i++) {
        for (size_t byte = 0; byte < EW_BYTE_VALUES; byte++)
            known->at[i].class.has[byte] &= tests.at[i].class.has[byte];
        if (i != option)
            known->at[known->count++] = known->at[i];
    }
    return true;
}

static void join_path(struct finder *f)
{
    struct ew_scan *scan = f->scan;
    struct ew_route route;
    struct ew_trip trip = read_path(f, &route);
    ew_tests tests = {0};
    ew_values stores = find_stores(&trip);
    f->paths++;
    if (ew_read_tests(&trip, &tests) || tests.count != scan->tests.count ||
        !steps_alike(&scan->trip, &trip) || stores.count != scan->stores.count)
        return;
    for (size_t i = 0; i < stores.count; i++)
        if (stores.at[i] != scan->stores.at[i])
            return;
    if (unite_tests(&scan->tests, tests) ||
        (!scan->carries && route.probability >= LEAST_OPTION_SHARE &&
         drop_option(&scan->tests, tests)))
        EW_PUSH(f->arena, scan->idle, route);
}

static void join_paths_from(struct finder *f, uint32_t b)
{
    if (f->visits++ >= MOST_VISITS || f->path.count >= MOST_PATH_BLOCKS ||
        find_effect(f->graph->block[b]))
        return;
    EW_EACH_OUT (e, &f->graph->cfg, b) {
        if (!stays_on_level(f, e) || f->paths >= MOST_PATHS)
            continue;
        EW_PUSH(f->arena, f->path, e);
        if (f->graph->cfg.edge[e].dst == f->header)
            join_path(f);
        else
            join_paths_from(f, f->graph->cfg.edge[e].dst);
        f->path.count--;
    }
}

static bool loads_a_byte(const struct finder *f)
{
    EW_EACH (e, f->path)
        EW_EACH_INSTRUCTION (at, f->graph->block[f->graph->cfg.edge[*e].src])
            if (LLVMIsALoadInst(at) &&
                LLVMTypeOf(at) == LLVMInt8TypeInContext(LLVMGetTypeContext(LLVMTypeOf(at))))
                return true;
    return false;
}

static const char *read_scan(struct finder *f)
{
    struct ew_scan *scan = f->scan;
    const char *obstacle = NULL;
    EW_EACH (block, scan->trip.blocks)
        if ((obstacle = find_effect(*block)))
            return obstacle;
    scan->stores = find_stores(&scan->trip);
    scan->carries = scan->stores.count > 0;
    if ((obstacle = ew_check_stores(&scan->trip, scan->stores)) ||
        (obstacle = check_variables(scan)) ||
        (obstacle = ew_read_tests(&scan->trip, &scan->tests)) || (obstacle = find_stride(scan)))
        return obstacle;
    f->path.count = 0;
    if (scan->stride == 1 || scan->stride == -1)
        join_paths_from(f, f->header);
    return NULL;
}

static unsigned count_instructions(ew_blocks blocks)
{
    unsigned count = 0;
    EW_EACH (block, blocks)
        EW_EACH_INSTRUCTION (at, *block)
            count += !LLVMIsAPHINode(at);
    return count;
}

bool ew_scan_find(struct ew_arena *arena, const struct ew_ir_graph *graph,
                  struct ew_estimate estimate, uint32_t header, struct ew_scan *scan,
                  const char **obstacle)
{
    struct finder f = {arena, graph, estimate.probability, header, scan, {0}, 0, 0};
    if (graph->cycles.irreducible[header] || !follow_likeliest_path(&f) || !loads_a_byte(&f))
        return false;
    struct ew_route route;
    *scan = (struct ew_scan){.estimate = estimate, .trip = read_path(&f, &route)};
    EW_PUSH(arena, scan->idle, route);
    if (!ew_trip_tests_bytes(scan->trip))
        return false;
    *obstacle = read_scan(&f);
    return !*obstacle || count_instructions(scan->trip.blocks) <= MOST_CANDIDATE_INSTRUCTIONS;
}
