#include "profdata/llvm/formats.h"

#include <ctype.h>

bool ew_llvm_recognize(struct ew_bytes start)
{
    struct ew_reader in = ew_read(start);
    uint64_t magic = ew_get_u64(&in);
    bool is_text = start.size > 0;
    for (size_t i = start.size >= 3 && start.data[0] == 0xef ? 3 : 0; i < start.size && i < 64; i++)
        is_text &= isprint(start.data[i]) || isspace(start.data[i]);
    return magic == EW_LLVM_RAW_MAGIC || magic == EW_LLVM_INDEXED_MAGIC || is_text;
}

int ew_llvm_read_binary_ids(const struct ew_llvm_input *input, struct ew_bytes section)
{
    for (struct ew_reader in = ew_read(section); ew_left(&in) > 0;) {
        struct ew_bytes id = ew_get_raw(&in, ew_get_u64(&in));
        ew_get_raw(&in, -id.size % 8);
        if (in.failed || id.size == 0)
            return ew_llvm_fail(input, "a binary id is malformed");
        ew_llvm_add_binary_id(input->profile, id);
    }
    return 0;
}

int ew_llvm_read(const struct ew_llvm_input *input)
{
    struct ew_reader in = ew_read(input->file);
    uint64_t magic = ew_get_u64(&in);
    if (!ew_llvm_recognize(input->file))
        return ew_llvm_fail(input, input->file.size ? "wrong magic number" : "it is empty");
    if (magic != EW_LLVM_RAW_MAGIC && magic != EW_LLVM_INDEXED_MAGIC)
        ew_llvm_need_version(input->profile, EW_LLVM_USUAL);
    return (magic == EW_LLVM_RAW_MAGIC       ? ew_llvm_read_raw
            : magic == EW_LLVM_INDEXED_MAGIC ? ew_llvm_read_indexed
                                             : ew_llvm_read_text)(input);
}
