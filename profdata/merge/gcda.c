/* Merges trees of .gcda files. Files with the same path within their trees are summed, one path in
 * each task. */
#include "base/map.h"
#include "base/os/file.h"
#include "base/os/parallel.h"
#include "base/os/path.h"
#include "profdata/gcov/sum.h"
#include "profdata/merge/kinds.h"
#include "profdata/merge/merge.h"

struct object {
    const char *name;
    EW_VECTOR(struct ew_weighted_path) files;
    struct ew_bytes sum;
};

struct gcda_merge {
    struct ew_merge_job *job;
    EW_VECTOR(struct object) objects;
    struct ew_arena arenas[EW_MOST_WORKERS];
};

static int sum_object(void *context, struct ew_task task)
{
    struct gcda_merge *m = context;
    struct object *object = &m->objects.at[task.index];
    struct ew_gcov_sum sum = {.arena = task.scratch};
    struct ew_arena one = {0};
    int status = 0;
    for (size_t i = 0; status == 0 && i < object->files.count; i++) {
        struct ew_weighted_path input = object->files.at[i];
        struct ew_bytes file;
        struct ew_gcov_data data;
        bool failed = ew_file_read(&one, input.path, &file, task.error) != 0 ||
                      ew_gcov_read_data(&one, file, &data, input.path, task.error) != 0 ||
                      ew_gcov_sum_add(&sum, &data, input.weight, input.path, task.error) != 0;
        status = ew_merge_account(m->job, failed ? -1 : 0, task.error);
        ew_arena_clear(&one);
    }
    ew_arena_free(&one);
    struct ew_writer out = {.arena = task.scratch};
    if (sum.first_path)
        ew_gcov_sum_write(&out, &sum);
    object->sum = (struct ew_bytes){
        (const uint8_t *)ew_copy(&m->arenas[task.worker], out.at, out.count), out.count};
    return status;
}

static int write_object(void *context, struct ew_task task)
{
    const struct gcda_merge *m = context;
    const struct object *object = &m->objects.at[task.index];
    const char *path = ew_format(task.scratch, "%s/%s", m->job->request->output, object->name);
    if (object->sum.size == 0)
        return 0;
    if (ew_make_directories(task.scratch, ew_path_directory(task.scratch, path), task.error) != 0)
        return -1;
    return ew_file_write(path, object->sum, task.error);
}

int ew_merge_gcda(struct ew_merge_job *job, struct ew_error *error)
{
    struct gcda_merge *m = EW_NEW(job->arena, struct gcda_merge, 1);
    struct ew_map by_name = {0};
    m->job = job;
    EW_EACH (input, job->inputs) {
        if (input->found.piped.data)
            return ew_fail(error,
                           "%s: gcov data is merged by file name, so it cannot come from a pipe; "
                           "name its directory",
                           input->found.path);
        EW_EACH (file, input->found.files) {
            const char *name = input->found.is_directory ? ew_path_within(input->found.path, *file)
                                                         : ew_path_base(*file);
            uint32_t *index = ew_map_slot(job->arena, &by_name, ew_string_key(name));
            if (*index >= m->objects.count) {
                *index = (uint32_t)m->objects.count;
                EW_PUSH(job->arena, m->objects, (struct object){.name = name});
            }
            EW_PUSH(job->arena, m->objects.at[*index].files,
                    (struct ew_weighted_path){*file, input->weight});
        }
    }
    if (ew_parallel("merging", m->objects.count, sum_object, m, error) != 0 ||
        ew_merge_check_any(job, error) != 0)
        return -1;
    return ew_parallel("writing", m->objects.count, write_object, m, error);
}
