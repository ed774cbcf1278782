/* Called by a training build for about one in a hundred executions of a sampled site, and for each
 * full window of a watched branch. */
#include "base/arena.h"
#include "profdata/samples.h"
#include "runtime/binary.h"
#include "runtime/system.h"

extern const char __ehdr_start[] __attribute__((weak, visibility("hidden")));

__attribute__((preserve_most)) void __edgewise_sample_size(uint64_t *group, uint64_t size_bytes)
{
    ew_group_add(group, size_bytes < EW_LARGE_SIZE ? (uint32_t)size_bytes : EW_LARGE_SIZE, 1);
}

/* Another binary's code may be execute-only. The kernel copies a signal mask in before it looks at
 * what is to be done with it, so an invalid request tells whether memory can be read. */
static bool is_readable(uintptr_t address)
{
    enum { PAGE_SHIFT = 12, REMEMBERED = 256, NO_SUCH_REQUEST = -1 };
    static uintptr_t readable_pages[REMEMBERED];
    if (address > (uintptr_t)__ehdr_start && address < (uintptr_t)&ew_binary)
        return true;
    uintptr_t page = address >> PAGE_SHIFT, *known = &readable_pages[page % REMEMBERED];
    if (__atomic_load_n(known, __ATOMIC_RELAXED) == page)
        return page != 0;
    if (EW_SYS(SYS_rt_sigprocmask, NO_SUCH_REQUEST, address, NULL, sizeof(uint64_t)) != -EINVAL)
        return false;
    __atomic_store_n(known, page, __ATOMIC_RELAXED);
    return true;
}

__attribute__((preserve_most)) void __edgewise_sample_target(uint64_t *group, uintptr_t target)
{
    const uint32_t *prefix = (const uint32_t *)(target - 2 * sizeof(uint32_t));
    bool known = target % EW_PREFIX_ALIGNMENT == EW_PREFIX_BYTES &&
                 is_readable((uintptr_t)prefix) && prefix[0] == EW_PREFIX_MAGIC;
    ew_group_add(group, known ? prefix[1] : EW_OTHER_TARGET, 1);
}

/* The misses of the best of some tiny predictors: always one way, or as it went a few times ago. */
static unsigned count_misses(uint64_t outcomes)
{
    enum { LONGEST_PERIOD = 12 };
    unsigned taken = (unsigned)__builtin_popcountll(outcomes);
    unsigned misses = EW_MIN(taken, EW_WINDOW_OUTCOMES - taken);
    for (int period = 1; period <= LONGEST_PERIOD && misses >= EW_MISSES_FOR_A_LEVEL; period++) {
        uint64_t changes = (outcomes ^ outcomes >> period) & INT64_MAX >> period;
        misses = EW_MIN(misses, (unsigned)__builtin_popcountll(changes));
    }
    return misses;
}

/* The first call finds the 0 of a new slab, and no window yet. */
__attribute__((preserve_most)) void __edgewise_sample_branch(uint64_t *group, uint64_t outcomes)
{
    unsigned level = count_misses(outcomes) / EW_MISSES_FOR_A_LEVEL;
    if (group[0] != 0)
        ew_group_add(group, EW_MIN(level, EW_MISS_LEVELS - 1), 1);
}
