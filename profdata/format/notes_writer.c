#include "profdata/format/notes_writer.h"

#include "profdata/abi/samples.h"
#include "profdata/format/frame.h"

struct ew_notes_writer ew_notes_begin(struct ew_arena *arena)
{
    struct ew_writer empty = {.arena = arena};
    return (struct ew_notes_writer){
        .descriptions = empty, .contexts = empty, .groups = empty, .expression_lists = empty};
}

void ew_notes_add_function(struct ew_notes_writer *notes_writer, struct ew_bytes description)
{
    ew_put_bytes(&notes_writer->descriptions, description);
    notes_writer->function_count++;
}

void ew_notes_add_context(struct ew_notes_writer *notes_writer, uint32_t function,
                          const struct ew_inline_stack *stack)
{
    ew_put_number(&notes_writer->contexts, function);
    ew_inline_stack_encode(&notes_writer->contexts, stack);
    notes_writer->context_count++;
}

void ew_notes_add_expressions(struct ew_notes_writer *notes_writer,
                              const struct ew_expressions *expressions)
{
    ew_expressions_encode(&notes_writer->expression_lists, expressions);
    notes_writer->counter_count += expressions->counter_count;
}

static uint32_t add_group(struct ew_notes_writer *notes_writer, uint64_t code)
{
    uint32_t first = (uint32_t)ew_whole_groups(notes_writer->counter_count);
    notes_writer->counter_count = first + EW_GROUP_COUNTERS;
    notes_writer->group_count++;
    ew_put_number(&notes_writer->groups, code);
    return first;
}

uint32_t ew_notes_add_site(struct ew_notes_writer *notes_writer, uint32_t site)
{
    return add_group(notes_writer, (uint64_t)site << 1);
}

uint32_t ew_notes_add_pattern_site(struct ew_notes_writer *notes_writer, uint32_t probe)
{
    return add_group(notes_writer, (uint64_t)probe << 1 | 1);
}

static void put_list(struct ew_writer *out, uint32_t count, const struct ew_writer *items)
{
    ew_put_number(out, count);
    ew_put_raw(out, items->at, items->count);
}

struct ew_bytes ew_notes_finish(struct ew_notes_writer *notes_writer, uint64_t *checksum)
{
    notes_writer->counter_count = (uint32_t)ew_whole_groups(notes_writer->counter_count);
    struct ew_writer plain = {.arena = notes_writer->expression_lists.arena}, frame = plain;
    put_list(&plain, notes_writer->function_count, &notes_writer->descriptions);
    put_list(&plain, notes_writer->context_count, &notes_writer->contexts);
    put_list(&plain, notes_writer->group_count, &notes_writer->groups);
    ew_put_raw(&plain, notes_writer->expression_lists.at, notes_writer->expression_lists.count);
    *checksum = ew_frame_write(&frame, EW_FRAME_MODULE, ew_written(&plain)).checksum;
    return ew_written(&frame);
}
