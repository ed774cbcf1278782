#include "coverage/read/mapped.h"

#include "base/hash.h"
#include "profdata/model/counts.h"

struct covering {
    struct ew_coverage *coverage;
    const struct ew_mapping *mapping;
    struct ew_covered_file *const *files;
    const uint64_t *counts;
};

static void cover_spans(const struct covering *c)
{
    EW_EACH (span, c->mapping->spans) {
        struct ew_covered_file *file = c->files[span->file];
        uint64_t function =
            file == c->files[c->mapping->file] ? ew_position_key(c->mapping->start) : 0;
        for (uint32_t i = 0; file && i < span->line_count; i++)
            EW_PUSH(
                &c->coverage->arena, file->tokens,
                (struct ew_covered_token){span->first_line + i, function, c->counts[span->count]});
    }
}

static void cover_regions(const struct covering *c)
{
    const char *macros = "", *interned = "";
    EW_EACH (region, c->mapping->regions) {
        const struct ew_source_place *place = &region->place;
        if (place->macros != macros)
            interned = *(macros = place->macros) ? ew_coverage_name(c->coverage, macros) : "";
        if (c->files[place->file])
            EW_PUSH(&c->coverage->arena, c->files[place->file]->regions,
                    (struct ew_covered_region){place->start.line, place->start.column, place->end,
                                               place->key, region->roles, c->counts[region->count],
                                               interned});
    }
}

static void cover_branch(const struct covering *c, const struct ew_branch *branch)
{
    const struct ew_source_place *place = &branch->place;
    const struct ew_branch_outcome *outcomes = &c->mapping->outcomes.at[branch->first_outcome];
    struct ew_covered_branch covered = {.line = place->start.line,
                                        .column = place->start.column,
                                        .decision = place->key,
                                        .width = ew_condition_width(place->start, place->end)};
    for (uint32_t i = 0; i < branch->outcome_count; i++)
        covered.reached |= c->counts[outcomes[i].count] > 0;
    for (uint32_t i = 0; c->files[place->file] && i < branch->outcome_count; i++) {
        covered.count = c->counts[outcomes[i].count];
        covered.words = ew_coverage_words(
            c->coverage, (struct ew_outcome_words){outcomes[i].name, place->macros, branch->text});
        covered.outcome = !ew_is_label(&covered)   ? i
                          : outcomes[i].label_line ? outcomes[i].label_line
                                                   : EW_NONE;
        EW_PUSH(&c->coverage->arena, c->files[place->file]->branches, covered);
    }
}

static void cover_decision(const struct covering *c, const struct ew_decision *decision)
{
    struct ew_arena *arena = &c->coverage->arena;
    const struct ew_condition *from = &c->mapping->conditions.at[decision->first_condition];
    const struct ew_source_place *place = &c->mapping->branches.at[from->branch].place;
    uint32_t count = decision->condition_count;
    if (!c->files[place->file])
        return;
    struct ew_condition *graph = EW_NEW(arena, struct ew_condition, count);
    struct ew_mcdc *mcdc = EW_NEW(arena, struct ew_mcdc, 1);
    *mcdc = (struct ew_mcdc){.macros = ew_coverage_name(c->coverage, place->macros),
                             .condition_count = count,
                             .vector_count = decision->vector_count,
                             .graph = graph,
                             .conditions = EW_NEW(arena, struct ew_mcdc_condition, count),
                             .counts = EW_NEW(arena, uint64_t, decision->vector_count)};
    for (uint32_t i = 0; i < count; i++) {
        const struct ew_branch *branch = &c->mapping->branches.at[from[i].branch];
        const uint32_t parts[] = {from[i].next[false], from[i].next[true], branch->place.start.line,
                                  branch->place.start.column, branch->place.key};
        graph[i] = from[i];
        mcdc->shape = ew_hash(parts, sizeof parts, mcdc->shape);
        mcdc->conditions[i] = (struct ew_mcdc_condition){
            .at = branch->place.start, .text = ew_coverage_name(c->coverage, branch->text)};
    }
    for (uint32_t v = 0; v < decision->vector_count; v++)
        mcdc->counts[v] = c->counts[c->mapping->vectors.at[decision->first_vector + v]];
    EW_PUSH(arena, c->files[place->file]->conditions,
            (struct ew_covered_condition){.line = place->start.line,
                                          .column = place->start.column,
                                          .decision = place->key,
                                          .terms = count,
                                          .mcdc = mcdc});
}

void ew_cover_heading(struct ew_coverage *coverage, const struct ew_function *function,
                      uint64_t count, struct ew_covered_file *const *files)
{
    if (function->start.number != 0 && files[function->start.file])
        EW_PUSH(&coverage->arena, files[function->start.file]->functions,
                (struct ew_covered_function){function->start.number, function->mapping.end_line,
                                             ew_coverage_name(coverage, function->key.name), count,
                                             function->key.purpose == EW_COVERAGE
                                                 ? ew_position_key(function->mapping.start)
                                                 : 0});
}

void ew_cover_mapped_function(struct ew_coverage *coverage, struct ew_arena *scratch,
                              const struct ew_function *function, const struct ew_record *record,
                              struct ew_covered_file *const *files)
{
    struct covering c = {coverage, &function->mapping, files, NULL};
    uint64_t entries = 0;
    if (ew_record_weight(record) > 0) {
        struct ew_counts counts = ew_function_counts(scratch, function, record->counts);
        c.counts = ew_mapping_counts(scratch, function, counts, record->counts);
        entries = ew_block_count(function, counts, 0);
    } else {
        c.counts = EW_NEW(scratch, uint64_t, function->mapping.counts.count);
    }
    cover_spans(&c);
    cover_regions(&c);
    EW_EACH (branch, function->mapping.branches)
        cover_branch(&c, branch);
    EW_EACH (decision, function->mapping.decisions)
        cover_decision(&c, decision);
    ew_cover_heading(coverage, function, entries, files);
}
