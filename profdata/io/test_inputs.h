/* Takes the tests' entries from raw profiles, merged ones and archives. Programs may be running. */
#ifndef EW_PROFDATA_IO_TEST_INPUTS_H
#define EW_PROFDATA_IO_TEST_INPUTS_H

#include "profdata/io/input.h"
#include "profdata/tests/store.h"

/* Adds one input and verifies it. If that fails, none of its entries stay. */
int ew_test_store_add(struct ew_test_store *store, const struct ew_input *input,
                      struct ew_error *error);

/* Adds them all, and settles the store. */
int ew_test_store_load(struct ew_test_store *store, ew_input_list inputs, struct ew_error *error);

/* Writes a log anew if most of it has been replaced by later runs. It is only for the sake of disk
 * space, so it never waits and reports no errors. */
void ew_tidy_test_log(const char *stem);

#endif
