#include "profdata/llvm/names.h"

#include "profdata/format/frame.h"

bool ew_llvm_unpack_names(struct ew_arena *arena, struct ew_bytes packed,
                          struct ew_llvm_names *names)
{
    for (struct ew_reader in = ew_read(packed); ew_left(&in) > 0;) {
        uint64_t plain_bytes = ew_get_number(&in),
                 packed_bytes = plain_bytes ? ew_get_number(&in) : 0;
        struct ew_bytes text = ew_get_raw(&in, packed_bytes ? packed_bytes : plain_bytes);
        if (in.failed || (packed_bytes && !ew_inflate(arena, text, plain_bytes, &text)))
            return false;
        for (size_t at = 0; at < text.size;) {
            const uint8_t *end = memchr(text.data + at, 1, text.size - at);
            struct ew_bytes name = {text.data + at,
                                    end ? (size_t)(end - text.data) - at : text.size - at};
            uint32_t *index = ew_map_slot(arena, &names->by_hash, ew_llvm_name_hash(name));
            if (*index == EW_NONE) {
                *index = (uint32_t)names->all.count;
                EW_PUSH(arena, names->all, ew_copy(arena, name.data, name.size));
            }
            at += name.size + 1;
        }
    }
    return true;
}

const char *ew_llvm_bare_name(const char *name)
{
    const char *last = strrchr(name, strchr(name, ';') ? ';' : ':');
    return last && last > name && last[-1] != ':' && last[1] && !strpbrk(last, " ])") ? last + 1
                                                                                      : name;
}
