/* Called by a training build for about one in a hundred executions of a sampled site. */
#include "profdata/samples.h"
#include "runtime/binary.h"

extern const char __ehdr_start[] __attribute__((weak, visibility("hidden")));

__attribute__((preserve_most)) void __edgewise_sample_size(uint64_t *group, uint64_t size_bytes)
{
    ew_group_add(group, size_bytes < EW_LARGE_SIZE ? (uint32_t)size_bytes : EW_LARGE_SIZE, 1);
}

/* Only this binary's code, which lies between its header and its data, is sure to be readable.
 * A function in another could not be inlined anyway. */
__attribute__((preserve_most)) void __edgewise_sample_target(uint64_t *group, uintptr_t target)
{
    const uint32_t *prefix_end = (const uint32_t *)target;
    bool known = target > (uintptr_t)__ehdr_start && target < (uintptr_t)&ew_binary &&
                 target % EW_PREFIX_ALIGNMENT == EW_PREFIX_BYTES &&
                 prefix_end[-2] == EW_PREFIX_MAGIC;
    ew_group_add(group, known ? prefix_end[-1] : EW_OTHER_TARGET, 1);
}
