#include "profdata/io/discovery.h"

#include "base/os/file.h"
#include "base/os/path.h"
#include "profdata/abi/layout.h"
#include "profdata/format/object.h"
#include "profdata/gcov/stream.h"
#include "profdata/llvm/formats.h"
#include "profdata/text/text_profile.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static const char LLVM_RAW_SUFFIX[] = ".profraw";

enum ew_file_kind ew_kind_of_name(const char *path)
{
    static const struct {
        const char *suffix;
        enum ew_file_kind kind;
    } known[] = {{EW_NOTES_SUFFIX, EW_RAW_FILE},   {EW_POOL_SUFFIX, EW_RAW_FILE},
                 {EW_DUMP_SUFFIX, EW_RAW_FILE},    {EW_TESTS_SUFFIX, EW_RAW_FILE},
                 {EW_SLAB_SUFFIX, EW_RAW_FILE},    {EW_ARCHIVE_SUFFIX, EW_RAW_FILE},
                 {EW_CACHE_SUFFIX, EW_CACHE_FILE}, {EW_MERGED_SUFFIX, EW_MERGED_FILE},
                 {EW_TEXT_SUFFIX, EW_MERGED_FILE}, {LLVM_RAW_SUFFIX, EW_LLVM_FILE},
                 {".profdata", EW_LLVM_FILE},      {".proftext", EW_LLVM_FILE},
                 {".gcda", EW_GCDA_FILE},          {".gcno", EW_GCNO_FILE}};
    const char *name = ew_path_base(path), *suffix = strrchr(name, '.');
    for (size_t i = 0; suffix && suffix[1] && i < EW_LENGTH(known); i++) {
        if (suffix[1] != known[i].suffix[1] || strcmp(suffix, known[i].suffix) != 0)
            continue;
        bool starts_with_id = strspn(name, "0123456789abcdef") == EW_ID_DIGITS &&
                              (name[EW_ID_DIGITS] == '.' || name[EW_ID_DIGITS] == '-');
        return starts_with_id || !(known[i].kind & (EW_RAW_FILE | EW_CACHE_FILE)) ? known[i].kind
                                                                                  : EW_UNKNOWN_FILE;
    }
    return ew_may_be_object(name) ? EW_OBJECT_FILE : EW_UNKNOWN_FILE;
}

static bool has_kind(const char *name, const void *kinds)
{
    return ew_kind_of_name(name) & *(const unsigned *)kinds;
}

int ew_discover(struct ew_arena *arena, const char *path, unsigned kinds,
                struct ew_found_input *found, struct ew_error *error)
{
    struct stat status = {0};
    if (strcmp(path, "-") != 0 && stat(path, &status) != 0)
        return kinds == EW_OBJECT_FILE
                   ? ew_fail(error, "%s: cannot read: %s", path, strerror(errno))
                   : ew_fail(error,
                             "%s: cannot read the profile: %s; "
                             "check the path, and that the instrumented program has run",
                             path, strerror(errno));
    *found = (struct ew_found_input){.path = path, .is_directory = S_ISDIR(status.st_mode)};
    if (found->is_directory)
        return ew_path_walk(arena, path, has_kind, &kinds, &found->files, error);
    found->files = (ew_strings){.at = EW_NEW(arena, const char *, 1), .count = 1, .capacity = 1};
    found->files.at[0] = path;
    return S_ISREG(status.st_mode) ? 0 : ew_file_read(arena, path, &found->piped, error);
}

static enum ew_file_kind kind_of_content(struct ew_bytes start)
{
    struct ew_reader in = ew_read(start);
    uint32_t magic = ew_get_u32(&in);
    return magic == EW_FRAME_MAGIC || ew_is_text_profile(start) ? EW_MERGED_FILE
           : magic == EW_GCDA_MAGIC                             ? EW_GCDA_FILE
           : ew_llvm_recognize(start)                           ? EW_LLVM_FILE
                                                                : EW_UNKNOWN_FILE;
}

enum { START_BYTES = 512 };

static struct ew_bytes read_start(const char *path, uint8_t start[START_BYTES])
{
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    ssize_t size = fd < 0 ? 0 : read(fd, start, START_BYTES);
    if (fd >= 0)
        close(fd);
    return (struct ew_bytes){start, size < 0 ? 0 : (size_t)size};
}

