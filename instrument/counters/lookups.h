/* Where a function looks up its thread's counters.
 *
 * A call can come back on another thread, if it switched fibers, or in another process, if it
 * forked. The callee may be in any file or library, so no address of counters is kept across such a
 * call:
 *
 *     p = lookup; p[0]++; f(); p = lookup; p[1]++; strlen(); p[2]++;
 *
 * A lookup is placed late, but not inside a loop that would not need it, nor on every way out of a
 * branch. No new lookup is needed after a call that is sure to return, or whose callee makes only
 * such calls.
 *
 * Cost: O(instructions). */
#ifndef EW_INSTRUMENT_COUNTERS_LOOKUPS_H
#define EW_INSTRUMENT_COUNTERS_LOOKUPS_H

#include "base/map.h"
#include "ir/values.h"

struct ew_lookup_planner {
    struct ew_job *job;
    LLVMValueRef marks[2]; /* the functions whose calls need the counters; either may be NULL */
    /* The functions whose bodies are known, and those of them that may change thread or process. */
    struct ew_map known, moving;
};

/* The caller must first set `job` and `marks`. */
void ew_lookup_planner_start(struct ew_lookup_planner *planner);

struct ew_counter_use {
    LLVMValueRef mark, counters;
};
typedef EW_VECTOR(struct ew_counter_use) ew_counter_uses;

/* Inserts the lookups, and returns each mark with the address of the counters that it must use. */
ew_counter_uses ew_insert_lookups(struct ew_arena *arena, const struct ew_lookup_planner *planner,
                                  LLVMValueRef function);

#endif
