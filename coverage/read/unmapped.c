#include "coverage/read/unmapped.h"

#include "cfg/visits.h"
#include "profdata/model/counts.h"

/* One block's share of one line. */
struct listing {
    struct ew_line line;
    uint32_t block;
    uint64_t count;
};
typedef EW_VECTOR(struct listing) listings;

static uint64_t key_of(struct ew_line line)
{
    return ew_pair_key(line.file, line.number);
}

static int by_line_then_block(const void *left, const void *right)
{
    const struct listing *a = left, *b = right;
    return key_of(a->line) != key_of(b->line) ? EW_COMPARE(key_of(a->line), key_of(b->line))
                                              : EW_COMPARE(a->block, b->block);
}

/* The last line of all of a block's predecessors; number 0 if they disagree. */
static struct ew_line line_before(const struct ew_cfg *cfg, const struct ew_line *last_line,
                                  uint32_t b)
{
    struct ew_line line = {0, 0};
    EW_EACH_IN (e, cfg, b) {
        struct ew_line other = last_line[cfg->edge[e].src];
        if (other.number == 0 || (line.number != 0 && key_of(other) != key_of(line)))
            return (struct ew_line){0, 0};
        line = other;
    }
    return line;
}

/* Lists each block under its lines. A block without lines, such as a join inside a macro, is listed
 * under its predecessors' line, so that passing through it is not a new visit. */
static listings list_blocks(struct ew_arena *arena, const struct ew_function *function,
                            struct ew_counts counts)
{
    listings all = {0};
    EW_RESERVE(arena, all, function->lines.count + function->cfg.block_count);
    struct ew_line *last_line = EW_NEW(arena, struct ew_line, function->cfg.block_count);
    for (uint32_t b = 0; b < function->cfg.block_count; b++) {
        const struct ew_source_block *block = &function->blocks[b];
        for (uint32_t s = block->first_stretch; s < block->first_stretch + block->stretch_count;
             s++) {
            const struct ew_stretch *stretch = &function->stretches.at[s];
            for (uint32_t l = stretch->first_line; l < stretch->first_line + stretch->line_count;
                 l++) {
                last_line[b] = function->lines.at[l];
                EW_PUSH(arena, all, (struct listing){last_line[b], b, counts.stretch[s]});
            }
        }
        if (last_line[b].number == 0 &&
            (last_line[b] = line_before(&function->cfg, last_line, b)).number != 0)
            EW_PUSH(arena, all,
                    (struct listing){last_line[b], b, ew_block_count(function, counts, b)});
    }
    EW_SORT(all, by_line_then_block);
    return all;
}

static void cover_lines(struct ew_coverage *coverage, struct ew_arena *arena,
                        const struct ew_function *function, struct ew_counts counts,
                        struct ew_covered_file *const *files)
{
    listings all = list_blocks(arena, function, counts);
    struct ew_visits visits = ew_visits_new(arena, &function->cfg, counts.edge);
    uint32_t *blocks = EW_NEW(arena, uint32_t, all.count);
    for (size_t first = 0, count; first < all.count; first += count) {
        struct ew_line line = all.at[first].line;
        uint64_t sum = 0, most = 0;
        for (count = 0;
             first + count < all.count && key_of(all.at[first + count].line) == key_of(line);
             count++) {
            blocks[count] = all.at[first + count].block;
            sum = ew_add_saturating(sum, all.at[first + count].count);
            most = EW_MAX(most, all.at[first + count].count);
        }
        if (count > 1 && sum > 0) {
            struct ew_set_flow flow = ew_visits_measure(&visits, blocks, count);
            sum = sum - EW_MIN(sum, flow.inner - flow.trips);
        }
        if (files[line.file])
            EW_PUSH(&coverage->arena, files[line.file]->lines,
                    (struct ew_covered_line){line.number, EW_MAX(sum, most)});
    }
}

static void cover_branches(struct ew_coverage *coverage, struct ew_arena *arena,
                           const struct ew_function *function, struct ew_counts counts,
                           struct ew_covered_file *const *files)
{
    struct ew_map last_decision = {0};
    for (uint32_t b = 0; b < function->cfg.block_count; b++) {
        struct ew_line line = function->blocks[b].decision;
        if (line.number == 0 || !files[line.file])
            continue;
        struct ew_covered_branch branch = {
            .line = line.number, .decision = ++*ew_map_slot(arena, &last_decision, key_of(line))};
        EW_EACH_OUT (e, &function->cfg, b)
            branch.reached |= counts.edge[e] > 0;
        EW_EACH_OUT (e, &function->cfg, b) {
            branch.count = counts.edge[e];
            EW_PUSH(&coverage->arena, files[line.file]->branches, branch);
            branch.outcome++;
        }
    }
}

void ew_cover_unmapped_function(struct ew_coverage *coverage, struct ew_arena *scratch,
                                const struct ew_function *function, const uint64_t *probe_counts,
                                struct ew_covered_file *const *files)
{
    struct ew_counts counts = ew_function_counts(scratch, function, probe_counts);
    cover_lines(coverage, scratch, function, counts, files);
    cover_branches(coverage, scratch, function, counts, files);

    struct ew_line start = function->start;
    if (start.number == 0 || !files[start.file])
        return;
    struct ew_covered_function covered = {.line = start.number,
                                          .name = ew_coverage_name(coverage, function->key.name),
                                          .count = ew_block_count(function, counts, 0)};
    EW_EACH (line, function->lines)
        if (line->file == start.file)
            covered.end_line = EW_MAX(covered.end_line, line->number);
    EW_PUSH(&coverage->arena, files[start.file]->functions, covered);
}
