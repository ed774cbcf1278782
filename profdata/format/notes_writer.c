#include "profdata/format/notes_writer.h"

#include "profdata/abi/samples.h"
#include "profdata/format/frame.h"

struct ew_notes_writer ew_notes_begin(struct ew_arena *arena)
{
    struct ew_writer empty = {.arena = arena};
    return (struct ew_notes_writer){
        .descriptions = empty, .contexts = empty, .groups = empty, .expression_lists = empty};
}

void ew_notes_add_function(struct ew_notes_writer *writer, struct ew_bytes description)
{
    ew_put_bytes(&writer->descriptions, description);
    writer->function_count++;
}

void ew_notes_add_context(struct ew_notes_writer *writer, uint32_t function,
                          const struct ew_inline_stack *stack)
{
    ew_put_number(&writer->contexts, function);
    ew_inline_stack_encode(&writer->contexts, stack);
    writer->context_count++;
}

void ew_notes_add_expressions(struct ew_notes_writer *writer,
                              const struct ew_expressions *expressions)
{
    ew_expressions_encode(&writer->expression_lists, expressions);
    writer->counter_count += expressions->counter_count;
}

static uint32_t add_group(struct ew_notes_writer *writer, uint64_t code)
{
    uint32_t first = (uint32_t)ew_whole_groups(writer->counter_count);
    writer->counter_count = first + EW_GROUP_COUNTERS;
    writer->group_count++;
    ew_put_number(&writer->groups, code);
    return first;
}

uint32_t ew_notes_add_site(struct ew_notes_writer *writer, uint32_t site)
{
    return add_group(writer, (uint64_t)site << 1);
}

uint32_t ew_notes_add_pattern_site(struct ew_notes_writer *writer, uint32_t probe)
{
    return add_group(writer, (uint64_t)probe << 1 | 1);
}

static void put_list(struct ew_writer *out, uint32_t count, const struct ew_writer *items)
{
    ew_put_number(out, count);
    ew_put_raw(out, items->at, items->count);
}

struct ew_bytes ew_notes_finish(struct ew_notes_writer *writer, uint64_t *checksum)
{
    writer->counter_count = (uint32_t)ew_whole_groups(writer->counter_count);
    struct ew_writer plain = {.arena = writer->expression_lists.arena}, frame = plain;
    put_list(&plain, writer->function_count, &writer->descriptions);
    put_list(&plain, writer->context_count, &writer->contexts);
    put_list(&plain, writer->group_count, &writer->groups);
    ew_put_raw(&plain, writer->expression_lists.at, writer->expression_lists.count);
    *checksum = ew_frame_write(&frame, EW_FRAME_MODULE, ew_written(&plain)).checksum;
    return ew_written(&frame);
}
