/* What the libFuzzer harnesses share. tests/e2e/test_fuzz.py makes their seeds and runs them. */
#ifndef EW_TESTS_FUZZ_FUZZ_H
#define EW_TESTS_FUZZ_FUZZ_H

#include "base/bytes.h"
#include "base/error.h"

#include <assert.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size_bytes);

/* A file as ew_file_read gives it, with a NUL after its end. */
static inline struct ew_bytes ew_fuzz_text(struct ew_arena *arena, const uint8_t *data,
                                           size_t size_bytes)
{
    return (struct ew_bytes){(const uint8_t *)ew_copy(arena, data, size_bytes), size_bytes};
}

/* For a reader of two files: the length of the first in four bytes, and then both. Each is copied,
 * so that the sanitizer sees a read past its end. */
static inline void ew_fuzz_split(struct ew_arena *arena, struct ew_reader in,
                                 struct ew_bytes parts[2])
{
    size_t first_bytes = ew_get_u32(&in);
    for (int i = 0; i < 2; i++) {
        struct ew_bytes part =
            ew_get_raw(&in, i ? ew_left(&in) : EW_MIN(first_bytes, ew_left(&in)));
        uint8_t *copy = EW_NEW(arena, uint8_t, part.size);
        parts[i] =
            (struct ew_bytes){part.size ? memcpy(copy, part.data, part.size) : copy, part.size};
    }
}

#endif
