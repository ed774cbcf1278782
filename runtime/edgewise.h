/* Calls for programs built with edgewise-cc. In a build without a profile flag they do
 * nothing. Each acts on every instrumented executable and library in the process.
 *
 * Counts reach the disk without any call, however the program ends. */
#ifndef EDGEWISE_H
#define EDGEWISE_H

#ifdef __cplusplus
extern "C" {
#endif

void __edgewise_dump(void) __attribute__((__weak__, __visibility__("hidden")));
void __edgewise_reset(void) __attribute__((__weak__, __visibility__("hidden")));
int __edgewise_test(const char *, char *) __attribute__((__weak__, __visibility__("hidden")));
int __edgewise_setenv(const char *, const char *, int) __asm__("setenv");

/* Moves all counts so far into the compressed dump, where a reset no longer reaches them. */
static __inline__ __attribute__((__no_profile_instrument_function__)) void edgewise_dump(void)
{
    if (__edgewise_dump)
        __edgewise_dump();
}

/* Discards this process's counts since it started or last dumped. Other runs' are kept. */
static __inline__ __attribute__((__no_profile_instrument_function__)) void edgewise_reset(void)
{
    if (__edgewise_reset)
        __edgewise_reset();
}

/* Starts a test: until the next call, the counts of all threads also go under this name. What runs
 * before the first call, or after one with NULL, counts for all of this process's tests.
 *
 * It calls setenv, so that the programs that the test starts count for it too. */
static __inline__ __attribute__((__no_profile_instrument_function__)) void
edgewise_test(const char *name)
{
    char label[128];
    if (__edgewise_test && __edgewise_test(name, label))
        __edgewise_setenv("EDGEWISE_TEST_LABEL", label, 1);
}

#ifdef __cplusplus
}
#endif

#endif
