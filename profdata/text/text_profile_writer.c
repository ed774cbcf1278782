/* Writing the text form of a profile. */
#include "base/text/text.h"
#include "profdata/abi/layout.h"
#include "profdata/abi/samples.h"
#include "profdata/text/text_mapping.h"
#include "profdata/text/text_profile.h"

#include <inttypes.h>

const char *const ew_purpose_names[] = {[EW_TRAINING] = "training",
                                        [EW_COVERAGE] = "coverage",
                                        [EW_SAMPLING] = "sampling",
                                        [EW_UNEMITTED] = "unemitted"};

static void write_line(struct ew_writer *out, const char *before, struct ew_line line)
{
    ew_text_number(out, before, line.file);
    ew_text_number(out, ":", line.number);
}

static void write_count(struct ew_writer *out, const uint64_t *counts, uint32_t probe)
{
    if (probe != EW_NONE)
        ew_text_number(out, " count ", counts[probe]);
}

static void write_block(struct ew_writer *out, const struct ew_function *function, uint32_t b,
                        const uint64_t *counts)
{
    const struct ew_source_block *block = &function->blocks[b];
    const struct ew_anchor *anchor = &function->anchors[b];
    ew_text_format(out, "\n  block %" PRIu32 " body 0x%x%s", b, anchor->body,
                   block->may_not_return ? " may-not-return" : "");
    if (block->decision.number != 0)
        write_line(out, " decision ", block->decision);
    for (uint32_t i = 0; i < anchor->callee_count; i++)
        ew_text_format(out, "%s 0x%" PRIx32, i ? "" : " calls",
                       function->callees.at[anchor->first_callee + i]);
    for (uint32_t i = 0; i < block->stretch_count; i++) {
        const struct ew_stretch *stretch = &function->stretches.at[block->first_stretch + i];
        ew_text(out, "\n    stretch");
        write_count(out, counts, stretch->probe);
        for (uint32_t l = 0; l < stretch->line_count; l++)
            write_line(out, l ? " " : " lines ", function->lines.at[stretch->first_line + l]);
    }
    EW_EACH_OUT (e, &function->cfg, b) {
        ew_text_number(out, "\n    edge ", function->cfg.edge[e].dst);
        write_count(out, counts, function->edges[e].probe);
        ew_text(out, function->edges[e].unwinds ? " unwinds" : "");
    }
}

static void write_samples(struct ew_writer *out, const struct ew_function *function,
                          const struct ew_record *record)
{
    for (uint32_t s = 0; s < function->key.site_count; s++) {
        const struct ew_site *site = &function->sites[s];
        const struct ew_value_kind *kind = &ew_value_kinds[site->kind];
        ew_text_format(out, "\n  site %s %" PRIu32, kind->name, site->block);
        write_line(out, " ", site->line);
        EW_EACH (bin, record->samples[s])
            ew_text_format(out,
                           kind->is_function ? "\n    value 0x%" PRIx64 " %" PRIu64
                                             : "\n    value %" PRIu64 " %" PRIu64,
                           bin->value, bin->count);
    }
    EW_EACH (bin, record->details->windows)
        ew_text_format(out, "\n  pattern %" PRIu64 " %" PRIu64 " %" PRIu64,
                       bin->value / EW_MISS_LEVELS, bin->value % EW_MISS_LEVELS, bin->count);
}

static void write_contexts(struct ew_writer *out, const struct ew_record *record)
{
    EW_EACH (context, record->details->contexts) {
        ew_text(out, "\n  context");
        for (uint32_t i = 0; i < ew_inline_stack_depth(&context->stack); i++)
            ew_text_format(out, " 0x%" PRIx32, context->stack.calls[i]);
        ew_text(out, " counts");
        for (uint32_t p = 0; p < record->key.probe_count; p++)
            ew_text_number(out, " ", context->counts[p]);
    }
}

void ew_text_profile_write_head(struct ew_writer *out, const struct ew_profile *profile)
{
    ew_text_number(out, EW_TEXT_PROFILE_START " ", EW_FORMAT_VERSION);
    ew_text_number(out, "\nruns ", profile->runs);
    if (profile->losses)
        ew_text_number(out, "\nlost ", profile->losses);
    ew_text(out, "\n\n");
}

int ew_text_profile_write_record(struct ew_writer *out, const struct ew_record *record,
                                 struct ew_error *error)
{
    struct ew_function function;
    const struct ew_function_key *key = &record->key;
    if (ew_record_decode(out->arena, record, &function, error) != 0)
        return -1;
    ew_words_write(out, "function", key->name);
    if (*key->unit)
        ew_words_write(out, " unit", key->unit);
    ew_text_format(out, " %s%s\n  hashes 0x%" PRIx64 " 0x%" PRIx32 " 0x%" PRIx32,
                   ew_purpose_names[key->purpose], function.artificial ? " artificial" : "",
                   key->graph_hash, key->body_hash, key->callees_hash);
    EW_EACH (file, function.files) {
        ew_words_write(out, "\n  file", file->name);
        ew_text_format(out, " 0x%" PRIx64, file->content_hash);
    }
    write_line(out, "\n  start ", function.start);
    for (uint32_t b = 0; b < function.cfg.block_count; b++)
        write_block(out, &function, b, record->counts);
    if (ew_has_mapping(&function))
        ew_text_mapping_write(out, &function.mapping, record->counts);
    write_samples(out, &function, record);
    write_contexts(out, record);
    ew_text(out, "\n\n");
    return 0;
}
