/* A module's notes (profdata/format/notes.h) while the compiler writes them. */
#ifndef EW_PROFDATA_FORMAT_NOTES_WRITER_H
#define EW_PROFDATA_FORMAT_NOTES_WRITER_H

#include "profdata/model/counter_expressions.h"
#include "profdata/model/record.h"

struct ew_notes_writer {
    struct ew_writer descriptions, contexts, groups, expression_lists;
    uint32_t function_count, context_count, group_count, counter_count;
};

struct ew_notes_writer ew_notes_begin(struct ew_arena *arena);
void ew_notes_add_function(struct ew_notes_writer *notes_writer, struct ew_bytes description);

/* After the last function. The context's probes are numbered after all those so far. */
void ew_notes_add_context(struct ew_notes_writer *notes_writer, uint32_t function,
                          const struct ew_inline_stack *stack);
void ew_notes_add_expressions(struct ew_notes_writer *notes_writer,
                              const struct ew_expressions *expressions);

/* After the last recipe. Each returns the first counter of a new group: for a site's values, or
 * for the outcomes of the branch above a probe. */
uint32_t ew_notes_add_site(struct ew_notes_writer *notes_writer, uint32_t site);
uint32_t ew_notes_add_pattern_site(struct ew_notes_writer *notes_writer, uint32_t probe);

/* The frame that goes in the object. */
struct ew_bytes ew_notes_finish(struct ew_notes_writer *notes_writer, uint64_t *checksum);

#endif
