#include "profdata/model/mapping.h"

/* A place's first number holds its line, and which of the rarer fields follow. */
enum { HAS_FILE = 1, HAS_KEY = 2, HAS_MACROS = 4, PLACE_FLAG_BITS = 3 };

static void encode_place(struct ew_writer *out, const struct ew_source_place *place,
                         struct ew_source_place *previous)
{
    uint64_t flags = (place->file != previous->file ? HAS_FILE : 0) | (place->key ? HAS_KEY : 0) |
                     (strcmp(place->macros, previous->macros) != 0 ? HAS_MACROS : 0);
    ew_put_number(out,
                  ew_zigzag(place->start.line, previous->start.line) << PLACE_FLAG_BITS | flags);
    ew_put_number(out, place->start.column);
    ew_put_number(out, place->end.line - place->start.line);
    ew_put_number(out, place->end.column);
    if (flags & HAS_FILE)
        ew_put_number(out, place->file);
    if (flags & HAS_KEY)
        ew_put_number(out, place->key);
    if (flags & HAS_MACROS)
        ew_put_string(out, place->macros);
    *previous = *place;
}

static void encode_counts(struct ew_writer *out, const struct ew_mapping *mapping)
{
    ew_put_number(out, mapping->counts.count);
    EW_EACH (count, mapping->counts) {
        ew_put_number(out, (uint64_t)(count->kind == EW_COUNT_PROBE ? 0 : count->left) << 3 |
                               count->kind);
        if (count->kind >= EW_COUNT_SUM)
            ew_put_number(out, count->right);
    }
}

static void encode_branches(struct ew_writer *out, const struct ew_mapping *mapping,
                            struct ew_source_place previous)
{
    ew_put_number(out, mapping->branches.count);
    EW_EACH (branch, mapping->branches) {
        const struct ew_branch_outcome *outcome = &mapping->outcomes.at[branch->first_outcome];
        bool is_condition = branch->outcome_count == 2 && strcmp(outcome[0].name, "true") == 0;
        encode_place(out, &branch->place, &previous);
        ew_put_string(out, branch->text);
        ew_put_number(out, is_condition ? 0 : branch->outcome_count);
        for (uint32_t i = 0; i < branch->outcome_count; i++) {
            ew_put_number(out, outcome[i].count);
            if (is_condition)
                continue;
            ew_put_string(out, outcome[i].name);
            ew_put_number(out, outcome[i].label_line);
        }
    }
}

static void encode_decisions(struct ew_writer *out, const struct ew_mapping *mapping)
{
    ew_put_number(out, mapping->decisions.count);
    EW_EACH (decision, mapping->decisions) {
        ew_put_number(out, decision->condition_count);
        for (uint32_t i = 0; i < decision->condition_count; i++) {
            const struct ew_condition *condition =
                &mapping->conditions.at[decision->first_condition + i];
            ew_put_number(out, condition->branch);
            ew_put_number(out, condition->next[false]);
            ew_put_number(out, condition->next[true]);
        }
        ew_put_number(out, decision->vector_count);
        for (uint32_t i = 0; i < decision->vector_count; i++)
            ew_put_number(out, mapping->vectors.at[decision->first_vector + i]);
    }
}

void ew_mapping_encode(struct ew_writer *out, const struct ew_mapping *mapping)
{
    const struct ew_source_place start = {
        .file = mapping->file, .start = mapping->start, .macros = ""};
    ew_put_number(out, mapping->file);
    ew_put_number(out, mapping->start.line);
    ew_put_number(out, mapping->start.column);
    ew_put_number(out, mapping->end_line);
    encode_counts(out, mapping);

    struct ew_span last = {.file = mapping->file, .first_line = mapping->start.line};
    ew_put_number(out, mapping->spans.count);
    EW_EACH (span, mapping->spans) {
        ew_put_number(out, ew_zigzag(span->first_line, last.first_line + last.line_count) << 1 |
                               (span->file != last.file));
        if (span->file != last.file)
            ew_put_number(out, span->file);
        ew_put_number(out, span->line_count);
        ew_put_number(out, span->count);
        last = *span;
    }
    struct ew_source_place previous = start;
    ew_put_number(out, mapping->regions.count);
    EW_EACH (region, mapping->regions) {
        encode_place(out, &region->place, &previous);
        ew_put_number(out, (uint64_t)region->count << 2 | region->roles);
    }
    encode_branches(out, mapping, start);
    encode_decisions(out, mapping);
}

struct decoder {
    struct ew_arena *arena;
    struct ew_reader *in;
    struct ew_mapping_limits *limits;
    struct ew_mapping *mapping;
};

static uint32_t get_u32(struct decoder *d)
{
    return ew_get_below(d->in, EW_NONE);
}

static uint32_t get_count(struct decoder *d)
{
    return ew_get_below(d->in, d->mapping->counts.count);
}

static void require(struct decoder *d, bool holds)
{
    if (!holds)
        ew_reject(d->in);
}

static struct ew_source_place decode_place(struct decoder *d, struct ew_source_place *previous)
{
    uint64_t code = ew_get_number(d->in);
    previous->start.line = ew_unzigzag(code >> PLACE_FLAG_BITS, previous->start.line);
    previous->start.column = get_u32(d);
    previous->end.line = previous->start.line + ew_get_below(d->in, EW_NONE - previous->start.line);
    previous->end.column = get_u32(d);
    if (code & HAS_FILE)
        previous->file = ew_get_below(d->in, d->limits->files);
    previous->key = code & HAS_KEY ? get_u32(d) : 0;
    if (code & HAS_MACROS)
        previous->macros = ew_get_string(d->in);
    require(d, previous->start.line > 0);
    return *previous;
}

