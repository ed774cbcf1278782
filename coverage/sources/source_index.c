#include "coverage/sources/source_index.h"

#include "base/hash.h"
#include "base/os/file.h"
#include "base/os/path.h"

static int by_base_name(const void *left, const void *right)
{
    const char *a = *(const char *const *)left, *b = *(const char *const *)right;
    int order = strcmp(ew_path_base(a), ew_path_base(b));
    return order ? order : strcmp(a, b);
}

static void list_trees(struct ew_source_index *n)
{
    struct ew_error ignored; /* what could be listed is still of use */
    EW_EACH (tree, n->trees)
        ew_path_walk(&n->arena, *tree, NULL, NULL, &n->files, &ignored);
    EW_SORT(n->files, by_base_name);
    n->is_listed = true;
}

/* The path less its first component; NULL after the last. */
static const char *next_tail(const char *tail)
{
    const char *slash = strchr(tail, '/');
    return slash ? slash + 1 : NULL;
}

/* A tail's entry is twice its first file, plus 1 if it has more. */
static void index_file(struct ew_source_index *n, uint32_t file, uint64_t content_hash)
{
    for (const char *tail = n->files.at[file]; tail; tail = next_tail(tail)) {
        uint32_t *entry =
            ew_map_slot(&n->arena, &n->by_tail, ew_hash(tail, strlen(tail), content_hash));
        *entry = *entry == EW_NONE ? 2 * file : *entry | 1;
    }
}

static void index_name(struct ew_source_index *n, const char *base, bool by_content)
{
    struct ew_arena scratch = {0};
    size_t at;
    EW_FIRST_WHERE(at, n->files.count, strcmp(ew_path_base(n->files.at[at]), base) >= 0);
    for (; at < n->files.count && strcmp(ew_path_base(n->files.at[at]), base) == 0; at++) {
        uint64_t hash = by_content ? ew_file_read_and_hash(&scratch, n->files.at[at]).hash : 0;
        if (by_content ? hash != 0 : ew_is_regular_file(n->files.at[at]))
            index_file(n, (uint32_t)at, hash);
        ew_arena_clear(&scratch);
    }
    ew_arena_free(&scratch);
}

struct ew_indexed_file ew_source_index_find(struct ew_source_index *source_index,
                                            const char *wanted, uint64_t content_hash)
{
    const char *base = ew_path_base(wanted);
    if (!source_index->is_listed)
        list_trees(source_index);
    if (ew_map_mark(&source_index->arena, &source_index->indexed,
                    ew_hash(base, strlen(base), content_hash != 0)))
        index_name(source_index, base, content_hash != 0);
    for (const char *tail = wanted; tail; tail = next_tail(tail)) {
        uint32_t entry =
            ew_map_get(&source_index->by_tail, ew_hash(tail, strlen(tail), content_hash));
        if (entry / 2 < source_index->files.count)
            return (struct ew_indexed_file){source_index->files.at[entry / 2], entry % 2};
    }
    return (struct ew_indexed_file){0};
}
