/* The numbers of a module's probes: first those of its functions, then those of each context in
 * which one of them was inlined. Adding either to the notes goes through here. */
#ifndef EW_INSTRUMENT_NUMBERING_H
#define EW_INSTRUMENT_NUMBERING_H

#include "base/map.h"
#include "profdata/draft.h"

/* Zeroed but for the first two fields, it is empty. */
struct ew_numbering {
    struct ew_arena *arena;
    struct ew_notes_draft *notes;
    uint32_t function_probes, all_probes;
    ew_ids first_probes; /* by function */
    struct ew_map first_in_context;
};

void ew_numbering_add_function(struct ew_numbering *numbering, struct ew_bytes description,
                               uint32_t probe_count);

/* The number that a function's probe has within a context. */
uint32_t ew_numbering_in_context(struct ew_numbering *numbering, uint32_t probe,
                                 const struct ew_chain *chain);

#endif
