#include "profdata/draft.h"

#include "profdata/frame.h"
#include "profdata/samples.h"

struct ew_notes_draft ew_notes_begin(struct ew_arena *arena)
{
    struct ew_writer empty = {.arena = arena};
    return (struct ew_notes_draft){
        .descriptions = empty, .contexts = empty, .groups = empty, .recipes = empty};
}

void ew_notes_add_function(struct ew_notes_draft *draft, struct ew_bytes description)
{
    ew_put_bytes(&draft->descriptions, description);
    draft->function_count++;
}

void ew_notes_add_context(struct ew_notes_draft *draft, uint32_t function,
                          const struct ew_chain *chain)
{
    ew_put_number(&draft->contexts, function);
    ew_chain_encode(&draft->contexts, chain);
    draft->context_count++;
}

void ew_notes_add_recipe(struct ew_notes_draft *draft, const struct ew_recipe *recipe)
{
    ew_recipe_encode(&draft->recipes, recipe);
    draft->counter_count += recipe->counter_count;
}

static uint32_t add_group(struct ew_notes_draft *draft, uint64_t code)
{
    uint32_t first = (uint32_t)ew_whole_groups(draft->counter_count);
    draft->counter_count = first + EW_GROUP_COUNTERS;
    draft->group_count++;
    ew_put_number(&draft->groups, code);
    return first;
}

uint32_t ew_notes_add_site(struct ew_notes_draft *draft, uint32_t site)
{
    return add_group(draft, (uint64_t)site << 1);
}

uint32_t ew_notes_add_watch(struct ew_notes_draft *draft, uint32_t probe)
{
    return add_group(draft, (uint64_t)probe << 1 | 1);
}

static void put_list(struct ew_writer *out, uint32_t count, const struct ew_writer *items)
{
    ew_put_number(out, count);
    ew_put_raw(out, items->at, items->count);
}

struct ew_bytes ew_notes_finish(struct ew_notes_draft *draft, uint64_t *checksum)
{
    draft->counter_count = (uint32_t)ew_whole_groups(draft->counter_count);
    struct ew_writer plain = {.arena = draft->recipes.arena}, frame = plain;
    put_list(&plain, draft->function_count, &draft->descriptions);
    put_list(&plain, draft->context_count, &draft->contexts);
    put_list(&plain, draft->group_count, &draft->groups);
    ew_put_raw(&plain, draft->recipes.at, draft->recipes.count);
    *checksum = ew_frame_write(&frame, EW_FRAME_MODULE, ew_written(&plain)).checksum;
    return ew_written(&frame);
}
