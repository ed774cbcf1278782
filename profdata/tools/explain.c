#include "profdata/tools/explain.h"

#include "base/map.h"
#include "base/text/demangle.h"
#include "base/text/text.h"
#include "profdata/tools/explanation.h"

typedef EW_VECTOR(struct ew_explanation) explanations;

/* A copy of a function has its name and a suffix, such as .llvm.123. */
static const char *stem_of(struct ew_arena *arena, const char *symbol)
{
    return ew_copy(arena, symbol, strcspn(symbol, "."));
}

/* ThinLTO adds .llvm.N to a static function's name, after the early passes have remarked on it. */
static uint64_t key_of(struct ew_arena *arena, const char *symbol)
{
    const char *added = strstr(symbol, ".llvm.");
    return ew_string_key(added ? ew_copy(arena, symbol, (size_t)(added - symbol)) : symbol);
}

static bool is_meant(struct ew_arena *arena, const char *symbol, const char *wanted)
{
    return ew_name_matches(stem_of(arena, symbol), wanted) || strcmp(symbol, wanted) == 0;
}

static struct ew_explanation *add_explanation(struct ew_arena *arena, explanations *list,
                                              const char *path, const char *symbol)
{
    EW_PUSH(arena, *list,
            (struct ew_explanation){.name = ew_demangle(arena, symbol), .path = path});
    return &list->at[list->count - 1];
}

static uint32_t first_explanation(struct ew_arena *arena, const struct ew_found_journal *file,
                                  const char *symbol, struct ew_map *first_of_symbol,
                                  explanations *list)
{
    uint32_t *first = ew_map_slot(arena, first_of_symbol, key_of(arena, symbol));
    if (*first >= list->count) {
        *first = (uint32_t)list->count;
        add_explanation(arena, list, file->path, symbol);
    }
    return *first;
}

/* The remarks on a copy that was later inlined go to its original. */
static void gather_remarks(struct ew_arena *arena, const struct ew_found_journal *file,
                           const char *wanted, struct ew_map *first_of_symbol, explanations *list)
{
    struct ew_map seen = {0};
    EW_EACH (remark, file->journal.remarks) {
        if (!is_meant(arena, remark->function, wanted))
            continue;
        const char *symbol = ew_map_has(first_of_symbol, key_of(arena, remark->function))
                                 ? remark->function
                                 : stem_of(arena, remark->function);
        uint32_t first = first_explanation(arena, file, symbol, first_of_symbol, list);
        /* Every file that defines an inline function has the same to say of it. */
        if (ew_map_mark(arena, &seen,
                        ew_string_key(remark->text) ^ ew_pair_key(first, remark->line)))
            EW_PUSH(arena, list->at[first].remarks, *remark);
    }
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
        uint32_t *first = ew_map_slot(arena, &first_of_symbol, key_of(arena, layout->function));
        *first = EW_MIN(*first, (uint32_t)list->count);
        add_explanation(arena, list, file->path, layout->function)->layout = layout;
    }
    EW_EACH (loop, file->journal.loops) {
        if (!is_meant(arena, loop->function, wanted))
            continue;
        uint32_t first = first_explanation(arena, file, loop->function, &first_of_symbol, list);
        EW_PUSH(arena, list->at[first].loops, *loop);
    }
    gather_remarks(arena, file, wanted, &first_of_symbol, list);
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
