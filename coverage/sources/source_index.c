#include "coverage/sources/source_index.h"

#include "base/hash.h"
#include "base/os/file.h"
#include "base/os/parallel.h"
#include "base/os/path.h"

static void list_trees(struct ew_source_index *index)
{
    if (index->hashes)
        return;
    struct ew_error ignored; /* a partial listing is still useful */
    EW_EACH (listing, index->listings)
        EW_EACH (file, *listing)
            EW_PUSH(&index->arena, index->files, *file);
    for (size_t i = index->listings.count; i < index->trees.count; i++)
        ew_path_walk(&index->arena, index->trees.at[i], NULL, NULL, &index->files, &ignored);
    EW_SORT(index->files, ew_path_compare_by_base);
    index->hashes = EW_NEW(&index->arena, uint64_t, index->files.count);
}

/* The path less its first component; NULL after the last. */
static const char *next_tail(const char *tail)
{
    const char *slash = strchr(tail, '/');
    return slash ? slash + 1 : NULL;
}

/* Indexes a file under each suffix of its path. An entry is twice the index of the first file with
 * that suffix, plus 1 if there are others. */
static void index_file(struct ew_source_index *index, uint32_t file, uint64_t content_hash)
{
    for (const char *tail = index->files.at[file]; tail; tail = next_tail(tail)) {
        uint32_t *entry =
            ew_map_slot(&index->arena, &index->by_tail, ew_hash(tail, strlen(tail), content_hash));
        *entry = *entry == EW_NONE ? 2 * file : *entry | 1;
    }
}

static void index_name(struct ew_source_index *index, const char *base, bool by_content)
{
    struct ew_arena scratch = {0};
    size_t at;
    EW_FIRST_WHERE(at, index->files.count, strcmp(ew_path_base(index->files.at[at]), base) >= 0);
    for (; at < index->files.count && strcmp(ew_path_base(index->files.at[at]), base) == 0; at++) {
        uint64_t hash = index->hashes[at];
        if (hash == 0 && by_content)
            hash = ew_file_read_and_hash(&scratch, index->files.at[at]).hash;
        if (hash != 0 || (!by_content && ew_is_regular_file(index->files.at[at])))
            index_file(index, (uint32_t)at, by_content ? hash : 0);
        ew_arena_clear(&scratch);
    }
    ew_arena_free(&scratch);
}

struct preparation {
    struct ew_source_index *index;
    const struct ew_map *names;
};

static int hash_if_wanted(void *context, struct ew_task task)
{
    const struct preparation *p = context;
    ew_strings files = p->index->files;
    size_t at = task.index;
    const char *base = ew_path_base(files.at[at]);
    bool has_namesake = (at > 0 && strcmp(ew_path_base(files.at[at - 1]), base) == 0) ||
                        (at + 1 < files.count && strcmp(ew_path_base(files.at[at + 1]), base) == 0);
    if (has_namesake && ew_map_has(p->names, ew_string_key(base)))
        p->index->hashes[at] = ew_file_read_and_hash(task.scratch, files.at[at]).hash;
    return 0;
}

void ew_source_index_prepare(struct ew_source_index *index, const struct ew_map *names)
{
    if (names->count == 0)
        return;
    list_trees(index);
    ew_parallel("comparing sources", index->files.count, hash_if_wanted,
                &(struct preparation){index, names}, &(struct ew_error){0});
}

struct ew_indexed_file ew_source_index_find(struct ew_source_index *index, const char *wanted,
                                            uint64_t content_hash)
{
    const char *base = ew_path_base(wanted);
    list_trees(index);
    if (ew_map_mark(&index->arena, &index->indexed, ew_hash(base, strlen(base), content_hash != 0)))
        index_name(index, base, content_hash != 0);
    for (const char *tail = wanted; tail; tail = next_tail(tail)) {
        uint32_t entry = ew_map_get(&index->by_tail, ew_hash(tail, strlen(tail), content_hash));
        if (entry / 2 < index->files.count)
            return (struct ew_indexed_file){index->files.at[entry / 2], entry % 2};
    }
    return (struct ew_indexed_file){0};
}
