/* LLVM's three profile formats: raw (versions 8 to 10), indexed (7 to 13) and text. */
#ifndef EW_PROFDATA_LLVM_FORMATS_H
#define EW_PROFDATA_LLVM_FORMATS_H

#include "profdata/llvm/profile.h"

#define EW_LLVM_RAW_MAGIC 0xff6c70726f667281U
#define EW_LLVM_INDEXED_MAGIC 0x8169666f72706cffU

/* One file being added to a profile. With a weight of 0 it is only checked, and no count changes.
 */
struct ew_llvm_input {
    struct ew_llvm_profile *profile;
    struct ew_arena *scratch;
    struct ew_bytes file;
    uint64_t weight;
    const char *path;
    struct ew_error *error;
};

/* Whether a file that begins with `start` is in one of these formats. */
bool ew_llvm_recognize(struct ew_bytes start);

/* Detects the format and calls its reader. */
int ew_llvm_read(const struct ew_llvm_input *input);

int ew_llvm_read_raw(const struct ew_llvm_input *input);
int ew_llvm_read_indexed(const struct ew_llvm_input *input);
int ew_llvm_read_text(const struct ew_llvm_input *input);

/* Reads from an indexed profile the functions in one of `count` disjoint shares. The share of a
 * function depends only on its name. */
struct ew_llvm_share {
    uint32_t index, count;
};
int ew_llvm_read_share(const struct ew_llvm_input *input, struct ew_llvm_share share);

/* Call ew_llvm_finish first. These may reorder the profile's records. */
void ew_llvm_write_indexed(struct ew_writer *out, const struct ew_llvm_profile *profile);
void ew_llvm_write_text(struct ew_writer *out, const struct ew_llvm_profile *profile);

#define ew_llvm_fail(input, what)                                                                  \
    ew_fail((input)->error, "%s: damaged LLVM profile (%s); restore it, or collect it again",      \
            (input)->path, (what))

/* Adds the build ids in a section of them, which the raw and indexed formats share. */
int ew_llvm_read_binary_ids(const struct ew_llvm_input *input, struct ew_bytes section);

/* Value data, which the raw and indexed formats share. */

/* Reads the site counts of the value data at `in` into `shape`, without consuming it. */
bool ew_llvm_peek_sites(struct ew_reader in, struct ew_llvm_shape *shape);

/* Adds the value data at `in` to a record of the same shape. Call targets are addresses in
 * `program`, or name hashes if that is NULL. */
void ew_llvm_add_values(const struct ew_llvm_input *input, struct ew_reader *in,
                        struct ew_llvm_record *record, const struct ew_llvm_program *program);

void ew_llvm_put_values(struct ew_writer *out, const struct ew_llvm_record *record);

#endif
