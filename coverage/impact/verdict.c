#include "coverage/impact/verdict.h"

#include "base/text/text.h"
#include "coverage/tests/lines.h"

#include <stdio.h>

static void explain(struct ew_verdict *v, const char *where, const char *reason,
                    const char *outcome)
{
    struct ew_writer line = {.arena = v->arena};
    ew_text_printable(
        &line, ew_bytes_of(ew_format(v->arena, "edgewise: %s: %s: %s", outcome, where, reason)));
    fprintf(stderr, "%.*s\n", (int)line.count, line.at);
}

void ew_take_all(struct ew_verdict *v, const char *where, const char *reason)
{
    enum { MOST_REASONS = 10 };
    if (v->said.count < MOST_REASONS || !v->takes_all)
        if (ew_map_mark(v->arena, &v->said, ew_string_key(where)))
            explain(v, where, reason, "all tests");
    ew_bits_fill(v->tests, v->index->roster.names.count);
    v->takes_all = true;
}

void ew_take_loaders(struct ew_verdict *v, uint64_t content_hash, const char *where,
                     const char *reason)
{
    if (!ew_map_mark(v->arena, &v->said, content_hash))
        return;
    struct ew_bits loaders = ew_tests_that_load(v->arena, v->index, content_hash);
    ew_bits_join(v->tests, loaders);
    bool are_all = ew_bits_count(loaders) == v->index->roster.names.count;
    explain(v, where, reason, are_all ? "all tests" : "all tests of its programs");
    v->takes_all |= are_all;
}

void ew_take_text(struct ew_verdict *v, const struct ew_text_version *text, uint32_t lexeme,
                  const char *reason)
{
    const char *where = ew_format(v->arena, "%s:%u", text->name, text->lexemes.at[lexeme].line);
    if (text->kind != EW_TEXT_UNIT || !ew_file_is_recorded(text) ||
        ew_text_is_included(v->project, text)) {
        ew_take_all(v, where, reason);
        return;
    }
    const struct ew_text_version *version = text;
    do
        if (version->is_recorded)
            ew_take_loaders(v, version->hash, where, reason);
    while ((version = version->next) != text);
}

static ew_tested_functions functions_of(struct ew_verdict *v, const struct ew_text_version *text)
{
    uint32_t *index = ew_map_slot(v->arena, &v->functions_of_text, text->hash);
    if (*index >= v->functions.count) {
        *index = (uint32_t)v->functions.count;
        EW_PUSH(v->arena, v->functions, ew_functions_in(v->arena, v->index, text->hash));
    }
    return v->functions.at[*index];
}

static struct ew_line_range lines_of(const struct ew_text_version *text, struct ew_extent extent)
{
    return (struct ew_line_range){text->lexemes.at[extent.first].line,
                                  text->lexemes.at[EW_MAX(extent.first + 1, extent.end) - 1].line};
}

static bool starts_in(const struct ew_function *function, const struct ew_text_version *text)
{
    return function->files.at[function->mapping.file].content_hash == text->hash;
}

bool ew_is_counted(struct ew_verdict *v, const struct ew_text_version *text,
                   const struct ew_item *item)
{
    ew_tested_functions functions = functions_of(v, text);
    struct ew_line_range whole = lines_of(text, item->extent);
    EW_EACH (tested, functions) {
        const struct ew_mapping *mapping = &tested->function.mapping;
        if (starts_in(&tested->function, text) && mapping->end_line == whole.last &&
            mapping->start.line >= whole.first &&
            mapping->start.line <= text->lexemes.at[item->body].line)
            return true;
    }
    return false;
}

/* From a token on to the end of a line. */
struct stretch {
    struct ew_line_range lines;
    uint32_t column, brace_column; /* 0 if it starts its line; and that of a brace just before it */
};

static uint32_t column_of(const struct ew_text_version *text, uint32_t lexeme)
{
    const uint8_t *at = text->lexemes.at[lexeme].token.at, *start = at;
    while (start > text->content.data && start[-1] != '\n' && start[-1] != '\r')
        start--;
    return (uint32_t)(at - start) + 1;
}

static struct stretch stretch_of(const struct ew_text_version *text, struct ew_extent extent)
{
    const struct ew_lexeme *first = text->lexemes.at + extent.first;
    struct stretch stretch = {.lines = lines_of(text, extent)};
    if (first->starts_line)
        return stretch;
    stretch.column = column_of(text, extent.first);
    stretch.brace_column = first[-1].token.kind == '{' ? column_of(text, extent.first - 1) : 0;
    return stretch;
}

/* Returns whether the function has a count for the stretch's first token. */
static bool ask_parts(struct ew_verdict *v, const struct ew_tested_function *tested, uint64_t hash,
                      struct stretch stretch, uint32_t answer)
{
    const struct ew_mapping *mapping = &tested->function.mapping;
    const struct ew_source_file *files = tested->function.files.at;
    uint32_t first_whole_line = stretch.lines.first + (stretch.column > 0);
    bool has_first = false;
    EW_EACH (span, mapping->spans) {
        if (files[span->file].content_hash != hash || span->first_line > stretch.lines.last ||
            EW_MIN(span->first_line + span->line_count - 1, stretch.lines.last) < first_whole_line)
            continue;
        EW_PUSH(v->arena, v->questions,
                (struct ew_test_question){tested->record, span->count, answer});
        has_first |= span->first_line <= stretch.lines.first && stretch.column == 0;
    }
    EW_EACH (region, mapping->regions) {
        struct ew_position start = region->place.start;
        if (files[region->place.file].content_hash != hash || start.line < stretch.lines.first ||
            start.line > stretch.lines.last ||
            (start.line == stretch.lines.first && start.column < stretch.column &&
             start.column != stretch.brace_column))
            continue;
        EW_PUSH(v->arena, v->questions,
                (struct ew_test_question){tested->record, region->count, answer});
        has_first |= start.line == stretch.lines.first && region->place.key == 0 &&
                     region->roles & EW_REGION_IS_CODE &&
                     (start.column == stretch.column || start.column == stretch.brace_column);
    }
    return has_first;
}

/* Where the first token has no count in some build, whoever ran the function may have passed it. */
void ew_ask_for(struct ew_verdict *v, struct ew_changed_function function, struct ew_extent extent,
                uint32_t answer)
{
    const struct ew_text_version *text = function.text;
    bool is_whole = extent.end == function.item->extent.end;
    ew_tested_functions functions = functions_of(v, text);
    struct stretch stretch = stretch_of(text, extent);
    EW_EACH (tested, functions) {
        const struct ew_mapping *mapping = &tested->function.mapping;
        bool overlaps = starts_in(&tested->function, text) &&
                        mapping->start.line <= stretch.lines.last &&
                        mapping->end_line >= stretch.lines.first;
        bool is_known =
            !(overlaps && is_whole) && ask_parts(v, tested, text->hash, stretch, answer);
        if (overlaps && !is_known)
            EW_PUSH(v->arena, v->questions,
                    (struct ew_test_question){tested->record, EW_NONE, answer});
    }
}

void ew_ask_for_lines(struct ew_verdict *v, struct ew_text_version *text,
                      const struct ew_item *item, struct ew_extent extent)
{
    uint32_t *answer = ew_map_slot(v->arena, &v->answer_of_item, ew_key_of(item));
    if (*answer == EW_NONE) {
        *answer = (uint32_t)v->asked.count;
        EW_PUSH(v->arena, v->asked, (struct ew_changed_function){text, item});
    }
    ew_ask_for(v, v->asked.at[*answer], extent, *answer);
}
