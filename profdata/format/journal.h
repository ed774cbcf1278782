/* The optimizer's journal: what it found and decided for each function. It lies in a section of
 * the object that is not loaded, and that the linker passes on. */
#ifndef EW_PROFDATA_FORMAT_JOURNAL_H
#define EW_PROFDATA_FORMAT_JOURNAL_H

#include "base/bytes.h"
#include "base/error.h"
#include "cfg/graph.h"

/* `strip` removes a section whose name starts with ".debug". Tools that rewrite DWARF look only at
 * ".debug_", and may refuse one that they do not know. */
#define EW_JOURNAL_SECTION ".debug.edgewise_journal"

enum ew_match_result {
    EW_EXACT,
    EW_RECOVERED, /* from a version that differs */
    EW_UNMATCHED,
};

/* How one function of the profile was matched. */
struct ew_match_entry {
    const char *name;
    const char *old_name, *old_unit; /* as the profile has it */
    enum ew_match_result result;
    uint32_t kept_permille; /* the share of its counts that lie in matched blocks */
};

struct ew_loop_entry {
    const char *function, *verdict;
    uint32_t line, blocks; /* the line is 0 without debug information */
    uint64_t entries, trips;
};

/* Any other decision, as a sentence in which names are still mangled. */
struct ew_remark_entry {
    const char *function, *text;
    uint32_t line;
};

struct ew_journal_block {
    uint32_t id, copy; /* the back end's block number; copy number, 0 for the original */
    uint32_t size_bytes, line;
    uint64_t count;
};

/* Blocks are in the back end's order, and then come the copies. */
struct ew_layout_entry {
    const char *function;
    struct ew_cfg cfg;
    struct ew_journal_block *blocks;
    uint64_t *edge_count;
    ew_ids order; /* without the cold blocks; empty if the back end's order is kept */
    uint64_t jumps_before, jumps_after;
};

struct ew_journal {
    EW_VECTOR(struct ew_match_entry) matches;
    EW_VECTOR(struct ew_loop_entry) loops;
    EW_VECTOR(struct ew_layout_entry) layouts;
    EW_VECTOR(struct ew_remark_entry) remarks;
};

/* Each appends an entry to the contents of an EW_FRAME_JOURNAL frame. */
void ew_journal_put_match(struct ew_writer *out, const struct ew_match_entry *entry);
void ew_journal_put_loop(struct ew_writer *out, const struct ew_loop_entry *entry);
void ew_journal_put_layout(struct ew_writer *out, const struct ew_layout_entry *entry);
void ew_journal_put_remark(struct ew_writer *out, const struct ew_remark_entry *entry);

/* Appends the entries of a section's frames. */
int ew_journal_read(struct ew_arena *arena, struct ew_bytes frames, struct ew_journal *journal,
                    const char *path, struct ew_error *error);

#endif
