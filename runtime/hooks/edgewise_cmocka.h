/* Records each test of cmocka under its name. Include it where cmocka_run_group_tests is called, or
 * compile with `-include edgewise_cmocka.h`.
 *
 * cmocka has no hooks, so each test gets a setup function that names it and then calls its own.
 * That function finds the test through the state, and so the group's state is kept here meanwhile.
 */
#ifndef EDGEWISE_CMOCKA_H
#define EDGEWISE_CMOCKA_H
#pragma GCC system_header

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <edgewise.h>

static struct {
    CMFixtureFunction setup, teardown;
    void *state;
} edgewise_group __attribute__((__unused__));

static __inline__ int edgewise_set_up_group(void **state)
{
    (void)state;
    return edgewise_group.setup ? edgewise_group.setup(&edgewise_group.state) : 0;
}

static __inline__ int edgewise_tear_down_group(void **state)
{
    (void)state;
    edgewise_test(NULL);
    return edgewise_group.teardown(&edgewise_group.state);
}

static __inline__ int edgewise_set_up_test(void **state)
{
    const struct CMUnitTest *test = (const struct CMUnitTest *)*state;
    edgewise_test(test->name);
    *state = edgewise_group.state ? edgewise_group.state : test->initial_state;
    return test->setup_func ? test->setup_func(state) : 0;
}

static __inline__ int edgewise_run_group(const char *name, const struct CMUnitTest *tests,
                                         size_t count, CMFixtureFunction setup,
                                         CMFixtureFunction teardown)
{
    struct CMUnitTest *named = (struct CMUnitTest *)__builtin_alloca(count * sizeof *named);
    size_t i;
    int failures;
    for (i = 0; i < count; i++) {
        named[i] = tests[i];
        if (tests[i].test_func || tests[i].setup_func || tests[i].teardown_func)
            named[i].setup_func = edgewise_set_up_test;
        named[i].initial_state = (void *)&tests[i];
    }
    edgewise_group.setup = setup;
    edgewise_group.teardown = teardown;
    edgewise_group.state = NULL;
    edgewise_test(NULL);
    failures = _cmocka_run_group_tests(name, named, count, setup ? edgewise_set_up_group : NULL,
                                       teardown ? edgewise_tear_down_group : NULL);
    edgewise_test(NULL);
    return failures;
}

#define _cmocka_run_group_tests edgewise_run_group

#endif
