#include "profdata/tools/explain.h"

#include "base/map.h"
#include "base/text/demangle.h"
#include "base/text/text.h"
#include "profdata/tools/explanation.h"

typedef EW_VECTOR(struct ew_explanation) explanations;

/* A copy of a function has its name and a suffix, such as .llvm.123. */
static bool is_meant(struct ew_arena *arena, const char *symbol, const char *wanted)
{
    return ew_name_matches(ew_copy(arena, symbol, strcspn(symbol, ".")), wanted) ||
           strcmp(symbol, wanted) == 0;
}

static struct ew_explanation *add_explanation(struct ew_arena *arena, explanations *list,
                                              const char *path, const char *symbol)
{
    EW_PUSH(arena, *list,
            (struct ew_explanation){.name = ew_demangle(arena, symbol), .path = path});
    return &list->at[list->count - 1];
}

/* A file may hold several static functions of one name. Each has its own layout entry; all their
 * loops are listed under the first. */
static void gather_file(struct ew_arena *arena, const struct ew_found_journal *file,
                        const char *wanted, explanations *list)
{
    struct ew_map first_of_symbol = {0};
    EW_EACH (layout, file->journal.layouts) {
        if (!is_meant(arena, layout->function, wanted))
            continue;
        uint32_t *first = ew_map_slot(arena, &first_of_symbol, ew_string_key(layout->function));
        *first = EW_MIN(*first, (uint32_t)list->count);
        add_explanation(arena, list, file->path, layout->function)->layout = layout;
    }
    EW_EACH (loop, file->journal.loops) {
        if (!is_meant(arena, loop->function, wanted))
            continue;
        uint32_t *first = ew_map_slot(arena, &first_of_symbol, ew_string_key(loop->function));
        if (*first >= list->count) {
            *first = (uint32_t)list->count;
            add_explanation(arena, list, file->path, loop->function);
        }
        EW_PUSH(arena, list->at[*first].loops, *loop);
    }
}

static int fail_absent(struct ew_arena *arena, ew_found_journals found, const char *wanted,
                       struct ew_error *error)
{
    EW_EACH (file, found)
        EW_EACH (match, file->journal.matches)
            if (is_meant(arena, match->name, wanted))
                return ew_fail(
                    error,
                    "%s: '%s' has counts, but was inlined or is too small or too cool to lay out; "
                    "explain a function that calls it, or see 'edgewise show --function'",
                    file->path, wanted);
    return ew_fail(error,
                   "no function named '%s' ran in training and was optimized here; try a pattern "
                   "such as '*%s*'",
                   wanted, wanted);
}

int ew_explain(struct ew_writer *out, ew_found_journals found, const char *pattern, bool as_dot,
               struct ew_error *error)
{
    explanations list = {0};
    EW_EACH (file, found)
        gather_file(out->arena, file, pattern, &list);
    if (list.count == 0)
        return fail_absent(out->arena, found, pattern, error);
    EW_EACH (explanation, list) {
        ew_text(out, explanation == list.at ? "" : "\n");
        (as_dot ? ew_explain_as_dot : ew_explain_as_text)(out, explanation);
    }
    return 0;
}
