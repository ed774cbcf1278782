/* A monotonic clock, for timing and progress displays. */
#ifndef EW_BASE_OS_CLOCK_H
#define EW_BASE_OS_CLOCK_H

#include <time.h>

/* Seconds since an arbitrary start; only differences are meaningful. */
static inline double ew_now_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

#endif
