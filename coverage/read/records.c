#include "coverage/read/records.h"

#include "base/hash.h"
#include "base/os/parallel.h"
#include "coverage/read/mapped.h"
#include "coverage/read/unmapped.h"

enum { RECORDS_PER_TASK = 128 };

/* A function that one object did not emit may be in another, which knows more of it. So the emitted
 * ones are read first, and are known by their bodies and again by their bodies and names: a macro
 * makes many functions from one body. */
struct reading {
    struct ew_coverage_inputs *coverage_inputs;
    struct ew_coverage *parts;
    enum ew_purpose purpose;
    EW_VECTOR(uint64_t) keys[EW_MOST_WORKERS];
    struct ew_map emitted;
};

static struct ew_covered_file *find_file(struct reading *r, struct ew_coverage *coverage,
                                         const char *origin, struct ew_source_file named)
{
    struct ew_located source =
        ew_locate(&r->coverage_inputs->locator, origin, named.name, named.content_hash);
    if (source.state == EW_SOURCE_FOREIGN)
        return NULL;
    struct ew_covered_file *file = ew_coverage_file(coverage, source.path);
    file->was_edited |= source.state == EW_SOURCE_EDITED;
    file->is_missing |= source.state == EW_SOURCE_MISSING && named.content_hash != 0;
    /* A source that the compiler could not read, such as standard input, has no hash. */
    return source.state == EW_SOURCE_FOUND || named.content_hash == 0 ? file : NULL;
}

static void cover_mapped(struct reading *r, struct ew_task task, const struct ew_function *function,
                         const struct ew_record *record, struct ew_covered_file *const *files)
{
    struct ew_coverage *part = &r->parts[task.worker];
    const struct ew_covered_file *home = files[function->mapping.file];
    uint64_t body =
        home ? ew_hash(home->path, strlen(home->path), ew_position_key(function->mapping.start))
             : 0;
    uint64_t named = ew_hash(record->key.name, strlen(record->key.name), body);
    if (r->purpose == EW_COVERAGE) {
        EW_PUSH(&part->arena, r->keys[task.worker], body);
        EW_PUSH(&part->arena, r->keys[task.worker], named);
    }
    if (r->purpose == EW_COVERAGE || !ew_map_has(&r->emitted, body))
        ew_cover_mapped_function(part, task.scratch, function, record, files);
    else if (!ew_map_has(&r->emitted, named))
        ew_cover_heading(part, function, 0, files);
}

static int cover_record(struct reading *r, struct ew_task task, const struct ew_record *record)
{
    struct ew_function function;
    if (ew_record_decode(task.scratch, record, &function, task.error) != 0)
        return -1;
    if (function.artificial && !ew_has_mapping(&function))
        return 0;
    struct ew_covered_file **files =
        EW_NEW(task.scratch, struct ew_covered_file *, function.files.count);
    bool any = false;
    for (size_t f = 0; f < function.files.count; f++)
        any |= (files[f] = find_file(r, &r->parts[task.worker], record->origin,
                                     function.files.at[f])) != NULL;
    if (any && ew_has_mapping(&function))
        cover_mapped(r, task, &function, record, files);
    else if (any)
        ew_cover_unmapped_function(&r->parts[task.worker], task.scratch, &function, record->counts,
                                   files);
    for (size_t f = 0; f < function.files.count; f++)
        if (files[f])
            ew_covered_file_trim(files[f]);
    return 0;
}

static int cover_some(void *context, struct ew_task task)
{
    struct reading *r = context;
    const ew_records *records = &r->coverage_inputs->profile.records;
    size_t first = task.index * RECORDS_PER_TASK;
    for (size_t i = first; i < first + RECORDS_PER_TASK && i < records->count; i++) {
        if (records->at[i].key.purpose != r->purpose)
            continue;
        if (cover_record(r, task, &records->at[i]) != 0)
            return -1;
        ew_arena_clear(task.scratch);
    }
    return 0;
}

int ew_cover_records(struct ew_coverage_inputs *coverage_inputs, struct ew_coverage *parts,
                     struct ew_error *error)
{
    struct reading r = {.coverage_inputs = coverage_inputs, .parts = parts, .purpose = EW_COVERAGE};
    size_t tasks =
        (coverage_inputs->profile.records.count + RECORDS_PER_TASK - 1) / RECORDS_PER_TASK;
    if (ew_parallel("counting lines", tasks, cover_some, &r, error) != 0)
        return -1;
    for (int worker = 0; worker < EW_MOST_WORKERS; worker++)
        EW_EACH (key, r.keys[worker])
            ew_map_mark(&parts->arena, &r.emitted, *key);
    r.purpose = EW_UNEMITTED;
    return ew_parallel("counting lines", tasks, cover_some, &r, error);
}
