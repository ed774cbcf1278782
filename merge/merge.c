#include "merge/kinds.h"

#include "base/file.h"
#include "base/path.h"
#include "profdata/gcov/stream.h"
#include "profdata/inputs.h"
#include "profdata/layout.h"
#include "profdata/llvm/formats.h"
#include "profdata/raw.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum kind { OWN, LLVM, GCDA, UNKNOWN };

static const struct {
    const char *description;
    int (*merge)(struct ew_merge_job *job, struct ew_error *error);
} KINDS[] = {{"an Edgewise profile", ew_merge_own},
             {"an LLVM profile", ew_merge_llvm},
             {"gcov data", ew_merge_gcda}};

static const char LLVM_RAW_SUFFIX[] = ".profraw";

static enum kind kind_of_name(const char *name)
{
    if (ew_is_raw_name(name) || ew_ends_with(name, EW_MERGED_SUFFIX))
        return OWN;
    if (ew_ends_with(name, LLVM_RAW_SUFFIX) || ew_ends_with(name, ".profdata") ||
        ew_ends_with(name, ".proftext"))
        return LLVM;
    return ew_ends_with(name, ".gcda") ? GCDA : UNKNOWN;
}

static bool is_profile_name(const char *name)
{
    return kind_of_name(name) != UNKNOWN;
}

static enum kind kind_of_content(struct ew_bytes start)
{
    struct ew_reader in = ew_read(start);
    uint32_t magic = ew_get_u32(&in);
    return magic == EW_FRAME_MAGIC    ? OWN
           : magic == EW_GCDA_MAGIC   ? GCDA
           : ew_llvm_recognize(start) ? LLVM
                                      : UNKNOWN;
}

/* A binary format's magic number outweighs the name, where that is the user's choice. The files
 * that programs write come by the thousand, and are not opened for it. */
static enum kind kind_of_file(const char *path)
{
    const char *name = ew_path_base(path);
    enum kind named = kind_of_name(name);
    if (ew_is_raw_name(name) || ew_ends_with(name, LLVM_RAW_SUFFIX) || named == GCDA)
        return named;
    uint8_t start[64];
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    ssize_t size = fd < 0 ? 0 : read(fd, start, sizeof start);
    if (fd >= 0)
        close(fd);
    enum kind found = kind_of_content((struct ew_bytes){start, size < 0 ? 0 : (size_t)size});
    return found == UNKNOWN || (found == LLVM && named != UNKNOWN && start[0] < 0x80) ? named
                                                                                      : found;
}

struct sorter {
    struct ew_merge_job *job;
    const char *real_output, *first_path;
    enum kind kind;
};

static int take_kind(struct sorter *s, enum kind kind, const char *path, struct ew_error *error)
{
    if (kind != UNKNOWN && s->kind != UNKNOWN && kind != s->kind)
        return ew_fail(
            error, "%s is %s and %s is %s; they count different things, so merge each kind apart",
            s->first_path, KINDS[s->kind].description, path, KINDS[kind].description);
    if (s->kind == UNKNOWN) {
        s->kind = kind;
        s->first_path = path;
    }
    return 0;
}

/* Left in an input directory by the same command, the output would be counted twice. */
static bool is_old_output(const struct sorter *s, const char *path)
{
    return strcmp(ew_path_base(path), ew_path_base(s->real_output)) == 0 &&
           strcmp(ew_path_real(s->job->arena, path), s->real_output) == 0;
}

static int list_directory(struct sorter *s, struct ew_merge_input *input, struct ew_error *error)
{
    if (ew_path_walk(s->job->arena, input->path, is_profile_name, &input->files, error) != 0)
        return -1;
    size_t kept = 0;
    EW_EACH (file, input->files) {
        if (is_old_output(s, *file))
            continue;
        if (take_kind(s, kind_of_file(*file), *file, error) != 0)
            return -1;
        input->files.at[kept++] = *file;
    }
    input->files.count = kept;
    return kept > 0 ? 0 : ew_fail_empty_directory(error, input->path);
}

static int add_input(struct sorter *s, struct ew_weighted_path *named, struct ew_error *error)
{
    struct ew_arena *arena = s->job->arena;
    struct ew_merge_input input = {.path = named->path, .weight = named->weight};
    struct stat status = {0};
    if (strcmp(named->path, "-") != 0 && stat(named->path, &status) != 0)
        return ew_fail_absent_profile(error, named->path);
    input.is_directory = S_ISDIR(status.st_mode);
    if (input.is_directory) {
        if (list_directory(s, &input, error) != 0)
            return -1;
    } else {
        if (!S_ISREG(status.st_mode) && ew_file_read(arena, named->path, &input.piped, error) != 0)
            return -1;
        if (take_kind(s,
                      input.piped.data ? kind_of_content(input.piped) : kind_of_file(named->path),
                      named->path, error) != 0)
            return -1;
        input.files = (ew_strings){.at = &named->path, .count = 1};
    }
    EW_PUSH(arena, s->job->inputs, input);
    return 0;
}

int ew_merge(struct ew_arena *arena, const struct ew_merge_request *request, struct ew_error *error)
{
    struct ew_merge_job job = {.arena = arena, .request = request};
    struct sorter sorter = {&job, ew_path_real(arena, request->output), NULL, UNKNOWN};
    EW_RESERVE(arena, job.inputs, request->inputs.count);
    EW_EACH (input, request->inputs)
        if (add_input(&sorter, input, error) != 0)
            return -1;
    if (request->text && sorter.kind != LLVM)
        return ew_fail(error, "only LLVM profiles have a text form; for ours, use 'edgewise show'");
    if (KINDS[sorter.kind == UNKNOWN ? OWN : sorter.kind].merge(&job, error) != 0)
        return -1;
    if (job.skipped > 0)
        ew_warn("skipped %zu of %zu profiles", job.skipped, job.skipped + job.merged);
    return 0;
}

int ew_merge_account(struct ew_merge_job *job, int status, const struct ew_error *error)
{
    if (status != 0 && !job->request->skip_damaged)
        return -1;
    if (status != 0)
        ew_warn("skipped %s", error->message);
    ++*(status != 0 ? &job->skipped : &job->merged);
    return 0;
}

int ew_merge_check_any(const struct ew_merge_job *job, struct ew_error *error)
{
    return job->merged > 0 ? 0
                           : ew_fail(error, "no input could be read, so %s is left as it was",
                                     job->request->output);
}
