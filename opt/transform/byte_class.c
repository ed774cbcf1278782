#include "opt/transform/byte_class.h"

#include "ir/wide.h"

#include <string.h>

/* It may wrap from 255 to 0. */
struct range {
    uint8_t first, last;
};

/* The runs of the bytes that are in the class, or of those that are not. */
struct ranges {
    struct range at[EW_BYTE_VALUES / 2];
    unsigned count, cost;
    bool are_inside;
};

bool ew_classes_equal(const struct ew_byte_class *a, const struct ew_byte_class *b)
{
    return memcmp(a, b, sizeof *a) == 0;
}

static struct ranges find_ranges(const struct ew_byte_class *class, bool inside)
{
    struct ranges ranges = {.are_inside = inside};
    for (unsigned first = 0; first < EW_BYTE_VALUES; first++) {
        if (class->has[first] != inside || class->has[(uint8_t)(first - 1)] == inside)
            continue;
        uint8_t last = (uint8_t)first;
        while (class->has[(uint8_t)(last + 1)] == inside)
            last++;
        ranges.at[ranges.count++] = (struct range){(uint8_t)first, last};
        ranges.cost += last == first ? 2 : 3;
    }
    return ranges;
}

static struct ranges cheaper_ranges(const struct ew_byte_class *class)
{
    struct ranges inside = find_ranges(class, true), outside = find_ranges(class, false);
    return inside.cost < outside.cost ? inside : outside;
}

unsigned ew_class_cost(const struct ew_byte_class *class)
{
    return cheaper_ranges(class).cost;
}

static LLVMValueRef every_lane(struct ew_job *job, LLVMValueRef like, int byte)
{
    return ew_build_splat(job, ew_int(job, 8, (uint8_t)byte), LLVMGetVectorSize(LLVMTypeOf(like)));
}

/* SSE2 compares only signed bytes, so the range is moved to the low end of those. */
static LLVMValueRef build_in_range(struct ew_job *job, struct range range, LLVMValueRef bytes)
{
    LLVMBuilderRef b = job->builder;
    if (range.first == range.last)
        return LLVMBuildICmp(b, LLVMIntEQ, bytes, every_lane(job, bytes, range.first), "");
    LLVMValueRef moved = LLVMBuildAdd(b, bytes, every_lane(job, bytes, INT8_MIN - range.first), "");
    return LLVMBuildICmp(b, LLVMIntSLT, moved,
                         every_lane(job, bytes, INT8_MIN + range.last - range.first + 1), "");
}

LLVMValueRef ew_build_outside_class(struct ew_job *job, const struct ew_byte_class *class,
                                    LLVMValueRef bytes)
{
    struct ranges ranges = cheaper_ranges(class);
    if (ranges.count == 0)
        return ew_build_splat(job, ew_int(job, 1, !class->has[0]),
                              LLVMGetVectorSize(LLVMTypeOf(bytes)));
    LLVMValueRef found = build_in_range(job, ranges.at[0], bytes);
    for (unsigned i = 1; i < ranges.count; i++)
        found = LLVMBuildOr(job->builder, found, build_in_range(job, ranges.at[i], bytes), "");
    return ranges.are_inside ? LLVMBuildNot(job->builder, found, "") : found;
}
