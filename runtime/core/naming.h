/* Which test this process counts for. */
#ifndef EW_RUNTIME_CORE_NAMING_H
#define EW_RUNTIME_CORE_NAMING_H

#include "profdata/abi/tests.h"

#include <stdatomic.h>

struct ew_test_naming {
    struct ew_test_label label;
    const char *name; /* as for an entry */
    size_t name_bytes;
};

/* Until the first is set, nothing is done for tests. A thread may read the second while another
 * changes its inner test. */
extern _Atomic bool ew_is_named;
extern struct ew_test_naming ew_test;

/* Takes the test from a peer or from the environment, if there is one. */
void ew_naming_start(void);

/* Makes a copy, also of the name. */
void ew_naming_take(const struct ew_test_naming *naming);

/* What a call of edgewise_test leads to. False in a program that another one's inner test has
 * started, since all of it counts for that test. */
bool ew_naming_for(const char *name, struct ew_test_naming *naming);

/* Writes the value of the variable that hands a label on to other programs: see edgewise.h. */
void ew_naming_print(const struct ew_test_label *label, char *text);

static inline bool ew_is_present_test(const struct ew_test_label *label)
{
    return ew_is_named && label->process == ew_test.label.process &&
           label->inner == ew_test.label.inner;
}

#endif
