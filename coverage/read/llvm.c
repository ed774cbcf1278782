#include "coverage/read/llvm.h"

#include "base/hash.h"
#include "base/os/file.h"
#include "base/os/parallel.h"
#include "base/os/path.h"
#include "coverage/read/llvm_regions.h"
#include "coverage/read/unhashed.h"
#include "profdata/llvm/covered_binary.h"
#include "profdata/llvm/formats.h"
#include "profdata/llvm/names.h"

enum { FUNCTIONS_PER_TASK = 64 };

struct binary {
    struct ew_llvm_binary read;
    const char *path;
    uint64_t built_ns;
};

struct function {
    const struct binary *binary;
    const struct ew_llvm_mapped_function *mapped;
    bool is_stand_in;
};

struct reading {
    struct ew_coverage_inputs *inputs;
    struct ew_coverage *parts;
    struct ew_arena arenas[EW_MOST_WORKERS];
    struct ew_llvm_profile sums[EW_MOST_WORKERS]; /* in the end, the first has all */
    struct binary *binaries;
    EW_VECTOR(struct function) functions;
    /* A template's unused instance has no skipped regions, so it would make comments lines. So
     * those are read last, and only if no other function has their body. */
    bool reads_stand_ins;
    EW_VECTOR(uint64_t) bodies[EW_MOST_WORKERS];
    struct ew_map has_body;
};

static int read_profile(struct reading *r, struct ew_task task, const char *path)
{
    struct ew_llvm_input input = {&r->sums[task.worker], task.scratch, {0}, 1, path, task.error};
    if (ew_file_map(path, &input.file, task.error) != 0)
        return -1;
    int status = ew_llvm_read(&input);
    ew_file_unmap(input.file);
    if (status == 0 && input.profile->flags & EW_LLVM_IR)
        return ew_fail(task.error,
                       "%s: comes from -fprofile-generate, which does not count every line; build "
                       "with -fprofile-instr-generate -fcoverage-mapping",
                       path);
    return status;
}

/* Units may name one file in different ways. */
static void resolve_names(struct ew_arena *arena, const struct ew_llvm_binary *binary)
{
    EW_EACH (files, binary->units)
        for (size_t f = 1; f < files->count; f++)
            files->at[f] = ew_path_join(arena, files->at[0], files->at[f]);
}

static int read_file(void *context, struct ew_task task)
{
    struct reading *r = context;
    const ew_strings *paths = &r->inputs->llvm_binaries;
    if (task.index >= paths->count)
        return read_profile(r, task, r->inputs->llvm_profiles.at[task.index - paths->count]);
    struct ew_arena *arena = &r->arenas[task.worker];
    struct binary *binary = &r->binaries[task.index];
    binary->path = paths->at[task.index];
    binary->built_ns = ew_modified_ns(binary->path);
    if (ew_llvm_read_binary(arena, ew_llvm_sections_of(arena, binary->path), &binary->read,
                            binary->path, task.error) != 0)
        return -1;
    resolve_names(arena, &binary->read);
    return 0;
}

/* The function's name and file. The mapping starts with the number of views and the first's file.
 */
static uint64_t place_of(struct function function)
{
    struct ew_reader in = ew_read(function.mapped->mapping);
    const ew_strings *files = &function.binary->read.units.at[function.mapped->unit];
    ew_get_number(&in);
    const char *path = files->at[ew_get_below(&in, files->count)];
    return ew_hash(path, strlen(path), function.mapped->name_hash);
}

/* A unit that does not use a function gives it the hash 0, and such a one only stands in for the
 * real one. Returns how many have counts in the profile. */
static size_t choose_functions(struct reading *r, size_t *mismatched)
{
    struct ew_arena *arena = &r->arenas[0];
    struct ew_map seen = {0}, profiled = {0}, matched = {0};
    EW_EACH (record, r->sums[0].records)
        ew_map_mark(arena, &profiled, (*record)->name_hash);
    for (int is_stand_in = 0; is_stand_in <= 1; is_stand_in++) {
        for (size_t b = 0; b < r->inputs->llvm_binaries.count; b++) {
            EW_EACH (mapped, r->binaries[b].read.functions) {
                bool has_counts = ew_llvm_find(&r->sums[0], mapped->name_hash, mapped->hash);
                if ((mapped->hash == 0 && !has_counts) != is_stand_in)
                    continue;
                struct function function = {&r->binaries[b], mapped, is_stand_in};
                uint64_t place = place_of(function);
                bool is_first = ew_map_mark(arena, &seen, place);
                if (is_stand_in
                        ? is_first
                        : ew_map_mark(arena, &seen, ew_hash(&place, sizeof place, mapped->hash)))
                    EW_PUSH(arena, r->functions, function);
                if (has_counts)
                    ew_map_mark(arena, &matched, mapped->name_hash);
            }
        }
    }
    EW_EACH (function, r->functions)
        *mismatched += function->mapped->hash != 0 &&
                       ew_map_has(&profiled, function->mapped->name_hash) &&
                       !ew_map_has(&matched, function->mapped->name_hash);
    return matched.count;
}

