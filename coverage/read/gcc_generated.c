#include "coverage/read/gcc_generated.h"

#include "base/os/path.h"
#include "coverage/read/gcc_shapes.h"

/* A block with a decision, and the line that gcov shows it on. */
struct test {
    const struct ew_passage *passage;
    uint32_t block, line;
    bool is_clear; /* no other passage that the block lists could have the decision */
    enum ew_shape shape;
};

struct judge {
    struct ew_arena *arena;
    struct ew_cxx_source *source;
    const struct ew_gcov_function *function;
    const struct ew_gcov_graph *graph;
    uint32_t *part;            /* by block: the first line of the passage that it ends in */
    struct ew_map first_throw; /* by part: its first block that can throw */
    EW_VECTOR(struct test) tests;
    uint32_t *line_of_test;
    bool *in_handler;
};

/* The tests of one passage, in the order of their blocks. */
struct trial {
    struct test *tests;
    uint32_t count;
    const struct ew_passage *passage;
    struct ew_passage_syntax syntax;
};

static bool spans(const struct ew_gcov_function *function, uint32_t line)
{
    return function->start_line <= line && line <= function->end_line;
}

/* Takes in the next line that a block lists. A line is listed once, so after inlining the decision
 * can be on any of them; in plain code it is on the last. */
static void list_line(const struct judge *j, struct test *test, uint32_t line)
{
    const struct ew_passage *before = test->passage;
    if (!before || line < before->first_line || line > before->last_line) {
        test->passage = spans(j->function, line) ? ew_cxx_passage(j->source, line) : NULL;
        test->is_clear &= test->passage && line > test->line && !(before && before->is_cut);
    }
    test->line = EW_MAX(test->line, line);
}

static void note_block(struct judge *j, struct test test)
{
    if (!test.passage)
        return;
    uint32_t part = j->part[test.block] = test.passage->first_line;
    EW_EACH_OUT (e, &j->graph->cfg, test.block) {
        if (j->graph->arcs[e].throws) {
            uint32_t *first = ew_map_slot(j->arena, &j->first_throw, part);
            *first = EW_MIN(*first, test.block);
        }
    }
    if (ew_choice_count(j->graph, test.block) > 1)
        EW_PUSH(j->arena, j->tests, test);
}

static void list_tests(struct judge *j, const struct ew_gcov_run *runs)
{
    struct test test = {.block = EW_NONE};
    for (const struct ew_gcov_run *run = runs; run < runs + j->function->run_count; run++) {
        if (run->block != test.block) {
            note_block(j, test);
            test = (struct test){.block = run->block, .is_clear = true};
        }
        for (uint32_t i = 0; run->file == j->function->file && i < run->line_count; i++)
            list_line(j, &test, ew_gcov_run_line(run, i));
    }
    note_block(j, test);
}

static void convict(struct judge *j, const struct test *test)
{
    j->line_of_test[test->block] = test->is_clear ? test->line : 0;
}

/* The guard comes before any decision of the initializer. */
static void convict_guard(struct judge *j, struct trial *t)
{
    uint32_t second = ew_second_guard(j->graph, t->tests[0].block);
    uint32_t count = t->count > 1 && t->tests[1].block == second ? 2 : 1;
    for (uint32_t i = 0; i < count; i++)
        convict(j, &t->tests[i]);
    t->tests += count;
    t->count -= count;
}

/* The null test, and the loop of a delete[], come after any decision of the operand. */
static void convict_delete(struct judge *j, struct trial *t)
{
    if (t->tests[t->count - 1].shape == EW_SHAPE_LOOP)
        convict(j, &t->tests[--t->count]);
    if (t->count > 0 && t->tests[t->count - 1].shape == EW_SHAPE_SKIP)
        convict(j, &t->tests[--t->count]);
}

/* Default member initializers are listed on a constructor's heading, or on its first brace. */
static bool heads_constructor(const struct judge *j, const struct ew_passage *passage)
{
    const char *name = j->function->name;
    return (passage->first_line <= j->function->start_line || passage->text.data[0] == '{') &&
           (strstr(name, "C1") || strstr(name, "C2"));
}

/* Nothing in the passage decides. Still, a default argument or initializer that is written
 * elsewhere can, and looks just like a pointer's cast. So other shapes than skips and loops need a
 * cause. */
