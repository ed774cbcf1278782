/* The tests of a store, and which entries make up the record of each.
 *
 * A test's record is its latest run. But a script that exports a name and starts two programs looks
 * just like one that runs a test twice. So the earlier runs by the same runner are kept as well,
 * until their binary is rebuilt, and whoever must not miss a test takes them in. A run whose runner
 * is not known replaces none, and only a rebuild ends it. */
#ifndef EW_PROFDATA_TESTS_ROSTER_H
#define EW_PROFDATA_TESTS_ROSTER_H

#include "base/bits.h"
#include "profdata/tests/store.h"

enum ew_runs { EW_LATEST_RUN, EW_EARLIER_RUNS_TOO };

struct ew_test_owner {
    uint32_t test; /* or EW_NONE */
    bool is_latest;
};
typedef EW_VECTOR(struct ew_test_owner) ew_test_owners;

struct ew_entry_owners {
    struct ew_test_owner outer, inner;
    uint32_t process; /* an index into `processes` */
    bool is_needed;   /* also by a test whose name is in another store */
};

struct ew_test_roster {
    const struct ew_test_store *store;
    ew_strings names;               /* sorted; a test's id is its place here */
    struct ew_entry_owners *owners; /* by entry */
    EW_VECTOR(ew_test_owners)
    processes; /* the inner tests of each, in the order in which they ran */
};

/* The store must be verified and settled. The roster lies in its arena. */
struct ew_test_roster ew_test_roster_of(struct ew_test_store *store);

/* Adds to `tests` those that have any of these entries in their records. */
void ew_add_owners(const struct ew_test_roster *roster, struct ew_bits entries, enum ew_runs runs,
                   struct ew_bits tests);

/* The entries in the records of some tests. */
struct ew_bits ew_entries_of(struct ew_arena *arena, const struct ew_test_roster *roster,
                             struct ew_bits tests);

/* Adds to `tests` all that ran in the processes of these entries. */
void ew_add_process_owners(const struct ew_test_roster *roster, struct ew_bits entries,
                           struct ew_bits tests);

/* Settles a verified store, and removes the entries that no record needs. */
void ew_test_store_prune(struct ew_test_store *store);

#endif
