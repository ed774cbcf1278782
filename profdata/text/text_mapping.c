#include "profdata/text/text_mapping.h"

#include "base/text/text.h"

static const char *const COUNT_KINDS[EW_COUNT_KIND_COUNT] = {"never", "stretch", "edge",
                                                             "probe", "sum",     "difference"};

static void write_place(struct ew_writer *out, const char *keyword, struct ew_source_place place)
{
    ew_text_format(out, "\n  %s %u:%u:%u %u:%u", keyword, place.file, place.start.line,
                   place.start.column, place.end.line, place.end.column);
    if (place.key != 0)
        ew_text_number(out, " key ", place.key);
    if (*place.macros)
        ew_words_write(out, " macros", place.macros);
}

static void write_terms(struct ew_writer *out, const struct ew_mapping *mapping,
                        const uint64_t *probe_counts)
{
    EW_EACH (count, mapping->counts) {
        ew_text_format(out, "\n  term %zu %s", (size_t)(count - mapping->counts.at),
                       COUNT_KINDS[count->kind]);
        if (count->kind == EW_COUNT_PROBE)
            ew_text_number(out, " count ", probe_counts[count->left]);
        else if (count->kind != EW_COUNT_NEVER)
            ew_text_number(out, " ", count->left);
        if (count->kind >= EW_COUNT_SUM)
            ew_text_number(out, " ", count->right);
    }
}

static void write_decision(struct ew_writer *out, const struct ew_mapping *mapping,
                           const struct ew_decision *decision)
{
    ew_text(out, "\n  vectors");
    for (uint32_t v = 0; v < decision->vector_count; v++)
        ew_text_number(out, " ", mapping->vectors.at[decision->first_vector + v]);
    for (uint32_t c = 0; c < decision->condition_count; c++) {
        const struct ew_condition *condition =
            &mapping->conditions.at[decision->first_condition + c];
        ew_text_format(out, "\n    condition %u %u %u", condition->branch, condition->next[false],
                       condition->next[true]);
    }
}

void ew_text_mapping_write(struct ew_writer *out, const struct ew_mapping *mapping,
                           const uint64_t *probe_counts)
{
    ew_text_format(out, "\n  mapping %u:%u:%u %u", mapping->file, mapping->start.line,
                   mapping->start.column, mapping->end_line);
    write_terms(out, mapping, probe_counts);
    EW_EACH (span, mapping->spans)
        ew_text_format(out, "\n  span %u:%u %u %u", span->file, span->first_line, span->line_count,
                       span->count);
    EW_EACH (region, mapping->regions) {
        write_place(out, "region", region->place);
        ew_text_format(out, " %u%s%s", region->count,
                       region->roles & EW_REGION_IS_CODE ? " code" : "",
                       region->roles & EW_REGION_COUNTS_LINE ? " line" : "");
    }
    EW_EACH (branch, mapping->branches) {
        write_place(out, "branch", branch->place);
        if (*branch->text)
            ew_words_write(out, " text", branch->text);
        for (uint32_t i = 0; i < branch->outcome_count; i++) {
            const struct ew_branch_outcome *outcome =
                &mapping->outcomes.at[branch->first_outcome + i];
            ew_words_write(out, "\n    outcome", outcome->name);
            ew_text_format(out, " %u %u", outcome->count, outcome->label_line);
        }
    }
    EW_EACH (decision, mapping->decisions)
        write_decision(out, mapping, decision);
}

static void take_numbers(struct ew_words *words, uint32_t *const *fields)
{
    for (; *fields; fields++)
        **fields = (uint32_t)ew_words_number(words, UINT32_MAX - 1);
}
#define TAKE(words, ...) take_numbers(words, (uint32_t *const[]){__VA_ARGS__, NULL})

static struct ew_source_place take_place(struct ew_words *words)
{
    struct ew_source_place place = {0};
    TAKE(words, &place.file, &place.start.line, &place.start.column, &place.end.line,
         &place.end.column);
    if (ew_words_take(words, "key"))
        TAKE(words, &place.key);
    place.macros = ew_words_take(words, "macros") ? ew_words_string(words) : "";
    return place;
}

