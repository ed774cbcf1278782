#include "profdata/perf/address_map.h"

/* A segment's offset and address are equal modulo its alignment, and its mapping starts less than a
 * page before it. */
static uint64_t offset_of(const struct ew_segment *segment, uint64_t mapped_offset)
{
    return segment->alignment
               ? mapped_offset + (segment->address - mapped_offset) % segment->alignment
               : segment->offset;
}

static void add_hit(struct ew_arena *arena, struct ew_sampled_binary *binary, struct ew_hit hit)
{
    uint32_t *index = ew_map_slot(arena, &binary->hit_at, hit.address);
    if (*index < binary->hits.count) {
        binary->hits.at[*index].time = ew_add_saturating(binary->hits.at[*index].time, hit.time);
    } else {
        *index = (uint32_t)binary->hits.count;
        EW_PUSH(arena, binary->hits, hit);
    }
    binary->sample_count++;
}

bool ew_binary_add_sample(struct ew_arena *arena, struct ew_sampled_binary *binary,
                          uint64_t mapped_offset, uint64_t distance, uint64_t period)
{
    EW_EACH (segment, binary->segments) {
        uint64_t within = mapped_offset + distance - offset_of(segment, mapped_offset);
        if (within >= segment->size_bytes)
            continue;
        uint64_t address = segment->address + within;
        size_t after;
        EW_FIRST_WHERE(after, binary->ranges.count, binary->ranges.at[after].start > address);
        if (after > 0 && address < binary->ranges.at[after - 1].end) {
            add_hit(arena, binary, (struct ew_hit){address, period, after - 1});
            return true;
        }
    }
    return false;
}
