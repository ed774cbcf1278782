/* What the runtime records about named tests, for the runtime that writes it and the tools that
 * read it.
 *
 * A slab that counts for a test has a *tag*, which says for which, and *marks*: its counters as
 * they were when the tag was put on. When the test ends, the differences go as an *entry* into the
 * log that lies beside the pool. After a crash they stay in the slab, and a reader takes them from
 * there. Tag and entry have one nonce, so a reader that meets both counts them once.
 *
 *     a log    = struct ew_test_log | entries
 *     an entry = struct ew_test_entry | blocks | counts | name
 *
 * Entries are not compressed, and their blocks lead to any counter in a few steps: a question about
 * one line looks into every entry. */
#ifndef EW_PROFDATA_ABI_TESTS_H
#define EW_PROFDATA_ABI_TESTS_H

#include "base/arena.h"
#include "base/hash.h"
#include "base/varint.h"
#include "profdata/abi/samples.h"

#include <stddef.h>

#define EW_TEST_LOG_MAGIC 0x53545745U /* "EWTS" */
#define EW_TEST_VARIABLE "EDGEWISE_TEST"

/* A merged profile has entries at any offset. */
#define EW_UNALIGNED __attribute__((packed))

/* Whose counts these are. A test is known by the ew_test_key of its name, and 0 is none. */
struct EW_UNALIGNED ew_test_label {
    uint64_t outer;   /* the test that EDGEWISE_TEST names */
    uint64_t inner;   /* the test that edgewise_test names; if 0, all of those of `process` */
    uint64_t program; /* a hash of the executable's path, which tells equal inner names apart */
    uint64_t process; /* shared by its forks, and by the programs that an inner test starts */
    /* The run is the topmost process that was started with this EDGEWISE_TEST, and the runner is
     * its parent. The runner is 0 if that cannot be told, as for a daemon that init has adopted. */
    uint64_t run, runner;
    uint64_t began_ns; /* by the wall clock */
};

struct EW_UNALIGNED ew_test_tag {
    uint64_t nonce;
    struct ew_test_label label;
};

/* A writer holds an exclusive `flock`, and raises `size_bytes` last. An empty file holds nothing.
 */
struct ew_test_log {
    uint32_t magic;
    uint16_t version, unused;
    uint64_t size_bytes; /* of this and the entries; a writer that was killed may have left more */
};

struct EW_UNALIGNED ew_test_entry {
    uint64_t checksum; /* of all the rest */
    struct ew_test_tag tag;
    uint32_t block_count, count_bytes;
    uint32_t name_bytes; /* of the inner test, or else the outer; 0 if the writer did not know it */
    uint32_t is_left_over; /* its thread had ended, perhaps in the middle of a function */
};

/* Only blocks with counts are listed. A count is `value << 2 | skipped`, where `skipped` counts the
 * zeros since the block's start or the last count. If it is 3 or more, 3 stands there and the rest
 * follows as a number of its own. */
enum { EW_TEST_BLOCK_COUNTERS = 512, EW_TEST_LONG_SKIP = 3 };
struct EW_UNALIGNED ew_test_block {
    uint32_t number, end; /* `end` is that of its counts, among the entry's */
};

static inline uint64_t ew_test_key(const char *name, size_t size_bytes)
{
    return ew_hash(name, size_bytes, 0) | 1;
}

static inline const struct ew_test_block *ew_entry_blocks(const struct ew_test_entry *entry)
{
    return (const struct ew_test_block *)(entry + 1);
}

static inline const uint8_t *ew_entry_counts(const struct ew_test_entry *entry)
{
    return (const uint8_t *)(ew_entry_blocks(entry) + entry->block_count);
}

static inline const char *ew_entry_name(const struct ew_test_entry *entry)
{
    return (const char *)ew_entry_counts(entry) + entry->count_bytes;
}

static inline size_t ew_entry_bytes(const struct ew_test_entry *entry)
{
    return sizeof *entry + entry->block_count * sizeof(struct ew_test_block) + entry->count_bytes +
           entry->name_bytes;
}

static inline uint64_t ew_entry_checksum(const struct ew_test_entry *entry)
{
    return ew_hash(&entry->tag, ew_entry_bytes(entry) - sizeof entry->checksum, 0);
}

/* ---- Writing */

static inline size_t ew_most_test_blocks(size_t counter_count)
{
    return counter_count / EW_TEST_BLOCK_COUNTERS + 1;
}

static inline size_t ew_entry_most_bytes(size_t counter_count, size_t name_bytes)
{
    return sizeof(struct ew_test_entry) +
           ew_most_test_blocks(counter_count) * sizeof(struct ew_test_block) +
           counter_count * EW_VARINT_MAX_BYTES + name_bytes;
}

/* Most groups have not changed, and are passed over with one branch. */
static inline bool ew_group_differs(const volatile uint64_t *a, const uint64_t *b)
{
    _Static_assert(EW_GROUP_COUNTERS == 8, "it is unrolled");
    return (a[0] ^ b[0]) | (a[1] ^ b[1]) | (a[2] ^ b[2]) | (a[3] ^ b[3]) | (a[4] ^ b[4]) |
           (a[5] ^ b[5]) | (a[6] ^ b[6]) | (a[7] ^ b[7]);
}

