/* The value data that the raw and indexed formats share: a size and a number of kinds; for each
 * kind its number, its number of sites, a byte for each site's length, padding, and the pairs. */
#include "profdata/llvm/formats.h"

struct kind {
    uint32_t number;
    struct ew_bytes lengths;
    struct ew_reader pairs;
};

static struct ew_reader open_block(struct ew_reader *in, uint32_t *kind_count)
{
    uint32_t size = ew_get_u32(in);
    *kind_count = ew_get_u32(in);
    if (size < 8 || *kind_count > EW_LLVM_VALUE_KINDS)
        ew_reject(in);
    return ew_read(ew_get_raw(in, size - 8));
}

static bool next_kind(struct ew_reader *block, struct kind *kind)
{
    kind->number = ew_get_u32(block);
    kind->lengths = ew_get_raw(block, ew_get_u32(block));
    ew_get_raw(block, -kind->lengths.size % 8);
    size_t pairs = 0;
    for (size_t s = 0; s < kind->lengths.size; s++)
        pairs += kind->lengths.data[s];
    kind->pairs = ew_read(ew_get_raw(block, pairs * sizeof(struct ew_value_count)));
    return !block->failed && kind->number < EW_LLVM_VALUE_KINDS;
}

bool ew_llvm_peek_sites(struct ew_reader in, struct ew_llvm_shape *shape)
{
    uint32_t kinds;
    struct ew_reader block = open_block(&in, &kinds);
    for (struct kind kind; !in.failed && kinds > 0; kinds--) {
        if (!next_kind(&block, &kind))
            return false;
        shape->sites[kind.number] = (uint32_t)kind.lengths.size;
    }
    return !in.failed;
}

void ew_llvm_add_values(const struct ew_llvm_input *input, struct ew_reader *in,
                        struct ew_llvm_record *record, const struct ew_llvm_program *program)
{
    uint32_t kinds;
    struct ew_reader block = open_block(in, &kinds);
    for (struct kind kind; !in->failed && kinds > 0; kinds--) {
        if (!next_kind(&block, &kind) || kind.lengths.size != record->shape.sites[kind.number]) {
            ew_reject(in);
            return;
        }
        for (size_t s = 0; input->weight > 0 && ew_left(&kind.pairs) > 0; s++) {
            for (int left = kind.lengths.data[s]; left > 0; left--) {
                struct ew_value_count value = {0};
                ew_get_into(&kind.pairs, &value, sizeof value);
                if (program && kind.number == EW_LLVM_CALL_TARGETS) {
                    uint32_t target = ew_map_get(&program->by_offset, value.value - program->base);
                    value.value = target == EW_NONE ? 0 : program->functions[target].name_hash;
                }
                ew_histogram_add(&input->profile->arena, &record->sites[kind.number][s], value,
                                 input->weight);
            }
        }
    }
}

void ew_llvm_put_values(struct ew_writer *out, const struct ew_llvm_record *record)
{
    size_t start = out->count;
    uint32_t header[2] = {0, 0};
    ew_put_raw(out, header, sizeof header);
    for (uint32_t kind = 0; kind < EW_LLVM_VALUE_KINDS; kind++) {
        size_t sites = record->shape.sites[kind];
        if (sites == 0)
            continue;
        header[1]++;
        ew_put_u32(out, kind);
        ew_put_u32(out, (uint32_t)sites);
        for (size_t s = 0; s < sites + -sites % 8; s++)
            ew_put_raw(out, &(uint8_t){s < sites ? (uint8_t)record->sites[kind][s].count : 0}, 1);
        for (size_t s = 0; s < sites; s++)
            ew_put_raw(out, record->sites[kind][s].at,
                       record->sites[kind][s].count * sizeof(struct ew_value_count));
    }
    header[0] = (uint32_t)(out->count - start);
    memcpy(out->at + start, header, sizeof header);
}
