#include "profdata/perf/address_map.h"

/* A segment's offset and address are equal modulo its alignment, and its mapping starts less than a
 * page before it. */
static uint64_t offset_of(const struct ew_segment *segment, uint64_t mapped_offset)
{
    return segment->alignment
               ? mapped_offset + (segment->address - mapped_offset) % segment->alignment
               : segment->offset;
}

struct ew_range *ew_binary_find(const struct ew_sampled_binary *binary, uint64_t mapped_offset,
                                uint64_t distance)
{
    EW_EACH (segment, binary->segments) {
        uint64_t within = mapped_offset + distance - offset_of(segment, mapped_offset);
        if (within >= segment->size_bytes)
            continue;
        uint64_t address = segment->address + within;
        size_t after;
        EW_FIRST_WHERE(after, binary->ranges.count, binary->ranges.at[after].start > address);
        if (after > 0 && address < binary->ranges.at[after - 1].end)
            return &binary->ranges.at[after - 1];
    }
    return NULL;
}