static void parse_term(struct ew_words *words, struct ew_mapping *mapping)
{
    struct ew_mapped_count count = {0};
    if (ew_words_number(words, UINT32_MAX) != mapping->counts.count)
        ew_words_fail(words, "the next term's number");
    while (count.kind < EW_COUNT_KIND_COUNT && !ew_words_take(words, COUNT_KINDS[count.kind]))
        count.kind++;
    if (count.kind == EW_COUNT_KIND_COUNT)
        ew_words_fail(words, "the kind of a term");
    if (count.kind != EW_COUNT_NEVER && count.kind != EW_COUNT_PROBE)
        TAKE(words, &count.left);
    if (count.kind >= EW_COUNT_SUM)
        TAKE(words, &count.right);
    EW_PUSH(words->arena, mapping->counts, count);
}

static void parse_span(struct ew_words *words, struct ew_mapping *mapping)
{
    struct ew_span span;
    TAKE(words, &span.file, &span.first_line, &span.line_count, &span.count);
    EW_PUSH(words->arena, mapping->spans, span);
}

static void parse_region(struct ew_words *words, struct ew_mapping *mapping)
{
    struct ew_region region = {.place = take_place(words)};
    TAKE(words, &region.count);
    region.roles |= ew_words_take(words, "code") ? EW_REGION_IS_CODE : 0;
    region.roles |= ew_words_take(words, "line") ? EW_REGION_COUNTS_LINE : 0;
    EW_PUSH(words->arena, mapping->regions, region);
}

static void parse_branch(struct ew_words *words, struct ew_mapping *mapping)
{
    struct ew_branch branch = {.place = take_place(words),
                               .first_outcome = (uint32_t)mapping->outcomes.count};
    branch.text = ew_words_take(words, "text") ? ew_words_string(words) : "";
    EW_PUSH(words->arena, mapping->branches, branch);
}

static void parse_outcome(struct ew_words *words, struct ew_mapping *mapping)
{
    struct ew_branch_outcome outcome = {.name = ew_words_string(words)};
    TAKE(words, &outcome.count, &outcome.label_line);
    EW_PUSH(words->arena, mapping->outcomes, outcome);
    if (mapping->branches.count == 0)
        ew_words_fail(words, "a branch before its outcomes");
    else
        mapping->branches.at[mapping->branches.count - 1].outcome_count++;
}

static void parse_vectors(struct ew_words *words, struct ew_mapping *mapping)
{
    struct ew_decision decision = {.first_condition = (uint32_t)mapping->conditions.count,
                                   .first_vector = (uint32_t)mapping->vectors.count};
    for (; ew_words_are_left(words); decision.vector_count++)
        EW_PUSH(words->arena, mapping->vectors, (uint32_t)ew_words_number(words, UINT32_MAX));
    EW_PUSH(words->arena, mapping->decisions, decision);
}

static void parse_condition(struct ew_words *words, struct ew_mapping *mapping)
{
    struct ew_condition condition;
    TAKE(words, &condition.branch, &condition.next[false], &condition.next[true]);
    EW_PUSH(words->arena, mapping->conditions, condition);
    if (mapping->decisions.count == 0)
        ew_words_fail(words, "a decision's vectors before its conditions");
    else
        mapping->decisions.at[mapping->decisions.count - 1].condition_count++;
}

bool ew_text_mapping_parse(struct ew_words *words, struct ew_mapping *mapping)
{
    static const struct {
        const char *keyword;
        void (*parse)(struct ew_words *words, struct ew_mapping *mapping);
    } statements[] = {{"term", parse_term},          {"span", parse_span},
                      {"region", parse_region},      {"branch", parse_branch},
                      {"outcome", parse_outcome},    {"vectors", parse_vectors},
                      {"condition", parse_condition}};
    if (ew_words_take(words, "mapping")) {
        TAKE(words, &mapping->file, &mapping->start.line, &mapping->start.column,
             &mapping->end_line);
        return true;
    }
    for (size_t i = 0; i < EW_LENGTH(statements); i++) {
        if (!ew_words_take(words, statements[i].keyword))
            continue;
        if (mapping->start.line == 0)
            ew_words_fail(words, "a mapping first");
        statements[i].parse(words, mapping);
        return true;
    }
    return false;
}
