#include "profdata/io/copies.h"

#include "base/hash.h"
#include "base/os/path.h"
#include "profdata/abi/pool.h"
#include "profdata/io/raw.h"

#include <fcntl.h>
#include <unistd.h>

struct member {
    uint64_t identity;
    size_t input;
};

static int by_identity(const void *left, const void *right)
{
    const struct member *a = left, *b = right;
    return a->identity != b->identity ? EW_COMPARE(a->identity, b->identity)
                                      : EW_COMPARE(a->input, b->input);
}

static bool is_archive(const struct ew_input *input)
{
    return ew_ends_with(input->raw_files[0], EW_ARCHIVE_SUFFIX);
}

/* 0 if it has none. A reset discards the runs that earlier copies hold, so it makes a new one. */
static uint64_t identity_of(const struct ew_input *input)
{
    if (is_archive(input))
        return ew_string_key(ew_path_base(input->path));
    struct ew_pool_header header = {0};
    for (size_t i = 0; i < input->raw_file_count; i++) {
        int fd = ew_ends_with(input->raw_files[i], EW_POOL_SUFFIX)
                     ? open(input->raw_files[i], O_RDONLY | O_CLOEXEC | O_NONBLOCK)
                     : -1;
        if (fd < 0)
            continue;
        if (read(fd, &header, sizeof header) != sizeof header)
            header.identity = 0;
        close(fd);
    }
    const uint64_t parts[] = {header.identity, header.binary_id, header.resets};
    return header.identity ? ew_hash(parts, sizeof parts, 0) : 0;
}

static bool is_within(ew_raw_totals part, ew_raw_totals whole)
{
    bool within = part.count == whole.count;
    for (size_t i = 0; within && i < part.count; i++)
        within = part.at[i] <= whole.at[i];
    return within;
}

/* A copy gets the weight 0. */
static void mark_copies(struct ew_input *list, const struct member *family, size_t count)
{
    struct ew_arena arena = {0};
    ew_raw_totals *totals = EW_NEW(&arena, ew_raw_totals, count);
    for (size_t i = 0; i < count; i++) {
        struct ew_input *input = &list[family[i].input];
        if (is_archive(input)) {
            input->weight = i == 0 ? input->weight : 0;
            continue;
        }
        totals[i] =
            ew_raw_read_totals(&arena, input->path, input->raw_files, input->raw_file_count);
        for (size_t j = 0; totals[i].count > 0 && input->weight > 0 && j < i; j++) {
            struct ew_input *earlier = &list[family[j].input];
            if (earlier->weight > 0 && is_within(totals[i], totals[j]))
                input->weight = 0;
            else if (is_within(totals[j], totals[i]))
                earlier->weight = 0;
        }
    }
    ew_strings kept = {0};
    for (size_t i = 0; i < count; i++)
        if (list[family[i].input].weight > 0 && totals[i].count > 0)
            EW_PUSH(&arena, kept, list[family[i].input].path);
    if (kept.count > 1)
        ew_warn("%s and %s: programs ran in both after one was copied from the other, so the runs "
                "from before count twice; run 'edgewise reset' before making such a copy",
                kept.at[0], kept.at[1]);
    ew_arena_free(&arena);
}

void ew_drop_copies(ew_input_list *inputs, size_t first)
{
    struct ew_arena arena = {0};
    struct ew_input *list = inputs->at;
    struct ew_map repeats = {0}; /* by name */
    for (size_t i = first; i < inputs->count; i++)
        ++*ew_map_slot(&arena, &repeats, ew_string_key(ew_path_base(list[i].path)));
    EW_VECTOR(struct member) members = {0};
    for (size_t i = first; i < inputs->count; i++) {
        bool has_namesake = list[i].raw_file_count > 0 &&
                            ew_map_get(&repeats, ew_string_key(ew_path_base(list[i].path))) > 0;
        uint64_t identity = has_namesake ? identity_of(&list[i]) : 0;
        if (identity)
            EW_PUSH(&arena, members, (struct member){identity, i});
    }
    EW_SORT(members, by_identity);
    for (size_t start = 0, end; start < members.count; start = end) {
        for (end = start + 1;
             end < members.count && members.at[end].identity == members.at[start].identity;)
            end++;
        if (end - start > 1)
            mark_copies(list, members.at + start, end - start);
    }
    EW_REMOVE(input, *inputs, input >= list + first && input->weight == 0);
    ew_arena_free(&arena);
}
