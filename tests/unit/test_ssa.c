/* The phi builder, after a block has been copied for one of its predecessors. */
#include "base/text/text.h"
#include "opt/transform/loop_prefix.h"
#include "tests/unit/modules.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/ExecutionEngine.h>
#include <llvm-c/Transforms/PassBuilder.h>

static LLVMValueRef function_of(const struct ew_job *job)
{
    return LLVMGetNamedFunction(job->module, "f");
}

static void copy_for(struct ew_job *job, LLVMBasicBlockRef block, LLVMBasicBlockRef predecessor)
{
    ew_copied_blocks copied = {0};
    ew_copy_loop_prefix(job, &job->arena, &block, 1, predecessor, &copied);
    ew_ssa_repair(job, function_of(job), copied);
    assert_false(LLVMVerifyFunction(function_of(job), LLVMPrintMessageAction));
}

/* After copying `shared` for `left`: the name of the block of each phi. */
static void assert_phis(const char *text, const char *expected)
{
    struct ew_job job = ew_test_job(text);
    copy_for(&job, LLVMValueAsBasicBlock(ew_test_named(&job, "shared")),
             LLVMValueAsBasicBlock(ew_test_named(&job, "left")));
    const char *found = "";
    EW_EACH_BLOCK (block, function_of(&job))
        EW_EACH_PHI (phi, block)
            found = ew_format(&job.arena, "%s%s ", found, LLVMGetBasicBlockName(block));
    assert_string_equal(found, expected);
    ew_test_job_free(&job);
}

#define SHARED                                                                                     \
    "define i32 @f(i1 %c, i32 %n) {\n"                                                             \
    "  br i1 %c, label %left, label %right\n"                                                      \
    "left: br label %shared\n"                                                                     \
    "right: br label %shared\n"                                                                    \
    "shared: %x = add i32 %n, 1\n"

static void test_a_phi_goes_where_the_two_definitions_meet(void **state)
{
    (void)state;
    assert_phis(SHARED "br label %join\n"
                       "join: br label %use\n"
                       "use: ret i32 %x }",
                "join ");
}

static void test_a_value_that_is_not_used_later_gets_no_phi(void **state)
{
    (void)state;
    assert_phis(SHARED "%y = add i32 %x, 1  br label %join\n"
                       "join: ret i32 %n }",
                "");
}

static void test_only_the_joins_that_a_use_reaches_get_one(void **state)
{
    (void)state;
    assert_phis(SHARED "br i1 %c, label %uses, label %ignores\n"
                       "uses: ret i32 %x\n"
                       "ignores: ret i32 0 }",
                "uses ");
}

static void test_a_phi_has_an_entry_for_each_case_of_a_switch(void **state)
{
    (void)state;
    assert_phis(SHARED "switch i32 %n, label %join [i32 1, label %join  i32 2, label %join]\n"
                       "join: ret i32 %x }",
                "join ");
}

