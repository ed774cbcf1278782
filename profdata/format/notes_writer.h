/* Builds a module's notes (profdata/format/notes.h) during compilation. */
#ifndef EW_PROFDATA_FORMAT_NOTES_WRITER_H
#define EW_PROFDATA_FORMAT_NOTES_WRITER_H

#include "profdata/model/counter_expressions.h"
#include "profdata/model/record.h"

struct ew_notes_writer {
    struct ew_writer descriptions, contexts, groups, expression_lists;
    uint32_t function_count, context_count, group_count, counter_count;
};

struct ew_notes_writer ew_notes_begin(struct ew_arena *arena);
void ew_notes_add_function(struct ew_notes_writer *writer, struct ew_bytes description);

/* Call only after the last function is added. The context's probes are numbered after all earlier
 * probes. */
void ew_notes_add_context(struct ew_notes_writer *writer, uint32_t function,
                          const struct ew_inline_stack *stack);
void ew_notes_add_expressions(struct ew_notes_writer *writer,
                              const struct ew_expressions *expressions);

/* Call these only after the last counter expressions are added. Each allocates a group and returns
 * its first counter: for a value site, or for the pattern site whose arm holds `probe`. */
uint32_t ew_notes_add_site(struct ew_notes_writer *writer, uint32_t site);
uint32_t ew_notes_add_pattern_site(struct ew_notes_writer *writer, uint32_t probe);

/* Returns the frame to embed in the object. */
struct ew_bytes ew_notes_finish(struct ew_notes_writer *writer, uint64_t *checksum);

#endif
