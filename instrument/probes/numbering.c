#include "instrument/probes/numbering.h"

#include "base/hash.h"

enum ew_purpose ew_numbering_add_function(struct ew_numbering *numbering,
                                          struct ew_bytes description)
{
    struct ew_function_key key = {0};
    ew_function_decode_key(description, &key);
    ew_notes_add_function(numbering->notes, description);
    EW_PUSH(numbering->arena, numbering->first_probes, numbering->function_probes);
    numbering->all_probes = numbering->function_probes += key.probe_count;
    return key.purpose;
}

static uint32_t in_context(struct ew_numbering *numbering, uint32_t probe,
                           const struct ew_inline_stack *stack)
{
    const ew_ids *starts = &numbering->first_probes;
    size_t next;
    EW_FIRST_WHERE(next, starts->count, starts->at[next] > probe);
    uint32_t function = (uint32_t)next - 1, start = starts->at[function];
    uint32_t *first = ew_map_slot(numbering->arena, &numbering->first_in_context,
                                  ew_hash(stack, sizeof *stack, function));
    if (*first == EW_NONE) {
        *first = numbering->all_probes;
        numbering->all_probes +=
            (next < starts->count ? starts->at[next] : numbering->function_probes) - start;
        ew_notes_add_context(numbering->notes, function, stack);
    }
    return *first + probe - start;
}

void ew_numbering_credit(struct ew_numbering *numbering, struct ew_arena *arena,
                         struct ew_expressions *expressions, struct ew_probe_credit credit,
                         const struct ew_inline_stack *stack)
{
    EW_PUSH(arena, expressions->credits, credit);
    if (ew_inline_stack_depth(stack) > 0)
        EW_PUSH(arena, expressions->credits,
                (struct ew_probe_credit){credit.value, in_context(numbering, credit.probe, stack)});
}
