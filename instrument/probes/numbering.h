/* Numbers a module's probes: first those of its functions, then those of each context in which one
 * of them was inlined. Functions and contexts are added to the notes through this module. */
#ifndef EW_INSTRUMENT_PROBES_NUMBERING_H
#define EW_INSTRUMENT_PROBES_NUMBERING_H

#include "base/map.h"
#include "profdata/format/notes_writer.h"

/* To initialize, zero it and set `arena` and `notes`. */
struct ew_numbering {
    struct ew_arena *arena;
    struct ew_notes_writer *notes;
    uint32_t function_probes, all_probes;
    ew_ids first_probes; /* by function */
    struct ew_map first_in_context;
};

/* Adds a function to the notes and numbers its probes. Returns the description's purpose. */
enum ew_purpose ew_numbering_add_function(struct ew_numbering *numbering,
                                          struct ew_bytes description);

/* Credits one copy of a function's probe, and credits it again within its context if it has one. */
void ew_numbering_credit(struct ew_numbering *numbering, struct ew_arena *arena,
                         struct ew_expressions *expressions, struct ew_probe_credit credit,
                         const struct ew_inline_stack *stack);

#endif
