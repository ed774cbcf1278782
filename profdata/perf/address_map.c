#include "profdata/perf/address_map.h"

struct ew_range *ew_binary_find(const struct ew_sampled_binary *binary, uint64_t offset)
{
    EW_EACH (segment, binary->segments) {
        if (offset - segment->offset >= segment->size_bytes)
            continue;
        uint64_t address = offset - segment->offset + segment->address;
        size_t after;
        EW_FIRST_WHERE(after, binary->ranges.count, binary->ranges.at[after].start > address);
        if (after > 0 && address < binary->ranges.at[after - 1].end)
            return &binary->ranges.at[after - 1];
    }
    return NULL;
}
