#include "profdata/perf/observe.h"

#include <math.h>

/* Roughly, the bytes of code that run in a nanosecond. It only sets the scale. */
static const double BYTES_FOR_A_PERIOD = 24;

/* The other constants come from comparing sampled with counted profiles of nine programs. None of
 * them matters to within a factor of 2. */

/* What a run of a block costs besides its own bytes, and more if it comes as a surprise. */
static const double OVERHEAD_BYTES = 8, SURPRISE_BYTES = 15;

/* An instruction's samples count ever less beyond those due to this many bytes, and a few more. */
static const double USUAL_BYTES = 8, USUAL_SAMPLES = 6;

/* A block takes up to 1 + RARE_COST times as long, if each of its bytes is due less than RARE_SHARE
 * of all samples. */
static const double RARE_COST = 2, RARE_SHARE = 1e-6;

/* The instructions of a larger block average out. */
static const double SHAPE_FOR_A_BYTE = 0.05, MOST_SHAPING_BYTES = 128;

static const ew_ids *ranges_of(const struct ew_observer *o, uint64_t key)
{
    static const ew_ids none;
    uint32_t index = ew_map_get(&o->index_of, key);
    return index < o->ranges_of.count ? &o->ranges_of.at[index] : &none;
}

struct ew_observer ew_observer_new(struct ew_arena *arena, const struct ew_sampled_binary *binary)
{
    struct ew_observer o = {.binary = binary,
                            .hits_of = EW_NEW(arena, ew_ids, binary->ranges.count)};
    for (uint32_t r = 0; r < binary->ranges.count; r++) {
        uint32_t *index = ew_map_slot(arena, &o.index_of,
                                      binary->ranges.at[r].owner + binary->ranges.at[r].index);
        if (*index >= o.ranges_of.count) {
            *index = (uint32_t)o.ranges_of.count;
            EW_PUSH(arena, o.ranges_of, (ew_ids){0});
        }
        EW_PUSH(arena, o.ranges_of.at[*index], r);
    }
    for (uint32_t h = 0; h < binary->hits.count; h++) {
        EW_PUSH(arena, o.hits_of[binary->hits.at[h].range], h);
        o.period += (double)binary->hits.at[h].time / (double)binary->sample_count;
    }
    o.period = EW_MAX(o.period, 1);
    return o;
}

/* The back end copies small blocks to the ends of their predecessors. Such a copy runs as often as
 * block `b` before it, and so tells more about that one. Returns the last range that does. */
static uint32_t last_of_tail(const struct ew_observer *o, const struct ew_cfg *cfg, uint64_t key,
                             uint32_t b, uint32_t last)
{
    for (; last + 1 < o->binary->ranges.count && ew_out_degree(cfg, b) == 1; last++) {
        const struct ew_range *next = &o->binary->ranges.at[last + 1];
        b = cfg->edge[ew_out_edge(cfg, b, 0)].dst;
        if (next->owner + next->index != key + b || next->start != o->binary->ranges.at[last].end ||
            ranges_of(o, key + b)->count < 2)
            break;
    }
    return last;
}

/* `usual` is 0 to count every sample in full. */
static double samples_in(const struct ew_observer *o, uint32_t range, double usual)
{
    double sum = 0;
    EW_EACH (hit, o->hits_of[range]) {
        double samples = (double)o->binary->hits.at[*hit].time / o->period;
        sum += usual > 0 ? usual * log1p(samples / usual) : samples;
    }
    return sum;
}

/* About the share of a block's runs that follow a mispredicted branch. */
static double surprise_of(const struct ew_fit *fit, uint32_t b)
{
    double runs = 0;
    EW_EACH_IN (e, fit->cfg, b) {
        double taken = fit->counts.edge[e], all = fit->counts.block[fit->cfg->edge[e].src];
        if (taken < all)
            runs += taken * pow(1 - taken / all, 3);
    }
    return EW_MIN(runs / fit->counts.block[b], 1);
}

static struct ew_observation observe_block(const struct ew_observer *o, uint64_t key,
                                           const struct ew_fit *fit, uint32_t b)
{
    double rate = 1 / (BYTES_FOR_A_PERIOD * o->period); /* samples for one run of one byte */
    double due = fit->counts.block ? fit->counts.block[b] * rate : 0;
    double samples = 0, bytes = 0, copies = 0;
    EW_EACH (first, *ranges_of(o, key + b)) {
        uint32_t last = last_of_tail(o, fit->cfg, key, b, *first);
        uint64_t size_bytes = o->binary->ranges.at[last].end - o->binary->ranges.at[*first].start;
        bytes += (double)size_bytes;
        copies += size_bytes > 0;
        for (uint32_t r = *first; r <= last; r++)
            samples += samples_in(o, r, due > 0 ? USUAL_SAMPLES + USUAL_BYTES * due : 0);
    }
    if (copies == 0)
        return (struct ew_observation){0};
    bytes /= copies;
    double cost = bytes + OVERHEAD_BYTES;
    if (fit->counts.block && due > 0) {
        double commonness = due / (RARE_SHARE * (double)o->binary->sample_count);
        cost *= 1 + RARE_COST / (1 + commonness * commonness);
        cost += SURPRISE_BYTES * surprise_of(fit, b);
    }
    return (struct ew_observation){samples, cost * rate,
                                   1 + SHAPE_FOR_A_BYTE * EW_MIN(bytes, MOST_SHAPING_BYTES)};
}

bool ew_observe(const struct ew_observer *observer, uint64_t key, struct ew_fit *fit)
{
    bool any = false;
    for (uint32_t b = 0; b < fit->cfg->block_count; b++) {
        fit->seen[b] = observe_block(observer, key, fit, b);
        any |= fit->seen[b].events > 0;
    }
    return any;
}
