#include "profdata/gcov/chain.h"

#include "base/map.h"

static void put_words(struct ew_writer *out, const uint32_t *words, size_t count)
{
    ew_put_raw(out, words, count * sizeof *words);
}
#define PUT_WORDS(out, ...)                                                                        \
    put_words((out), (const uint32_t[]){__VA_ARGS__}, EW_LENGTH(((const uint32_t[]){__VA_ARGS__})))

/* gcc 12 added a checksum to both headers, which llvm-cov does not expect, so its value is chosen
 * to parse either way. In the notes, llvm-cov reads it as the length of a directory string that
 * covers the real one. In the data, llvm-cov reads it and the next two words as one record, where
 * gcov reads a checksum and an empty record. */
struct ew_gcov_chain ew_gcov_chain_begin(struct ew_arena *arena, uint32_t version, uint32_t stamp,
                                         const char *directory, uint32_t runs)
{
    const struct ew_writer empty = {.arena = arena};
    struct ew_gcov_chain chain = {
        .header = {version, stamp << 8 | EW_EXPORT_STAMP_MARK, 0, ew_gcov_major(version)},
        .notes = empty,
        .data = empty,
        .arcs = empty,
        .lines = empty,
        .counters = empty};
    PUT_WORDS(&chain.notes, EW_GCNO_MAGIC, version, chain.header.stamp);
    PUT_WORDS(&chain.data, EW_GCDA_MAGIC, version, chain.header.stamp);
    if (chain.header.major >= 12) {
        ew_put_u32(&chain.notes, (uint32_t)(sizeof(uint32_t) + strlen(directory) + 1));
        PUT_WORDS(&chain.data, 1, 4, 0);
    }
    ew_gcov_put_string(&chain.notes, &chain.header, directory);
    ew_put_u32(&chain.notes, 0);
    size_t record = ew_gcov_begin_record(&chain.data, EW_TAG_SUMMARY);
    PUT_WORDS(&chain.data, runs, 0);
    ew_gcov_end_record(&chain.data, &chain.header, record);
    return chain;
}

/* Adds arcs from `src` to `count` consecutive blocks. */
static void add_arcs(struct ew_gcov_chain *chain, uint32_t src, uint32_t first_dst,
                     const uint64_t *taken, uint32_t count)
{
    size_t record = ew_gcov_begin_record(&chain->arcs, EW_TAG_ARCS);
    ew_put_u32(&chain->arcs, src);
    for (uint32_t i = 0; i < count; i++) {
        PUT_WORDS(&chain->arcs, first_dst + i, count == 1 ? EW_ARC_FALLS_THROUGH : 0);
        ew_put_u64(&chain->counters, EW_MIN(taken[i], INT64_MAX));
    }
    ew_gcov_end_record(&chain->arcs, &chain->header, record);
}

void ew_gcov_chain_begin_function(struct ew_gcov_chain *chain, const char *name, const char *file,
                                  uint32_t start_line, uint32_t end_line, uint64_t entries)
{
    uint32_t identity[] = {++chain->function_count, start_line, (uint32_t)ew_string_key(name)};
    size_t record = ew_gcov_begin_record(&chain->data, EW_TAG_FUNCTION);
    put_words(&chain->data, identity, EW_LENGTH(identity));
    ew_gcov_end_record(&chain->data, &chain->header, record);

    record = ew_gcov_begin_record(&chain->notes, EW_TAG_FUNCTION);
    put_words(&chain->notes, identity, EW_LENGTH(identity));
    ew_gcov_put_string(&chain->notes, &chain->header, name);
    ew_put_u32(&chain->notes, 0);
    ew_gcov_put_string(&chain->notes, &chain->header, file);
    PUT_WORDS(&chain->notes, start_line, 1, EW_MAX(start_line, end_line), 1);
    ew_gcov_end_record(&chain->notes, &chain->header, record);

    chain->arcs.count = chain->lines.count = chain->counters.count = 0;
    chain->entries = entries;
    chain->spacer = EW_GCOV_EXIT + 1;
    add_arcs(chain, EW_GCOV_ENTRY, chain->spacer, &entries, 1);
}

/* A block on a line, entered `entered` times, whose arcs lead to blocks without lines. */
static void add_link(struct ew_gcov_chain *chain, const char *file, uint32_t line, uint64_t entered,
                     const uint64_t *taken, uint32_t count)
{
    uint32_t block = chain->spacer + 1;
    add_arcs(chain, chain->spacer, block, &entered, 1);
    add_arcs(chain, block, block + 1, taken, count);
    chain->spacer = block + count;
    for (uint32_t i = 0; i + 1 < count; i++)
        add_arcs(chain, block + 1 + i, chain->spacer, &taken[i], 1);

    size_t record = ew_gcov_begin_record(&chain->lines, EW_TAG_LINES);
    PUT_WORDS(&chain->lines, block, 0);
    ew_gcov_put_string(&chain->lines, &chain->header, file);
    PUT_WORDS(&chain->lines, line, 0, 0);
    ew_gcov_end_record(&chain->lines, &chain->header, record);
}

void ew_gcov_chain_add_line(struct ew_gcov_chain *chain, const char *file, uint32_t line,
                            uint64_t count)
{
    add_link(chain, file, line, count, &count, 1);
}

void ew_gcov_chain_add_decision(struct ew_gcov_chain *chain, const char *file, uint32_t line,
                                const uint64_t *taken, uint32_t count)
{
    add_link(chain, file, line, 0, taken, count);
}

void ew_gcov_chain_end_function(struct ew_gcov_chain *chain)
{
    add_arcs(chain, chain->spacer, EW_GCOV_EXIT, &chain->entries, 1);
    size_t record = ew_gcov_begin_record(&chain->notes, EW_TAG_BLOCKS);
    ew_put_u32(&chain->notes, chain->spacer + 1);
    ew_gcov_end_record(&chain->notes, &chain->header, record);
    ew_put_raw(&chain->notes, chain->arcs.at, chain->arcs.count);
    ew_put_raw(&chain->notes, chain->lines.at, chain->lines.count);

    record = ew_gcov_begin_record(&chain->data, EW_TAG_COUNTERS(EW_ARC_COUNTERS));
    ew_put_raw(&chain->data, chain->counters.at, chain->counters.count);
    ew_gcov_end_record(&chain->data, &chain->header, record);
}

void ew_gcov_chain_end(struct ew_gcov_chain *chain)
{
    ew_put_u32(&chain->data, 0);
}