static inline uint8_t *ew_encode_test_block(uint8_t *out, const volatile uint64_t *counters,
                                            const uint64_t *marks, size_t count)
{
    for (size_t group = 0, next = 0; group < count; group += EW_GROUP_COUNTERS) {
        if (!ew_group_differs(counters + group, marks + group))
            continue;
        for (size_t i = group; i < group + EW_GROUP_COUNTERS; i++) {
            uint64_t now = counters[i], value = now - marks[i], skipped = i - next;
            if (now <= marks[i] || !ew_is_count(now))
                continue;
            out += ew_varint_encode(out, EW_MIN(value, UINT64_MAX >> 2) << 2 |
                                             EW_MIN(skipped, EW_TEST_LONG_SKIP));
            if (skipped >= EW_TEST_LONG_SKIP)
                out += ew_varint_encode(out, skipped - EW_TEST_LONG_SKIP);
            next = i + 1;
        }
    }
    return out;
}

/* Puts what the counters have gained since the marks after the head of an entry, which has room for
 * ew_entry_most_bytes. The count is of whole groups. */
static inline void ew_entry_put_counts(struct ew_test_entry *entry,
                                       const volatile uint64_t *counters, const uint64_t *marks,
                                       size_t count)
{
    struct ew_test_block *blocks = (struct ew_test_block *)(entry + 1), *block = blocks;
    uint8_t *start = (uint8_t *)(blocks + ew_most_test_blocks(count)), *end = start;
    for (size_t first = 0; first < count; first += EW_TEST_BLOCK_COUNTERS) {
        const uint8_t *before = end;
        end = ew_encode_test_block(end, counters + first, marks + first,
                                   EW_MIN(count - first, EW_TEST_BLOCK_COUNTERS));
        if (end != before)
            *block++ = (struct ew_test_block){(uint32_t)(first / EW_TEST_BLOCK_COUNTERS),
                                              (uint32_t)(end - start)};
    }
    entry->block_count = (uint32_t)(block - blocks);
    entry->count_bytes = (uint32_t)(end - start);
    for (uint8_t *to = (uint8_t *)block; start != end;)
        *to++ = *start++;
}

/* Adds the name and the checksum, and returns the entry's size. */
static inline size_t ew_entry_finish(struct ew_test_entry *entry, const char *name,
                                     size_t name_bytes)
{
    entry->name_bytes = (uint32_t)name_bytes;
    __builtin_memcpy((char *)ew_entry_name(entry), name, name_bytes);
    entry->checksum = ew_entry_checksum(entry);
    return ew_entry_bytes(entry);
}

/* ---- Reading */

/* Goes through the counts of an entry whose blocks end in order and within its counts. */
struct ew_entry_cursor {
    const struct ew_test_entry *entry;
    const uint8_t *at, *block_end;
    uint32_t next_block;
    uint64_t index, value; /* of the present count; the index is UINT64_MAX after the last */
};

static inline void ew_cursor_advance(struct ew_entry_cursor *cursor)
{
    uint64_t least = cursor->index + 1, code, more = 0;
    if (cursor->at == cursor->block_end && cursor->next_block < cursor->entry->block_count) {
        struct ew_test_block block = ew_entry_blocks(cursor->entry)[cursor->next_block++];
        cursor->block_end = ew_entry_counts(cursor->entry) + block.end;
        least = (uint64_t)block.number * EW_TEST_BLOCK_COUNTERS;
    }
    if (!ew_varint_decode(&cursor->at, cursor->block_end, &code) ||
        ((code & 3) == EW_TEST_LONG_SKIP &&
         !ew_varint_decode(&cursor->at, cursor->block_end, &more))) {
        cursor->index = UINT64_MAX;
        return;
    }
    cursor->index = least + (code & 3) + more % EW_TEST_BLOCK_COUNTERS;
    cursor->value = code >> 2;
}

static inline struct ew_entry_cursor ew_cursor_of(const struct ew_test_entry *entry)
{
    struct ew_entry_cursor cursor = {entry, ew_entry_counts(entry), ew_entry_counts(entry), 0, 0,
                                     0};
    ew_cursor_advance(&cursor);
    return cursor;
}

/* Goes on to the first count whose index is at least `index`. */
static inline void ew_cursor_seek(struct ew_entry_cursor *cursor, uint64_t index)
{
    const struct ew_test_block *blocks = ew_entry_blocks(cursor->entry);
    uint64_t wanted = index / EW_TEST_BLOCK_COUNTERS;
    if (cursor->index < index && cursor->index / EW_TEST_BLOCK_COUNTERS < wanted) {
        size_t ahead, first = cursor->next_block;
        EW_FIRST_WHERE(ahead, cursor->entry->block_count - first,
                       blocks[first + ahead].number >= wanted);
        cursor->next_block += (uint32_t)ahead;
        cursor->at = cursor->block_end =
            ew_entry_counts(cursor->entry) + blocks[cursor->next_block - 1].end;
        ew_cursor_advance(cursor);
    }
    while (cursor->index < index)
        ew_cursor_advance(cursor);
}

#endif
