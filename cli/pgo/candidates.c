#include "cli/pgo/candidates.h"

#include "base/os/path.h"
#include "cli/pgo/compilers.h"
#include "cli/pgo/heap_use.h"
#include "pipeline/heaps.h"
#include "pipeline/passes.h"
#include "profdata/io/journals.h"

#include <stdio.h>

/* The timed input may be larger than that of training, so these are low. A heap of one huge page
 * gains from fewer TLB misses, however seldom it changes. */
static const double LEAST_HEAP_SHARE = 0.005;
enum { LEAST_PEAK_BYTES = 2 << 20 };

/* Smaller code is within reach of the first-level TLB as it is. */
enum { LEAST_PROGRAM_BYTES = 256 << 10 };

static void add_heaps(const struct ew_stage *stage, const char *profile, ew_candidates *candidates)
{
    struct ew_arena *arena = stage->arena;
    struct ew_heap_record record =
        ew_heap_record_read(arena, ew_format(arena, "%s" EW_HEAP_SUFFIX, profile));
    if (record.processes > 0 && ew_heap_share(&record) < LEAST_HEAP_SHARE &&
        record.peak_bytes < LEAST_PEAK_BYTES)
        return;
    for (int kind = EW_HEAP_GLIBC; kind < EW_HEAP_KINDS; kind++) {
        const struct ew_heap_kind *heap = &ew_heap_kinds[kind];
        const char *flag = ew_format(arena, "-fedgewise-heap=%s", heap->name);
        const char *fault = ew_compilers_try(stage, (ew_strings){.at = &flag, .count = 1});
        if (fault)
            fprintf(stderr, "  not tried: %s\n", fault);
        else
            EW_PUSH(arena, *candidates,
                    (struct ew_candidate){flag, "heap",
                                          heap->library ? ew_format(arena, "lib%s", heap->library)
                                                        : NULL});
    }
}

ew_candidates ew_link_candidates(const struct ew_stage *stage, const char *profile,
                                 ew_snapshot built)
{
    ew_candidates candidates = {0};
    uint64_t largest_bytes = 0;
    EW_EACH (file, built)
        if (file->product.kind == EW_PROGRAM)
            largest_bytes = EW_MAX(largest_bytes, file->size_bytes);
    if (largest_bytes > 0)
        add_heaps(stage, profile, &candidates);
    if (largest_bytes >= LEAST_PROGRAM_BYTES)
        EW_PUSH(stage->arena, candidates,
                (struct ew_candidate){"-fedgewise-huge-text", "text", NULL});
    return candidates;
}

static bool builds_at_level_3(const struct ew_build_run *run)
{
    EW_EACH (activity, run->activities)
        EW_EACH (word, activity->words)
            if (strcmp(*word, "-O3") == 0)
                return true;
    return false;
}

/* Turning a step off can help only if it changed something. */
static void note_steps(const struct ew_journal *journal, bool has_acted[EW_STEP_COUNT])
{
    static const struct {
        enum ew_step step;
        const char *words;
    } remarks[] = {{EW_STEP_PREDICTABILITY, "unpredictable branch removed"},
                   {EW_STEP_PREDICTABILITY, "became a select"},
                   {EW_STEP_SWITCHES, "switch first tests"},
                   {EW_STEP_CONTEXT, "goes to a copy"}};
    EW_EACH (remark, journal->remarks)
        for (size_t i = 0; i < EW_LENGTH(remarks); i++)
            has_acted[remarks[i].step] |= strstr(remark->text, remarks[i].words) != NULL;
    EW_EACH (loop, journal->loops) {
        has_acted[EW_STEP_SCANNING] |= ew_starts_with(loop->verdict, "widened");
        has_acted[EW_STEP_ROTATION] |= ew_starts_with(loop->verdict, "rotated");
    }
    EW_EACH (layout, journal->layouts)
        has_acted[EW_STEP_PLACEMENT] |= layout->order.count > 0;
}

static void add_steps(struct ew_arena *arena, const struct ew_build_run *run,
                      ew_candidates *candidates)
{
    struct ew_arena scratch = {0};
    ew_found_journals found = {0};
    bool has_acted[EW_STEP_COUNT] = {0};
    ew_journals_find(&scratch, (ew_strings){.at = (const char *[]){"."}, .count = 1},
                     (time_t)(run->start_ns / 1000000000), &found, &(struct ew_error){0});
    EW_EACH (file, found)
        note_steps(&file->journal, has_acted);
    ew_arena_free(&scratch);
    for (int step = 0; step < EW_STEP_COUNT; step++)
        if (has_acted[step])
            EW_PUSH(arena, *candidates,
                    (struct ew_candidate){ew_format(arena, "-fno-edgewise-%s", ew_step_names[step]),
                                          ew_step_names[step], NULL});
}

ew_candidates ew_compile_candidates(const struct ew_stage *stage,
                                    const struct ew_pgo_options *options,
                                    const struct ew_build_run *run)
{
    struct ew_arena *arena = stage->arena;
    ew_candidates candidates = {0};
#define SUGGEST(...) EW_PUSH(arena, candidates, (struct ew_candidate){__VA_ARGS__})
    if (options->march)
        SUGGEST(ew_format(arena, "-march=%s", options->march), "march",
                ew_format(arena, "a processor with %s", options->march));
    SUGGEST(builds_at_level_3(run) ? "-fedgewise-level=2" : "-fedgewise-level=3", "level", NULL);
    SUGGEST("-fedgewise-inlining=more", "inlining", NULL);
    if (run->facts & EW_LINKED_WITH_LTO)
        SUGGEST("-flto=full", "lto", NULL);
    add_steps(arena, run, &candidates);
    SUGGEST("-fedgewise-inlining=less", "inlining", NULL);
    if (run->facts & EW_LINKED_WITH_LTO)
        SUGGEST("-fno-lto", "lto", NULL);
    return candidates;
}
