#include "coverage/write/words.h"

#include "base/os/path.h"

static const char *finish(struct ew_writer *out)
{
    ew_put_raw(out, "", 1);
    return (const char *)out->at;
}

const char *ew_outcome_name(struct ew_arena *arena, const struct ew_covered_branch *branch,
                            size_t number)
{
    struct ew_writer out = {.arena = arena};
    const struct ew_outcome_words *words = branch->words;
    if (!words) {
        ew_text_number(&out, "branch ", number);
        return finish(&out);
    }
    if (!ew_is_label(branch)) {
        ew_text_number(&out, "", branch->line);
        ew_text_number(&out, ":", branch->column);
        ew_text(&out, " ");
    }
    ew_text(&out, words->name);
    if (*words->macros) {
        const char *innermost = strrchr(words->macros, ' ');
        ew_text(&out, " in ");
        ew_text(&out, innermost ? innermost + 1 : words->macros);
        ew_text(&out, *words->text ? ": " : "");
        ew_text(&out, words->text);
    }
    return finish(&out);
}

const char *ew_excerpt(struct ew_arena *arena, struct ew_bytes text, size_t most_bytes)
{
    if (text.size <= most_bytes)
        return ew_copy(arena, text.data, text.size);
    while (most_bytes > 0 && (text.data[most_bytes] & 0xc0) == 0x80)
        most_bytes--;
    return ew_format(arena, "%.*s...", (int)most_bytes, (const char *)text.data);
}

const char *ew_notice_sentence(struct ew_arena *arena, const struct ew_report *report,
                               const struct ew_notice *notice)
{
    if (!notice->path)
        return notice->words;
    const char *name = ew_path_within(report->root, notice->path);
    return ew_format(arena, "%s: %s", name ? name : notice->path, notice->words);
}

const char *ew_unique_name(struct ew_arena *arena, struct ew_map *seen, const char *name,
                           const char *stops)
{
    uint32_t *uses =
        ew_map_slot(arena, seen, ew_string_key(ew_copy(arena, name, strcspn(name, stops))));
    return ++*uses == 0 ? name : ew_format(arena, "[%u] %s", *uses + 1, name);
}

static void write_vector(struct ew_writer *out, const struct ew_mcdc *mcdc, const char *vector)
{
    const char *separator = "";
    for (uint32_t c = 0; c < mcdc->condition_count; c++) {
        if (vector[c] == '-')
            continue;
        ew_text_format(out, "%s[%s] %s", separator, mcdc->conditions[c].text,
                       vector[c] == 'T' ? "true" : "false");
        separator = ", ";
    }
}

const char *ew_condition_verdict(struct ew_arena *arena,
                                 const struct ew_covered_condition *condition, uint32_t term,
                                 size_t number)
{
    const struct ew_mcdc *mcdc = condition->mcdc;
    bool as_true = ew_term_decided(condition, term, true),
         as_false = ew_term_decided(condition, term, false);
    if (!mcdc)
        return ew_format(arena, "condition %zu: %s", number,
                         as_true && as_false ? "covered"
                         : as_true           ? "never decided as false"
                         : as_false          ? "never decided as true"
                                             : "never decided as true or false");
    const struct ew_mcdc_condition *judged = &mcdc->conditions[term];
    struct ew_writer out = {.arena = arena};
    ew_text_format(&out, "%u:%u [%s]: %s", judged->at.line, judged->at.column, judged->text,
                   judged->is_shown   ? "shown to be independent"
                   : judged->needs[0] ? "to show it independent, test "
                   : mcdc->vector_count == 0
                       ? "not measured, since the decision has too many conditions"
                       : "no test can show it independent");
    for (int i = 0; i < 2 && judged->needs[i]; i++) {
        ew_text(&out, i ? "; and " : "");
        write_vector(&out, mcdc, judged->needs[i]);
    }
    return finish(&out);
}

const bool *ew_missed_bytes(struct ew_arena *arena, const struct ew_covered_file *file,
                            const struct ew_line_cursor *cursor, struct ew_bytes text)
{
    bool *missed = NULL;
    for (size_t r = cursor->first_region; r < cursor->region_end; r++) {
        const struct ew_covered_region *region = &file->regions.at[r];
        size_t first = region->column - (size_t)1,
               end = region->end.line > region->line
                         ? text.size
                         : EW_MIN(text.size, region->end.column - (size_t)1);
        if (*region->macros || first >= end || (region->count > 0 && !missed))
            continue;
        missed = missed ? missed : EW_NEW(arena, bool, text.size);
        memset(missed + first, region->count == 0, end - first);
    }
    return missed && memchr(missed, true, text.size) ? missed : NULL;
}
