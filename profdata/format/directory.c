#include "profdata/format/directory.h"

static int by_lookup_key(const void *left, const void *right)
{
    const struct ew_directory_entry *a = left, *b = right;
    return a->lookup_key != b->lookup_key ? EW_COMPARE(a->lookup_key, b->lookup_key)
                                          : EW_COMPARE(a->chunk, b->chunk);
}

struct ew_part ew_page_pack(struct ew_arena *arena, ew_directory page)
{
    struct ew_arena scratch = {0};
    struct ew_writer plain = {.arena = &scratch};
    struct ew_directory_entry previous = {0};
    EW_SORT(page, by_lookup_key);
    EW_EACH (entry, page) {
        if (by_lookup_key(entry, &previous) == 0)
            continue;
        ew_put_number(&plain, entry->lookup_key - previous.lookup_key);
        ew_put_number(&plain, entry->chunk);
        previous = *entry;
    }
    struct ew_part part = ew_part_pack(arena, EW_FRAME_DIRECTORY, ew_written(&plain));
    ew_arena_free(&scratch);
    return part;
}

int ew_page_read(struct ew_arena *arena, struct ew_part part, size_t chunk_count,
                 ew_directory *page, const char *path, struct ew_error *error)
{
    struct ew_bytes plain;
    if (ew_part_read(arena, part, EW_FRAME_DIRECTORY, &plain, path, error) != 0)
        return -1;
    struct ew_reader in = ew_read(plain);
    EW_RESERVE(arena, *page, plain.size / 2);
    for (uint32_t lookup_key = 0; ew_left(&in) > 0;) {
        lookup_key += (uint32_t)ew_get_number(&in);
        uint32_t chunk = ew_get_below(&in, chunk_count);
        if (in.failed)
            return ew_fail_damaged(error, path, "its directory is malformed");
        EW_PUSH(arena, *page, (struct ew_directory_entry){lookup_key, chunk});
    }
    return 0;
}