static void judge_plain(struct judge *j, const struct trial *t, struct ew_passage_names names)
{
    bool has_cause = (t->syntax.needs_tests || t->syntax.closes_block ||
                      !ew_passage_has_words(t->passage) || names.has_pointer) &&
                     !heads_constructor(j, t->passage);
    for (const struct test *test = t->tests; test < t->tests + t->count; test++)
        if (has_cause || test->shape == EW_SHAPE_SKIP || test->shape == EW_SHAPE_LOOP)
            convict(j, test);
}

static bool is_suspect(const struct judge *j, const struct trial *t, const struct test *test)
{
    const struct ew_passage_syntax *syntax = &t->syntax;
    /* The test of a heading comes last, and is a skip or a loop if the body is on its line. */
    bool may_be_heading = syntax->controls > 0 && test == &t->tests[t->count - 1];
    switch (test->shape) {
    case EW_SHAPE_SKIP:
        return syntax->allocates || (syntax->conditionals > 0 && !may_be_heading &&
                                     ew_follows_join(j->graph, test->block));
    case EW_SHAPE_LOOP:
        return syntax->allocates;
    case EW_SHAPE_DIAMOND:
        return syntax->dynamic_casts > 0;
    default:
        return false;
    }
}

/* The passage has decisions of its own. The suspects are convicted all or none, and only if that
 * leaves a test for each of those decisions. */
static void judge_mixed(struct judge *j, const struct trial *t)
{
    const struct ew_passage_syntax *syntax = &t->syntax;
    if (syntax->discards_condition || syntax->controls > (syntax->starts_control ? 1 : 0))
        return;
    uint32_t suspects = 0, diamonds = 0;
    for (const struct test *test = t->tests; test < t->tests + t->count; test++) {
        suspects += is_suspect(j, t, test);
        diamonds += test->shape == EW_SHAPE_DIAMOND;
    }
    /* An implicit cast is a test too, and must not make room for the conviction of a heading. */
    uint32_t casts =
        syntax->allocates && syntax->controls > 0 && !syntax->dynamic_casts ? diamonds : 0;
    if (suspects + casts + syntax->decisions > t->count ||
        (syntax->dynamic_casts > 0 && diamonds != syntax->dynamic_casts))
        return;
    for (const struct test *test = t->tests; test < t->tests + t->count; test++)
        if (is_suspect(j, t, test))
            convict(j, test);
}

static void judge_passage(struct judge *j, struct trial t)
{
    if (t.count == 1 && t.syntax.starts_control)
        return; /* the usual case, which needs no more reading */
    for (struct test *test = t.tests; test < t.tests + t.count; test++)
        test->shape = ew_shape_of(j->graph, j->part, test->block);
    if (t.syntax.starts_static && t.passage->first_line > j->function->start_line)
        convict_guard(j, &t);
    else if (t.syntax.starts_delete)
        convict_delete(j, &t);
    if (t.count <= t.syntax.decisions)
        return;
    struct ew_passage_names names = ew_cxx_names(j->source, t.passage);
    if (!names.may_decide && t.syntax.decisions == 0)
        judge_plain(j, &t, names);
    else if (!names.may_decide)
        judge_mixed(j, &t);
}

/* A statement's own clean-ups come after something in it that throws. */
static bool may_be_written(const struct judge *j, const struct trial *t, uint32_t block)
{
    return ew_map_get(&j->first_throw, t->passage->first_line) >= block &&
           !t->syntax.catches_type &&
           (t->syntax.decisions > 0 || ew_cxx_names(j->source, t->passage).may_decide);
}

static int by_passage(const void *left, const void *right)
{
    const struct test *a = left, *b = right;
    return EW_COMPARE(ew_pair_key(a->passage->first_line, a->block),
                      ew_pair_key(b->passage->first_line, b->block));
}

