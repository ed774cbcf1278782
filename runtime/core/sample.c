/* Called by a training build when the clock of a group (profdata/abi/samples.h) wraps. */
#include "base/arena.h"
#include "profdata/abi/samples.h"
#include "runtime/core/binary.h"
#include "runtime/core/sandbox.h"
#include "runtime/linux/memory.h"

extern const char __ehdr_start[] __attribute__((weak, visibility("hidden")));

/* On x86-64 the arguments come on the stack, and every register is kept: see
 * ew_build_sampler_call in instrument/emit/access.c. */
#ifdef __x86_64__
#define SAMPLER(name, value)                                                                       \
    __attribute__((used)) static void name##_body(uint64_t *group, uint64_t value);                \
    __attribute__((naked)) void name(void)                                                         \
    {                                                                                              \
        __asm__(".irp r, rax, rcx, rdx, rsi, rdi, r8, r9, r10, r11\n push %\\r\n.endr\n"           \
                "mov 80(%rsp), %rdi\n mov 88(%rsp), %rsi\n call " #name "_body\n"                  \
                ".irp r, r11, r10, r9, r8, rdi, rsi, rdx, rcx, rax\n pop %\\r\n.endr\n ret");      \
    }                                                                                              \
    static void name##_body(uint64_t *group, uint64_t value)
#else
#define SAMPLER(name, value)                                                                       \
    __attribute__((preserve_most)) void name(uint64_t *group, uint64_t value)
#endif

enum { CLOCK_BITS = 16 };

/* The top bit keeps a fold from taking the word for a count. */
static void set_clock(uint64_t *group, uint64_t executions, uint64_t kept)
{
    group[0] = (uint64_t)1 << 63 | kept << CLOCK_BITS | (executions - 1);
}

static uint64_t samples_so_far(const uint64_t *group)
{
    uint64_t total = 0;
    for (int i = 1; i < EW_GROUP_COUNTERS; i++)
        total += ew_slot_samples(group[i]);
    return total;
}

/* A sample stands for 64 executions at first. Once there are many, it stands for more and weighs
 * more. Each wait is drawn at random, so that no pattern in the program falls in step with it. */
static void add_value(uint64_t *group, uint32_t value)
{
    enum { FIRST_PERIOD = 64, SAMPLES_FOR_A_STEP = 128, MOST_WEIGHT = 32 };
    uint64_t random = (group[0] >> CLOCK_BITS) * 1664525 + 1013904223 & UINT32_MAX;
    uint64_t weight = EW_MIN(1 + samples_so_far(group) / SAMPLES_FOR_A_STEP, MOST_WEIGHT);
    ew_group_add(group, value, (uint32_t)weight);
    set_clock(group, weight * FIRST_PERIOD / 2 + (weight * FIRST_PERIOD * random >> 32), random);
}

SAMPLER(__edgewise_sample_size, size_bytes)
{
    add_value(group, size_bytes < EW_LARGE_SIZE ? (uint32_t)size_bytes : EW_LARGE_SIZE);
}

/* Another binary's code may be execute-only. */
static bool is_readable(uintptr_t address)
{
    enum { PAGE_SHIFT = 12, REMEMBERED = 256 };
    EW_SET_APART static uintptr_t readable_pages[REMEMBERED];
    if (address > (uintptr_t)__ehdr_start && address < (uintptr_t)&ew_binary)
        return true;
    uintptr_t page = address >> PAGE_SHIFT, *known = &readable_pages[page % REMEMBERED];
    if (__atomic_load_n(known, __ATOMIC_RELAXED) == page)
        return page != 0;
    if (ew_is_sandboxed || !ew_sys_is_readable(address))
        return false;
    __atomic_store_n(known, page, __ATOMIC_RELAXED);
    return true;
}

SAMPLER(__edgewise_sample_target, target)
{
    const uint32_t *prefix = (const uint32_t *)(target - 2 * sizeof(uint32_t));
    bool known = target % EW_PREFIX_BYTES == 0 && is_readable((uintptr_t)prefix) &&
                 prefix[0] == EW_PREFIX_MAGIC;
    add_value(group, known ? prefix[1] : EW_OTHER_TARGET);
}

#define WINDOW_END ((uint64_t)1 << EW_WINDOW_OUTCOMES)

/* The misses of the best of some tiny predictors: always one way, or as it went a few times ago. */
static unsigned count_misses(uint64_t outcomes)
{
    enum { LONGEST_PERIOD = 8 };
    unsigned taken = (unsigned)__builtin_popcountll(outcomes);
    unsigned misses = EW_MIN(taken, EW_WINDOW_OUTCOMES - taken);
    for (int period = 1; period <= LONGEST_PERIOD && misses >= EW_MISSES_FOR_A_LEVEL; period++) {
        uint64_t changes = (outcomes ^ outcomes >> period) & (WINDOW_END - 1) >> period;
        misses = EW_MIN(misses, (unsigned)__builtin_popcountll(changes));
    }
    return misses;
}

/* While a window fills, every execution comes here. Its outcomes lie beside the clock, under a
 * leading 1. The pause after it doubles each time, up to all that the clock can hold. */
SAMPLER(__edgewise_sample_branch, outcome)
{
    enum { FIRST_PAUSE_BITS = 6 };
    uint64_t window = EW_MAX((group[0] & INT64_MAX) >> CLOCK_BITS, 1) << 1 | outcome;
    if (window < WINDOW_END) {
        set_clock(group, 1, window);
        return;
    }
    unsigned level = count_misses(window - WINDOW_END) / EW_MISSES_FOR_A_LEVEL;
    ew_group_add(group, EW_MIN(level, EW_MISS_LEVELS - 1), 1);
    set_clock(group, (uint64_t)1 << EW_MIN(FIRST_PAUSE_BITS + samples_so_far(group), CLOCK_BITS),
              0);
}
