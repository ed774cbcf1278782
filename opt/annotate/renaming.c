#include "opt/annotate/renaming.h"

#include "opt/match/words.h"

/* One pair of names may differ in a word by chance. The second limit bounds the lookups. */
enum { LEAST_WITNESSES = 2, MOST_RULES = 8 };

struct rule {
    struct ew_replacement replacement;
    uint32_t witnesses, serial;
};
typedef EW_VECTOR(struct rule) rules;

static int most_witnesses_first(const void *left, const void *right)
{
    const struct rule *a = left, *b = right;
    return a->witnesses != b->witnesses ? EW_COMPARE(b->witnesses, a->witnesses)
                                        : EW_COMPARE(a->serial, b->serial);
}

static rules learn_rules(struct ew_arena *arena, ew_profiled_functions functions)
{
    rules list = {0};
    struct ew_map index_of = {0};
    EW_EACH (each, functions) {
        const struct ew_match *match = &(*each)->match;
        ew_replacements found =
            ew_find_replacements(arena, match->function->key.name, ew_old_key(match)->name);
        for (size_t i = 0; !match->former_name && i < found.count; i++) {
            const char *both = ew_format(arena, "%s %s", found.at[i].text, found.at[i].by);
            uint32_t *index = ew_map_slot(arena, &index_of, ew_string_key(both));
            if (*index >= list.count) {
                *index = (uint32_t)list.count;
                EW_PUSH(arena, list, (struct rule){found.at[i], 0, *index});
            }
            list.at[*index].witnesses++;
        }
    }
    EW_REMOVE(rule, list, rule->witnesses < LEAST_WITNESSES);
    EW_SORT(list, most_witnesses_first);
    list.count = EW_MIN(list.count, MOST_RULES);
    return list;
}

/* NULL if no rule, alone or with later ones, leads to a function that has gone. */
static const char *former_name(struct ew_arena *arena, struct ew_lookup *lookup,
                               LLVMModuleRef module, rules list, const char *name)
{
    if (ew_lookup_name(arena, lookup, name).count > 0)
        return NULL;
    for (size_t first = 0; first < list.count; first++) {
        const char *former = name;
        for (size_t i = first; i < list.count; i++) {
            const char *next = ew_replace_in_name(arena, former, list.at[i].replacement);
            if (next == former && i == first)
                break;
            if (next != former && !LLVMGetNamedFunction(module, next) &&
                ew_lookup_name(arena, lookup, next).count > 0)
                return next;
            former = next;
        }
    }
    return NULL;
}

bool ew_undo_renaming(struct ew_arena *arena, struct ew_lookup *lookup, LLVMModuleRef module,
                      ew_profiled_functions functions)
{
    rules list = learn_rules(arena, functions);
    if (list.count == 0)
        return false;
    struct ew_map former_id = {0};
    EW_EACH (each, functions) {
        const char *name = ew_sought_name(&(*each)->match),
                   *former = former_name(arena, lookup, module, list, name);
        if (former) {
            (*each)->match.former_name = former;
            *ew_map_slot(arena, &former_id, ew_callee_id(name)) = ew_callee_id(former);
        }
    }
    EW_EACH_FUNCTION (function, module) {
        const char *name = ew_name_of(function);
        const char *former =
            LLVMIsDeclaration(function) ? former_name(arena, lookup, module, list, name) : NULL;
        if (former)
            *ew_map_slot(arena, &former_id, ew_callee_id(name)) = ew_callee_id(former);
    }
    ew_replace_callees(functions, &former_id);
    return former_id.count > 0;
}