static void judge_tests(struct judge *j)
{
    EW_SORT(j->tests, by_passage);
    for (size_t next = 0; next < j->tests.count;) {
        struct test *first = &j->tests.at[next];
        struct trial t = {first, 0, first->passage, ew_passage_read(first->passage)};
        bool is_ordinary = !j->graph->exceptional[first->block];
        for (; next < j->tests.count && j->tests.at[next].passage == t.passage; next++) {
            struct test test = j->tests.at[next];
            bool is_exceptional = j->graph->exceptional[test.block];
            j->in_handler[test.block] = is_exceptional && may_be_written(j, &t, test.block);
            if (is_ordinary ? !is_exceptional : j->in_handler[test.block] || !t.syntax.decisions)
                t.tests[t.count++] = test;
        }
        if (t.count > 0)
            judge_passage(j, t);
    }
}

static bool has_tests_or_throws(const struct ew_gcov_graph *graph)
{
    for (uint32_t e = 0; e < graph->cfg.edge_count; e++)
        if (graph->arcs[e].kind == EW_ARC_BRANCH || graph->arcs[e].throws)
            return true;
    return false;
}

/* A generator's #line may name a file in another language. */
static bool is_cxx(const char *path, const char *symbol)
{
    const char *dot = strrchr(ew_path_base(path), '.');
    if (!dot || strcmp(dot, ".h") == 0 || strcmp(dot, ".c") == 0)
        return ew_starts_with(symbol, "_Z");
    static const char *const suffixes[] = {".cc",  ".cpp", ".cxx", ".c++", ".C",   ".hh",  ".hpp",
                                           ".hxx", ".h++", ".H",   ".inl", ".ipp", ".tcc", ".tpp"};
    for (size_t i = 0; i < EW_LENGTH(suffixes); i++)
        if (strcmp(dot, suffixes[i]) == 0)
            return true;
    return false;
}

struct ew_generated ew_generated_find(struct ew_arena *arena, struct ew_cxx_sources *sources,
                                      const char *path, const struct ew_gcov_unit *unit,
                                      const struct ew_gcov_function *function,
                                      const struct ew_gcov_graph *graph)
{
    if (!sources || !path || unit->from_clang || unit->from_edgewise ||
        !is_cxx(path, function->name) || !has_tests_or_throws(graph))
        return (struct ew_generated){0};
    /* gcc records no hash, but an edit that moves lines moves the function's last brace. */
    struct ew_cxx_source *source = ew_cxx_source(sources, path);
    if (!source || ew_cxx_byte_at(source, function->end_line, function->end_column) != '}')
        return (struct ew_generated){0};
    struct judge j = {.arena = arena,
                      .source = source,
                      .function = function,
                      .graph = graph,
                      .part = ew_new_ids(arena, function->block_count),
                      .line_of_test = EW_NEW(arena, uint32_t, function->block_count),
                      .in_handler = EW_NEW(arena, bool, function->block_count)};
    list_tests(&j, unit->runs_of_lines.at + function->first_run);
    judge_tests(&j);
    return (struct ew_generated){function, graph, source, j.line_of_test, j.in_handler};
}

static bool finds_ordinary(ew_line_shares shares, size_t from, int step,
                           const struct ew_passage *passage)
{
    for (size_t i = from; i < shares.count; i += (size_t)step) {
        const struct ew_line_share *share = &shares.at[i];
        if (share->file != shares.at[from].file || share->line < passage->first_line ||
            share->line > passage->last_line)
            break;
        if (share->ordinary)
            return true;
    }
    return false;
}

/* Then gcov counts only those, though the line may have run in a block that another line owns. */
static bool owns_only_cleanups(const struct ew_gcov_graph *graph, const struct ew_line_share *share)
{
    for (uint32_t i = 0; i < share->owned_count; i++)
        if (!graph->exceptional[share->owned[i]])
            return false;
    return true;
}

bool ew_is_cleanup_line(const struct ew_generated *generated, ew_line_shares shares,
                        const struct ew_line_share *share)
{
    if (!generated->source || share->file != generated->function->file ||
        !spans(generated->function, share->line))
        return false;
    if (share->ordinary)
        return share->listed_sum != 0 && owns_only_cleanups(generated->graph, share);
    const struct ew_passage *passage = ew_cxx_passage(generated->source, share->line);
    if (!passage)
        return false;
    if (!ew_passage_has_words(passage))
        return true;
    /* A handler cannot start within a statement, so one with ordinary code is in none. */
    size_t index = (size_t)(share - shares.at);
    return passage->statements == 1 && (finds_ordinary(shares, index, -1, passage) ||
                                        finds_ordinary(shares, index, 1, passage));
}