static int cover_function(struct reading *r, struct ew_task task, struct function function)
{
    const struct ew_llvm_mapped_function *mapped = function.mapped;
    const ew_strings *files = &function.binary->read.units.at[mapped->unit];
    struct ew_llvm_mapping mapping;
    if (!ew_llvm_read_mapping(task.scratch, mapped->mapping, files->count, &mapping))
        return ew_fail(task.error, "%s: the coverage mapping of %s is damaged; build it again",
                       function.binary->path, mapped->name);
    if (mapping.regions.count == 0)
        return 0;
    struct ew_unhashed_origin origin = {
        &r->inputs->locator, &r->parts[task.worker],
        files->at[0][0] == '/' ? files->at[0]
                               : ew_path_directory(task.scratch, function.binary->path),
        function.binary->built_ns};
    struct ew_covered_file *file = ew_unhashed_file(&origin, files->at[mapping.views.at[0].file]);
    uint64_t body =
        file ? ew_hash(file->path, strlen(file->path), ew_position_key(mapping.regions.at[0].start))
             : 0;
    if (!file || ew_map_has(&r->has_body, body))
        return 0;
    EW_PUSH(&r->arenas[task.worker], r->bodies[task.worker], body);
    const struct ew_llvm_record *record =
        ew_llvm_find(&r->sums[0], mapped->name_hash, mapped->hash);
    bool fits = record && record->shape.counters >= mapping.counter_count;
    bool is_read = ew_cover_llvm_function(
        origin.coverage, task.scratch, file, ew_llvm_bare_name(mapped->name), &mapping,
        fits ? record->counters : EW_NEW(task.scratch, uint64_t, mapping.counter_count));
    ew_covered_file_trim(file);
    return is_read
               ? 0
               : ew_fail(task.error, "%s: %s has over a million lines, which is more than is read",
                         function.binary->path, mapped->name);
}

static int cover_some(void *context, struct ew_task task)
{
    struct reading *r = context;
    size_t first = task.index * FUNCTIONS_PER_TASK;
    int status = 0;
    for (size_t i = first;
         status == 0 && i < EW_MIN(first + FUNCTIONS_PER_TASK, r->functions.count); i++) {
        if (r->functions.at[i].is_stand_in == r->reads_stand_ins)
            status = cover_function(r, task, r->functions.at[i]);
        ew_arena_clear(task.scratch);
    }
    return status;
}

static int read_all(struct reading *r, struct ew_error *error)
{
    const ew_strings *profiles = &r->inputs->llvm_profiles;
    if (ew_parallel("reading LLVM's files", r->inputs->llvm_binaries.count + profiles->count,
                    read_file, r, error) != 0)
        return -1;
    for (int worker = 1; worker < EW_MOST_WORKERS; worker++)
        if (ew_llvm_absorb(&r->sums[0], &r->sums[worker], error) != 0)
            return -1;
    size_t mismatched = 0;
    if (choose_functions(r, &mismatched) == 0 && r->inputs->names_llvm_profile)
        return ew_fail(error,
                       "%s: has counts for none of the binaries; name the program that wrote it, "
                       "built with -fcoverage-mapping",
                       profiles->at[0]);
    if (mismatched > 0)
        ew_warn("%zu functions have changed since LLVM's profiles were written, and show as not "
                "run; run the programs again",
                mismatched);
    size_t tasks = (r->functions.count + FUNCTIONS_PER_TASK - 1) / FUNCTIONS_PER_TASK;
    if (ew_parallel("counting lines", tasks, cover_some, r, error) != 0)
        return -1;
    for (int worker = 0; worker < EW_MOST_WORKERS; worker++)
        EW_EACH (body, r->bodies[worker])
            ew_map_mark(&r->arenas[0], &r->has_body, *body);
    r->reads_stand_ins = true;
    return ew_parallel("counting lines", tasks, cover_some, r, error);
}

int ew_cover_llvm(struct ew_coverage_inputs *coverage_inputs, struct ew_coverage *parts,
                  struct ew_error *error)
{
    if (coverage_inputs->llvm_binaries.count == 0 && !coverage_inputs->names_llvm_profile)
        return 0;
    struct reading r = {.inputs = coverage_inputs, .parts = parts};
    r.binaries = EW_NEW(&r.arenas[0], struct binary, coverage_inputs->llvm_binaries.count);
    int status = read_all(&r, error);
    for (int worker = 0; worker < EW_MOST_WORKERS; worker++) {
        ew_llvm_free(&r.sums[worker]);
        ew_arena_free(&r.arenas[worker]);
    }
    return status;
}
