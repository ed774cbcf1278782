#include "profdata/perf/perf.h"

#include "base/map.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

/* One file's code in one process. */
struct mapping {
    uint64_t start, size_bytes, offset;
    uint32_t previous; /* the same file's mapping before it in that process, or EW_NONE */
};

struct reader {
    struct ew_arena *arena;
    ew_recorded_files files;
    struct ew_map file_of;   /* by path */
    struct ew_map latest_of; /* by process and file */
    EW_VECTOR(struct mapping) mappings;
    ew_ids *mappings_of; /* by file */
    struct ew_sample_counts *counts;
};

static int fail_perf(const char *recording, struct ew_error *error)
{
    if (access(recording, R_OK) != 0)
        return ew_fail(error, "%s: cannot read: %s", recording, strerror(errno));
    return ew_fail(
        error, "%s: perf cannot read it; is perf installed, and did 'perf record' write this file?",
        recording);
}

/* "[BUILD-ID] PATH" */
static void take_file(void *context, char *line)
{
    struct reader *r = context;
    size_t digits = strspn(line, "0123456789abcdef");
    const char *path = line + digits + strspn(line + digits, " ");
    if (*path == '/')
        EW_PUSH(r->arena, r->files,
                (struct ew_recorded_file){ew_format(r->arena, "%s", path),
                                          ew_copy(r->arena, line, digits), NULL});
}

int ew_perf_list_files(struct ew_arena *arena, ew_line_source *run, const char *recording,
                       ew_recorded_files *files, struct ew_error *error)
{
    struct reader r = {.arena = arena};
    if (access(recording, R_OK) != 0 ||
        !run((const char *[]){"perf", "buildid-list", "--with-hits", "--force", "--input",
                              recording, NULL},
             take_file, &r))
        return fail_perf(recording, error);
    *files = r.files;
    return 0;
}

/* "PERF_RECORD_MMAP2 PID/TID: [START(SIZE) @ OFFSET ...]: r-xp PATH" */
static void take_mapping(struct reader *r, uint32_t process, char *text)
{
    char *at = strchr(text, '['), *end = strstr(text, "]: "),
         *path = end ? strchr(end + strlen("]: "), ' ') : NULL;
    char *offset = at ? strstr(at, ") @ ") : NULL;
    uint32_t file = path ? ew_map_get(&r->file_of, ew_string_key(path + 1)) : EW_NONE;
    if (file == EW_NONE || !offset)
        return;
    struct mapping mapping = {.start = strtoull(at + 1, &at, 16),
                              .offset = strtoull(offset + strlen(") @ "), NULL, 16)};
    mapping.size_bytes = strtoull(at + 1, NULL, 16);
    uint32_t *latest = ew_map_slot(r->arena, &r->latest_of, ew_pair_key(process, file));
    mapping.previous = *latest;
    *latest = (uint32_t)r->mappings.count;
    EW_PUSH(r->arena, r->mappings_of[file], *latest);
    EW_PUSH(r->arena, r->mappings, mapping);
}

static bool holds(const struct reader *r, uint32_t mapping, uint64_t address)
{
    return address - r->mappings.at[mapping].start < r->mappings.at[mapping].size_bytes;
}

/* A forked child inherits its parent's mappings without new mmap events, so fall back on the
 * mappings of other processes. */
static const struct mapping *find_mapping(struct reader *r, uint32_t process, uint32_t file,
                                          uint64_t address)
{
    uint32_t *latest = ew_map_slot(r->arena, &r->latest_of, ew_pair_key(process, file));
    for (uint32_t m = *latest; m < r->mappings.count; m = r->mappings.at[m].previous)
        if (holds(r, m, address))
            return &r->mappings.at[m];
    for (size_t i = r->mappings_of[file].count; i-- > 0;)
        if (holds(r, r->mappings_of[file].at[i], address))
            return &r->mappings.at[*latest = r->mappings_of[file].at[i]];
    return NULL;
}

/* "PERIOD ADDRESS (PATH)" */
static void take_sample(struct reader *r, uint32_t process, char *text)
{
    uint64_t period = strtoull(text, &text, 10), address = strtoull(text, &text, 16);
    size_t length = strlen(text);
    if (length < strlen(" ()") || text[1] != '(')
        return;
    text[length - 1] = '\0';
    r->counts->all++;
    uint32_t file = ew_map_get(&r->file_of, ew_string_key(text + 2));
    const struct mapping *mapping =
        file == EW_NONE ? NULL : find_mapping(r, process, file, address);
    if (mapping && ew_binary_add_sample(r->arena, r->files.at[file].binary, mapping->offset,
                                        address - mapping->start, period))
        r->counts->used++;
}

static void take_event(void *context, char *line)
{
    static const char mapped[] = "PERF_RECORD_MMAP";
    uint32_t process = (uint32_t)strtol(line, &line, 10);
    line += strspn(line, " ");
    /* The first field is 0 for a process that predates the recording, so a mapping takes its PID
     * from the event's text. */
    if (strncmp(line, mapped, sizeof mapped - 1) == 0)
        take_mapping(context, (uint32_t)strtol(line + strcspn(line, " "), NULL, 10), line);
    else
        take_sample(context, process, line);
}

int ew_perf_read_samples(struct ew_arena *arena, ew_line_source *run, const char *recording,
                         ew_recorded_files files, struct ew_sample_counts *counts,
                         struct ew_error *error)
{
    struct reader r = {.arena = arena,
                       .files = files,
                       .mappings_of = EW_NEW(arena, ew_ids, files.count),
                       .counts = counts};
    for (uint32_t f = 0; f < files.count; f++)
        if (files.at[f].binary)
            *ew_map_slot(arena, &r.file_of, ew_string_key(files.at[f].path)) = f;
    const char *command[] = {"perf",
                             "script",
                             "--force",
                             "--hide-call-graph",
                             "--show-mmap-events",
                             "--fields",
                             "pid,period,ip,dso",
                             "--input",
                             recording,
                             NULL};
    return run(command, take_event, &r) ? 0 : fail_perf(recording, error);
}