/* Files that instrumented programs write come by the thousand, so they are classified by name
 * without being opened. LLVM's text format has no magic number, so a known suffix overrides it. */
enum ew_file_kind ew_kind_of_profile(const struct ew_found_input *input, const char *path)
{
    if (input->piped.data)
        return kind_of_content(input->piped);
    enum ew_file_kind named =
        ew_kind_of_name(path) & (EW_RAW_FILE | EW_MERGED_FILE | EW_LLVM_FILE | EW_GCDA_FILE);
    if (named == EW_RAW_FILE || named == EW_GCDA_FILE || ew_ends_with(path, LLVM_RAW_SUFFIX))
        return named;
    uint8_t start[START_BYTES] = {0};
    enum ew_file_kind found = kind_of_content(read_start(path, start));
    bool is_llvm_text = found == EW_LLVM_FILE && start[0] < 0x80;
    return found == EW_UNKNOWN_FILE || (is_llvm_text && named != EW_UNKNOWN_FILE) ? named : found;
}

/* Any text may be LLVM's, but what its tools write has a flag or a certain comment. */
static enum ew_file_kind foreign_kind(struct ew_bytes start)
{
    static const char comment[] = "\n# Func Hash:";
    if (start.size == 0)
        return EW_UNKNOWN_FILE;
    enum ew_file_kind kind = kind_of_content(start);
    bool is_other_text =
        kind == EW_LLVM_FILE && start.data[0] < 0x80 && start.data[0] != ':' &&
        !memmem(start.data, EW_MIN(start.size, START_BYTES), comment, strlen(comment));
    return is_other_text ? EW_UNKNOWN_FILE : kind & (EW_LLVM_FILE | EW_GCDA_FILE);
}

static int fail_foreign(enum ew_file_kind kind, const char *path, struct ew_error *error)
{
    if (kind == EW_GCDA_FILE)
        return ew_fail(error,
                       "%s: holds gcov's counts, which serve only for coverage reports; for any "
                       "other purpose, build with edgewise-cc -fprofile-generate",
                       path);
    return ew_fail(error,
                   "%s: holds clang's own counts; read them with llvm-cov or llvm-profdata, or "
                   "build with edgewise-cc in place of clang",
                   path);
}

int ew_refuse_foreign(struct ew_bytes start, const char *path, struct ew_error *error)
{
    enum ew_file_kind kind = foreign_kind(start);
    return kind == EW_UNKNOWN_FILE ? 0 : fail_foreign(kind, path, error);
}

static bool holds(const char *directory, unsigned kinds)
{
    struct ew_arena arena = {0};
    ew_strings files = {0};
    ew_path_walk(&arena, directory, has_kind, &kinds, &files, &(struct ew_error){0});
    ew_arena_free(&arena);
    return files.count > 0;
}

int ew_is_clangs_profile(const char *path, struct ew_error *error)
{
    uint8_t buffer[START_BYTES];
    struct ew_bytes start =
        ew_is_regular_file(path) ? read_start(path, buffer) : (struct ew_bytes){0};
    struct ew_reader in = ew_read(start);
    if (ew_get_u64(&in) == EW_LLVM_INDEXED_MAGIC)
        return 1;
    if (ew_is_directory(path)
            ? holds(path, EW_RAW_FILE | EW_MERGED_FILE) || !holds(path, EW_LLVM_FILE)
            : foreign_kind(start) != EW_LLVM_FILE)
        return 0;
    return ew_fail(error,
                   "%s: clang reads its own counts only from one indexed file; make that with "
                   "'edgewise merge -o FILE', without --text, and name it instead",
                   path);
}

int ew_fail_empty_directory(struct ew_error *error, const char *path)
{
    if (holds(path, EW_LLVM_FILE | EW_GCDA_FILE))
        return fail_foreign(holds(path, EW_LLVM_FILE) ? EW_LLVM_FILE : EW_GCDA_FILE, path, error);
    return ew_fail(error, "%s: holds no profile; run the instrumented program first", path);
}
