#include "profdata/perf/import.h"

#include "base/os/file.h"
#include "base/os/path.h"
#include "profdata/perf/estimate.h"
#include "profdata/perf/perf.h"

#include <errno.h>
#include <inttypes.h>
#include <sys/mman.h>
#include <unistd.h>

/* With fewer samples than this, most blocks of even a small program have none. */
enum { FEW_SAMPLES = 1000 };

struct importer {
    struct ew_arena *arena;
    ew_strings named;
    EW_VECTOR(struct ew_sampled_binary *) binaries;
    struct ew_sample_counts counts;
    struct ew_error *error;
};

static int add_binary(struct importer *in, const char *path)
{
    struct ew_sampled_binary *binary = EW_NEW(in->arena, struct ew_sampled_binary, 1);
    if (ew_binary_read(in->arena, path, binary, in->error) != 0)
        return -1;
    EW_PUSH(in->arena, in->binaries, binary);
    return 0;
}

/* perf pads a short id with zeros. */
static struct ew_sampled_binary *binary_with_id(const struct importer *in, const char *id)
{
    EW_EACH (binary, in->binaries) {
        size_t length = strlen((*binary)->build_id);
        if (length > 0 && ew_starts_with(id, (*binary)->build_id) &&
            id[length + strspn(id + length, "0")] == '\0')
            return *binary;
    }
    return NULL;
}

/* NAME, NAME.debug and NAME.unstripped may all be copies of NAME. */
static bool is_named_after(const char *path, const char *original)
{
    const char *name = ew_path_base(path), *stem = ew_path_base(original);
    return ew_starts_with(name, stem) && (name[strlen(stem)] == '\0' || name[strlen(stem)] == '.');
}

static struct ew_sampled_binary *binary_named_after(const struct importer *in, const char *path)
{
    EW_EACH (binary, in->binaries)
        if (is_named_after((*binary)->path, path))
            return *binary;
    return NULL;
}

static bool is_newer(const char *path, const char *recording)
{
    return ew_modified_ns(path) > ew_modified_ns(recording);
}

/* Without a build id, the file at the recorded path stands for what ran, unless it was written
 * after the recording. Failing that, only the name of a --binary says what it is a copy of. */
static int guess_binary(struct importer *in, const char *recording, struct ew_recorded_file *file)
{
    bool is_marked = ew_is_built_for_sampling(in->arena, file->path);
    bool is_in_place = is_marked && !is_newer(file->path, recording);
    const char *id = is_in_place ? ew_build_id_of(in->arena, file->path) : "";
    if (*id) {
        file->binary = binary_with_id(in, id);
    } else if (in->named.count > 0) {
        file->binary = binary_named_after(in, file->path);
        if (file->binary)
            ew_warn("%s has no build id for %s, so %s is taken on trust; record with "
                    "--buildid-mmap to have it checked",
                    recording, file->path, file->binary->path);
    }
    if (file->binary || in->named.count > 0 || !is_marked)
        return 0;
    if (!is_in_place)
        return ew_fail(in->error,
                       "%s: is newer than %s, which has no build id for it; name the build that "
                       "ran with --binary",
                       file->path, recording);
    if (add_binary(in, file->path) != 0)
        return -1;
    file->binary = in->binaries.at[in->binaries.count - 1];
    return 0;
}

static int find_binary(struct importer *in, const char *recording, struct ew_recorded_file *file)
{
    if (!*file->build_id)
        return guess_binary(in, recording, file);
    file->binary = binary_with_id(in, file->build_id);
    if (file->binary || in->named.count > 0 || !ew_is_built_for_sampling(in->arena, file->path))
        return 0;
    if (add_binary(in, file->path) != 0)
        return -1;
    file->binary = binary_with_id(in, file->build_id);
    return file->binary ? 0
                        : ew_fail(in->error,
                                  "%s: is another build than the one that %s sampled, whose build "
                                  "id is %s; name that one with --binary",
                                  file->path, recording, file->build_id);
}

/* perf reads a recording twice, so one that comes through a pipe is kept in a file that perf
 * inherits. */
static int keep_if_piped(struct importer *in, const char **recording)
{
    const char *path = strcmp(*recording, "-") == 0 ? "/dev/stdin" : *recording;
    if (access(path, R_OK) != 0 || ew_is_regular_file(path) || ew_is_directory(path)) {
        *recording = path;
        return 0;
    }
    struct ew_bytes content;
    if (ew_file_read(in->arena, path, &content, in->error) != 0)
        return -1;
    int fd = memfd_create("recording", 0);
    for (ssize_t written; content.size > 0;
         content.data += written, content.size -= (size_t)written)
        if (fd < 0 || (written = write(fd, content.data, content.size)) < 0)
            return ew_fail(in->error, "%s: cannot keep a copy: %s", path, strerror(errno));
    *recording = ew_format(in->arena, "/dev/fd/%d", fd);
    return 0;
}

static bool lacks_build_ids(ew_recorded_files files)
{
    EW_EACH (file, files)
        if (*file->build_id)
            return false;
    return files.count > 0;
}

static int read_recording(struct importer *in, const char *recording)
{
    ew_recorded_files files;
    if (keep_if_piped(in, &recording) != 0)
        return -1;
    if (ew_perf_list_files(in->arena, ew_process_lines, recording, &files, in->error) != 0)
        return -1;
    EW_EACH (file, files)
        if (find_binary(in, recording, file) != 0)
            return -1;
    uint64_t before = in->counts.used;
    if (ew_perf_read_samples(in->arena, ew_process_lines, recording, files, &in->counts,
                             in->error) != 0)
        return -1;
    if (in->counts.used > before)
        return 0;
    if (in->named.count > 0 && lacks_build_ids(files))
        return ew_fail(in->error,
                       "%s: has no build ids, and no sample in a file that %s is a copy of; name "
                       "the very build that ran, under the file name that it had",
                       recording, in->named.at[0]);
    if (in->named.count > 0)
        return ew_fail(in->error,
                       "%s: has no sample with the build id of %s; name the very build that ran",
                       recording, in->named.at[0]);
    return ew_fail(in->error,
                   "%s: has no sample in code that was built with -fedgewise-sampling; if that ran "
                   "elsewhere or was "
                   "stripped, name the whole binary with --binary",
                   recording);
}

int ew_import_samples(struct ew_arena *arena, ew_strings recordings, ew_strings binaries,
                      struct ew_profile *profile, struct ew_error *error)
{
    struct importer in = {.arena = arena, .named = binaries, .error = error};
    EW_EACH (path, in.named)
        if (add_binary(&in, *path) != 0)
            return -1;
    EW_EACH (recording, recordings)
        if (read_recording(&in, *recording) != 0)
            return -1;
    profile->runs = recordings.count;
    EW_EACH (binary, in.binaries) {
        if (in.named.count > 0 && (*binary)->sample_count == 0)
            return ew_fail(
                error,
                "%s: no sample has its build id, %s; name the very build that ran, or leave it out",
                (*binary)->path, (*binary)->build_id);
        if (ew_estimate_counts(*binary, profile, error) != 0)
            return -1;
    }
    if (in.counts.used < FEW_SAMPLES)
        ew_warn("only %" PRIu64 " of %" PRIu64
                " samples are in marked code; record for longer, or at a higher rate",
                in.counts.used, in.counts.all);
    return 0;
}
