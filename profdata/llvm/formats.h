/* LLVM's three profile formats: raw (version 10), indexed (7 to 13) and text. */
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

/* Whether the start of a file is that of one of them. */
bool ew_llvm_recognize(struct ew_bytes start);

/* Picks the reader. */
int ew_llvm_read(const struct ew_llvm_input *input);

int ew_llvm_read_raw(const struct ew_llvm_input *input);
int ew_llvm_read_indexed(const struct ew_llvm_input *input);
int ew_llvm_read_text(const struct ew_llvm_input *input);

/* For finished profiles, whose records they may reorder. */
void ew_llvm_write_indexed(struct ew_writer *out, const struct ew_llvm_profile *profile);
void ew_llvm_write_text(struct ew_writer *out, const struct ew_llvm_profile *profile);

#define ew_llvm_fail(input, what)                                                                  \
    ew_fail((input)->error, "%s: damaged LLVM profile (%s); restore it, or collect it again",      \
            (input)->path, (what))

/* Value data, which the raw and indexed formats share. */

/* The site counts of the block that `in` is at. Leaves `in` alone. */
bool ew_llvm_peek_sites(struct ew_reader in, struct ew_llvm_shape *shape);

/* Adds the block to a record of that shape. Call targets are addresses in `program`, unless that is
 * NULL. */
void ew_llvm_add_values(const struct ew_llvm_input *input, struct ew_reader *in,
                        struct ew_llvm_record *record, const struct ew_llvm_program *program);

void ew_llvm_put_values(struct ew_writer *out, const struct ew_llvm_record *record);

#endif