static void decode_counts(struct decoder *d)
{
    uint32_t length = ew_get_count(d->in);
    EW_RESERVE(d->arena, d->mapping->counts, length);
    for (uint32_t i = 0; i < length; i++) {
        uint32_t code = get_u32(d);
        struct ew_mapped_count count = {(enum ew_count_kind)(code & 7), code >> 3, 0};
        require(d, count.kind < EW_COUNT_KIND_COUNT &&
                       count.left < (count.kind == EW_COUNT_STRETCH ? d->limits->stretches
                                     : count.kind == EW_COUNT_EDGE  ? d->limits->edges
                                     : count.kind >= EW_COUNT_SUM   ? i
                                                                    : 1));
        if (count.kind == EW_COUNT_PROBE)
            count.left = d->limits->probes++;
        if (count.kind >= EW_COUNT_SUM)
            count.right = ew_get_below(d->in, i);
        EW_PUSH(d->arena, d->mapping->counts, count);
    }
}

static void decode_spans(struct decoder *d)
{
    struct ew_span span = {.file = d->mapping->file, .first_line = d->mapping->start.line};
    uint32_t length = ew_get_count(d->in);
    EW_RESERVE(d->arena, d->mapping->spans, length);
    for (; length > 0; length--) {
        uint64_t code = ew_get_number(d->in);
        span.first_line = ew_unzigzag(code >> 1, span.first_line + span.line_count);
        if (code & 1)
            span.file = ew_get_below(d->in, d->limits->files);
        span.line_count = ew_get_below(d->in, EW_MOST_SPAN_LINES + 1);
        span.count = get_count(d);
        require(d, span.first_line > 0 && span.first_line < EW_NONE - span.line_count);
        EW_PUSH(d->arena, d->mapping->spans, span);
    }
}

static void decode_regions(struct decoder *d, struct ew_source_place previous)
{
    uint32_t length = ew_get_count(d->in);
    EW_RESERVE(d->arena, d->mapping->regions, length);
    for (; length > 0; length--) {
        struct ew_source_place place = decode_place(d, &previous);
        uint32_t code = ew_get_below(d->in, (uint64_t)d->mapping->counts.count << 2);
        EW_PUSH(d->arena, d->mapping->regions, (struct ew_region){place, code & 3, code >> 2});
    }
}

static void decode_branches(struct decoder *d, struct ew_source_place previous)
{
    struct ew_mapping *mapping = d->mapping;
    uint32_t length = ew_get_count(d->in);
    EW_RESERVE(d->arena, mapping->branches, length);
    EW_RESERVE(d->arena, mapping->outcomes, 2 * (size_t)length);
    for (; length > 0; length--) {
        struct ew_branch branch = {.place = decode_place(d, &previous),
                                   .first_outcome = (uint32_t)mapping->outcomes.count};
        branch.text = ew_get_string(d->in);
        uint32_t labels = ew_get_count(d->in);
        branch.outcome_count = labels ? labels : 2;
        for (uint32_t i = 0; i < branch.outcome_count; i++) {
            struct ew_branch_outcome outcome = {.name = i ? "false" : "true",
                                                .count = get_count(d)};
            if (labels) {
                outcome.name = ew_get_string(d->in);
                outcome.label_line = get_u32(d);
            }
            EW_PUSH(d->arena, mapping->outcomes, outcome);
        }
        EW_PUSH(d->arena, mapping->branches, branch);
    }
}

static void decode_decision(struct decoder *d)
{
    struct ew_mapping *mapping = d->mapping;
    struct ew_decision decision = {.first_condition = (uint32_t)mapping->conditions.count,
                                   .condition_count = ew_get_count(d->in),
                                   .first_vector = (uint32_t)mapping->vectors.count};
    for (uint32_t i = 0; i < decision.condition_count; i++) {
        struct ew_condition condition = {.branch = ew_get_below(d->in, mapping->branches.count)};
        for (int side = 0; side < 2; side++) {
            uint32_t next = ew_get_below(d->in, EW_FIRST_CONDITION + decision.condition_count);
            require(d, next < EW_FIRST_CONDITION || next > EW_FIRST_CONDITION + i);
            condition.next[side] = next;
        }
        EW_PUSH(d->arena, mapping->conditions, condition);
    }
    decision.vector_count = ew_get_count(d->in);
    for (uint32_t i = 0; i < decision.vector_count; i++)
        EW_PUSH(d->arena, mapping->vectors, get_count(d));
    require(d, !d->in->failed && decision.condition_count > 0 &&
                   ew_decision_paths(d->arena, mapping->conditions.at + decision.first_condition,
                                     decision.condition_count)
                           .count_count == decision.vector_count);
    EW_PUSH(d->arena, mapping->decisions, decision);
}

void ew_mapping_decode(struct ew_arena *arena, struct ew_reader *in,
                       struct ew_mapping_limits *limits, struct ew_mapping *mapping)
{
    struct decoder d = {arena, in, limits, mapping};
    mapping->file = ew_get_below(in, limits->files);
    mapping->start.line = get_u32(&d);
    mapping->start.column = get_u32(&d);
    mapping->end_line = get_u32(&d);
    require(&d, mapping->start.line > 0);
    const struct ew_source_place start = {
        .file = mapping->file, .start = mapping->start, .macros = ""};
    decode_counts(&d);
    decode_spans(&d);
    decode_regions(&d, start);
    decode_branches(&d, start);
    for (uint32_t left = ew_get_count(in); left > 0; left--)
        decode_decision(&d);
}
