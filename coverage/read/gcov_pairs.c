#include "coverage/read/gcov_pairs.h"

#include "base/map.h"
#include "base/os/file.h"
#include "base/os/path.h"
#include "profdata/gcov/stream.h"

static char *with_suffix(struct ew_arena *arena, const char *path, const char *suffix)
{
    return ew_format(arena, "%.*s%s", (int)(strlen(path) - strlen(suffix)), path, suffix);
}

static int read_stamp(const char *path, uint32_t magic, uint64_t *stamp, struct ew_error *error)
{
    struct ew_bytes file;
    if (ew_file_map(path, &file, error) != 0)
        return -1;
    struct ew_reader in = ew_read(file);
    struct ew_gcov_header header = {0};
    int status = ew_gcov_read_header(&in, magic, &header, path, error);
    *stamp = ew_pair_key(header.version, header.stamp);
    ew_file_unmap(file);
    return status;
}

struct search {
    const char *wanted; /* the data's path, as if it were the notes' */
    uint64_t stamp;
    const char *best, *rival, *of_another_stamp;
};

static bool are_copies(const char *a, const char *b)
{
    struct ew_arena scratch = {0};
    bool equal = ew_file_read_and_hash(&scratch, a).hash == ew_file_read_and_hash(&scratch, b).hash;
    ew_arena_free(&scratch);
    return equal;
}

static void consider(struct search *s, const char *notes)
{
    uint64_t stamp;
    struct ew_error ignored;
    if (read_stamp(notes, EW_GCNO_MAGIC, &stamp, &ignored) != 0)
        return;
    if (stamp != s->stamp) {
        s->of_another_stamp = notes;
        return;
    }
    int order = !s->best ? 1
                         : EW_COMPARE(ew_path_shared_tail(notes, s->wanted),
                                      ew_path_shared_tail(s->best, s->wanted));
    if (order > 0) {
        s->best = notes;
        s->rival = NULL;
    } else if (order == 0 && !are_copies(notes, s->best)) {
        s->rival = notes;
    }
}

/* `notes` is sorted by base name. */
static int pair_stray(struct ew_arena *arena, ew_strings notes, struct ew_gcov_pair *pair,
                      struct ew_error *error)
{
    char *wanted = with_suffix(arena, pair->data, ".gcno");
    for (char *at = strrchr(wanted, '/'); at && (at = strchr(at, '#'));)
        *at = '/'; /* -fprofile-dir folds the object's path into one name */
    struct search s = {.wanted = wanted};
    if (read_stamp(pair->data, EW_GCDA_MAGIC, &s.stamp, error) != 0)
        return -1;
    const char *name = ew_path_base(wanted);
    size_t at;
    EW_FIRST_WHERE(at, notes.count, strcmp(ew_path_base(notes.at[at]), name) >= 0);
    for (; at < notes.count && strcmp(ew_path_base(notes.at[at]), name) == 0; at++)
        consider(&s, notes.at[at]);
    /* Unless parts of it were stripped, the path ends in that of the notes. */
    for (const char *tail = wanted; !s.best && (tail = strchr(tail + 1, '/'));)
        consider(&s, tail);
    pair->notes = s.best;
    if (s.rival)
        return ew_fail(error, "%s: could belong to %s or to %s; put it beside its .gcno",
                       pair->data, s.best, s.rival);
    if (!s.best && s.of_another_stamp)
        return ew_fail(error,
                       "%s: does not match %s, which is from another compilation; delete it and "
                       "run the program again",
                       pair->data, s.of_another_stamp);
    if (!s.best)
        return ew_fail(error,
                       "%s: has no .gcno, so its counts mean nothing; name the build directory "
                       "too, or delete it",
                       pair->data);
    return 0;
}

int ew_pair_gcov_files(struct ew_arena *arena, ew_strings files, ew_gcov_pairs *pairs,
                       struct ew_error *error)
{
    struct ew_map seen = {0};
    ew_strings all_notes = {0}, strays = {0};
    EW_EACH (path, files) {
        const char *notes = with_suffix(arena, *path, ".gcno");
        if (!ew_map_mark(arena, &seen, ew_string_key(notes)))
            continue;
        if (ew_is_regular_file(notes) || strcmp(notes, *path) == 0) {
            EW_PUSH(arena, all_notes, notes);
            EW_PUSH(arena, *pairs,
                    (struct ew_gcov_pair){notes, with_suffix(arena, notes, ".gcda"), false});
        } else {
            EW_PUSH(arena, strays, *path);
        }
    }
    if (strays.count > 0)
        EW_SORT(all_notes, ew_path_compare_by_base);
    EW_EACH (data, strays) {
        struct ew_gcov_pair pair = {.data = *data, .lie_apart = true};
        if (pair_stray(arena, all_notes, &pair, error) != 0)
            return -1;
        EW_PUSH(arena, *pairs, pair);
    }
    return 0;
}
