/* The geometry of transparent huge pages, where ordinary pages have 4 KiB. */
#ifndef EW_RUNTIME_MEMORY_HUGE_PAGE_H
#define EW_RUNTIME_MEMORY_HUGE_PAGE_H

#include <stdint.h>

enum { EW_HUGE_PAGE_BYTES = 2 << 20 };

static inline uintptr_t ew_round_down(uintptr_t address, uintptr_t unit)
{
    return address / unit * unit;
}

static inline uintptr_t ew_round_up(uintptr_t address, uintptr_t unit)
{
    return ew_round_down(address + unit - 1, unit);
}

#endif
