#include "coverage/read/gcov_lines.h"

#include "base/map.h"
#include "cfg/visits.h"

/* One block's mention of one line. */
struct mention {
    uint64_t place; /* file, then line */
    uint32_t block;
    bool lists, owns, ends;
};
typedef EW_VECTOR(struct mention) mentions;

static inline bool precedes(const struct mention *a, const struct mention *b)
{
    return a->place != b->place ? a->place < b->place : a->block < b->block;
}

/* A merge sort, since mentions come nearly in order and sorting them is most of the work. */
static void sort_mentions(struct mention *all, struct mention *spare, size_t count)
{
    if (count < 2)
        return;
    size_t half = count / 2;
    sort_mentions(all, spare, half);
    sort_mentions(all + half, spare, count - half);
    if (!precedes(&all[half], &all[half - 1]))
        return;
    memcpy(spare, all, half * sizeof *all);
    for (size_t i = 0, j = half, k = 0; i < half; k++)
        all[k] = j < count && precedes(&all[j], &spare[i]) ? all[j++] : spare[i++];
}

static mentions list_mentions(struct ew_arena *arena, const struct ew_gcov_unit *unit,
                              const struct ew_gcov_function *function)
{
    const struct ew_gcov_run *runs = unit->runs_of_lines.at + function->first_run;
    mentions all = {0};
    EW_RESERVE(arena, all, 2 * function->run_count);
    size_t owner = SIZE_MAX; /* a run without lines reuses the block's previous owner */
    for (size_t r = 0; r < function->run_count; r++) {
        const struct ew_gcov_run *run = &runs[r];
        if (r > 0 && run->block != runs[r - 1].block)
            owner = SIZE_MAX;
        for (uint32_t i = 0; i < run->line_count; i++) {
            struct mention mention = {ew_pair_key(run->file, ew_gcov_run_line(run, i)), run->block,
                                      true, unit->from_clang, false};
            if (i == 0 || unit->from_clang || mention.place > all.at[owner].place)
                owner = all.count;
            EW_PUSH(arena, all, mention);
        }
        bool is_spare =
            !unit->from_clang && (run->block == 0 || run->block + 1 == function->block_count);
        if (owner == SIZE_MAX || is_spare)
            continue;
        if (run->line_count == 0)
            EW_PUSH(arena, all,
                    (struct mention){all.at[owner].place, run->block, false, true, true});
        else
            all.at[owner].owns = all.at[owner].ends = true;
    }
    sort_mentions(all.at, EW_NEW(arena, struct mention, all.count / 2), all.count);
    return all;
}

ew_line_shares ew_gcov_count_lines(struct ew_arena *arena, struct ew_arena *scratch,
                                   const struct ew_gcov_unit *unit,
                                   const struct ew_gcov_function *function,
                                   const struct ew_gcov_graph *graph)
{
    mentions all = list_mentions(scratch, unit, function);
    uint32_t *owned = EW_NEW(arena, uint32_t, 2 * all.count), *ending = owned + all.count;
    ew_line_shares shares = {0};
    size_t line_count = 0;
    for (size_t i = 0; i < all.count; i++)
        line_count += i == 0 || all.at[i].place != all.at[i - 1].place;
    EW_RESERVE(arena, shares, line_count);
    struct ew_line_share *share = NULL;
    for (size_t i = 0; i < all.count; i++) {
        const struct mention *mention = &all.at[i];
        if (!share || mention->place != mention[-1].place) {
            share = &shares.at[shares.count++];
            *share = (struct ew_line_share){.file = (uint32_t)(mention->place >> 32),
                                            .line = (uint32_t)mention->place,
                                            .owned = owned,
                                            .ending = ending};
        }
        uint64_t count = graph->block_count[mention->block];
        bool ordinary = mention->lists && !graph->exceptional[mention->block];
        share->listed_sum += mention->lists ? count : 0;
        share->ordinary |= ordinary;
        share->unexecuted |= ordinary && count == 0;
        if (mention->owns) {
            *owned++ = mention->block;
            share->owned_count++;
        }
        if (mention->ends) {
            *ending++ = mention->block;
            share->ending_count++;
        }
    }
    if (!function->counters)
        return shares;
    struct ew_visits visits = ew_visits_new(scratch, &graph->cfg, graph->arc_count);
    EW_EACH (line, shares) {
        struct ew_set_flow flow = ew_visits_measure(&visits, line->owned, line->owned_count);
        bool owns_entry = line->owned_count > 0 && line->owned[0] == EW_GCOV_ENTRY;
        line->visits =
            flow.entering + flow.trips + (owns_entry ? graph->block_count[EW_GCOV_ENTRY] : 0);
    }
    return shares;
}
