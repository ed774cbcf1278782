/* The directory of a merged profile maps a lookup key (profdata/model/record.h) to the chunks that
 * hold an executed function with that key. It is split into pages, and a compile unpacks only the
 * pages that it needs. */
#ifndef EW_PROFDATA_FORMAT_DIRECTORY_H
#define EW_PROFDATA_FORMAT_DIRECTORY_H

#include "profdata/format/frame.h"

#include <assert.h>

struct ew_directory_entry {
    uint32_t lookup_key, chunk;
};

typedef EW_VECTOR(struct ew_directory_entry) ew_directory;

static inline size_t ew_page_of_key(uint32_t lookup_key, size_t page_count)
{
    assert(page_count > 0);
    return lookup_key % page_count;
}

/* Sorts `page` in place and packs it without duplicates. */
struct ew_part ew_page_pack(struct ew_arena *arena, ew_directory page);

/* The entries come out sorted by lookup key. */
int ew_page_read(struct ew_arena *arena, struct ew_part part, size_t chunk_count,
                 ew_directory *page, const char *path, struct ew_error *error);

#endif