/* Each block mixes three variables, and goes on by their values until the fuel is used up. */
static const char *random_function(struct ew_arena *arena, uint64_t *seed)
{
    struct ew_cfg cfg = ew_test_random_function(arena, seed, 12).cfg;
    struct ew_writer text = {.arena = arena};
    ew_text(&text, "define i32 @f(i32 %n) { %fuel = alloca i32  store i32 40, ptr %fuel\n");
    for (int v = 0; v < 3; v++)
        ew_text_format(&text, "%%v%d = alloca i32  store i32 %%n, ptr %%v%d\n", v, v);
    ew_text(&text, "br label %b0\n");
    for (uint32_t b = 0; b < cfg.block_count; b++) {
        uint32_t from = ew_test_random(seed, 3), to = ew_test_random(seed, 3);
        ew_text_format(&text,
                       "b%1$u: %%a%1$u = load i32, ptr %%v%2$u  %%c%1$u = load i32, ptr %%v%3$u\n"
                       "%%m%1$u = mul i32 %%a%1$u, 1000003  %%x%1$u = xor i32 %%c%1$u, %1$u\n"
                       "%%s%1$u = add i32 %%m%1$u, %%x%1$u  store i32 %%s%1$u, ptr %%v%3$u\n"
                       "%%f%1$u = load i32, ptr %%fuel  %%g%1$u = sub i32 %%f%1$u, 1\n"
                       "store i32 %%g%1$u, ptr %%fuel  %%e%1$u = icmp eq i32 %%g%1$u, 0\n"
                       "%%r%1$u = urem i32 %%s%1$u, %4$u\n"
                       "%%w%1$u = select i1 %%e%1$u, i32 -1, i32 %%r%1$u\n"
                       "switch i32 %%w%1$u, label %%done [",
                       b, from, to, EW_MAX(ew_out_degree(&cfg, b), 1));
        for (uint32_t i = 0; i < ew_out_degree(&cfg, b); i++)
            ew_text_format(&text, "i32 %u, label %%b%u ", i, cfg.edge[ew_out_edge(&cfg, b, i)].dst);
        ew_text(&text, "]\n");
    }
    ew_text(&text, "done: %p = load i32, ptr %v0  %q = load i32, ptr %v1  %r = load i32, ptr %v2\n"
                   "%s = sub i32 %p, %q  %t = xor i32 %s, %r  ret i32 %t }");
    return ew_copy(arena, text.at, text.count);
}

/* A hash of the function's results for some arguments. */
static uint64_t interpret(struct ew_job *job)
{
    LLVMExecutionEngineRef engine;
    char *message;
    assert_false(LLVMCreateInterpreterForModule(&engine, job->module, &message));
    uint64_t hash = 0;
    for (unsigned n = 1; n <= 20; n++) {
        LLVMGenericValueRef argument =
            LLVMCreateGenericValueOfInt(LLVMInt32TypeInContext(job->context), n, false);
        LLVMGenericValueRef result = LLVMRunFunction(engine, function_of(job), 1, &argument);
        hash = hash * 31 + LLVMGenericValueToInt(result, false);
        LLVMDisposeGenericValue(argument);
        LLVMDisposeGenericValue(result);
    }
    LLVMRemoveModule(engine, job->module, &job->module, &message);
    LLVMDisposeExecutionEngine(engine);
    return hash;
}

/* Takes a random edge that is no back edge, to a block that can be reached without it. */
static bool copy_random_block(struct ew_job *job, uint64_t *seed)
{
    struct ew_ir_graph graph = ew_ir_graph_read(&job->arena, function_of(job));
    struct ew_edge edge = graph.cfg.edge[ew_test_random(seed, graph.cfg.edge_count)];
    if (ew_dfs_is_below(&graph.dfs, edge.dst, edge.src) || graph.dfs.parent[edge.dst] == edge.src)
        return false;
    copy_for(job, graph.block[edge.dst], graph.block[edge.src]);
    return true;
}

static void test_random_functions_compute_the_same_after_copies(void **state)
{
    uint64_t seed = 1;
    unsigned copies = 0;
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    for (int round = 0; round < 200; round++) {
        struct ew_job job = ew_test_job(random_function(*state, &seed));
        ew_host_remove_dead_blocks(function_of(&job));
        assert_null(LLVMRunPasses(job.module, "mem2reg", NULL, options));
        uint64_t before = interpret(&job);
        for (int i = 0; i < 12; i++)
            copies += copy_random_block(&job, &seed);
        assert_int_equal(interpret(&job), before);
        ew_test_job_free(&job);
    }
    LLVMDisposePassBuilderOptions(options);
    assert_true(copies > 300);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        EW_TEST(test_a_phi_goes_where_the_two_definitions_meet),
        EW_TEST(test_a_value_that_is_not_used_later_gets_no_phi),
        EW_TEST(test_only_the_joins_that_a_use_reaches_get_one),
        EW_TEST(test_a_phi_has_an_entry_for_each_case_of_a_switch),
        EW_TEST(test_random_functions_compute_the_same_after_copies)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
