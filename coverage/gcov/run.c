#include "coverage/gcov/run.h"

#include "base/os/file.h"
#include "base/os/parallel.h"
#include "base/os/path.h"
#include "coverage/gcov/names.h"
#include "coverage/gcov/print.h"

#include <libdeflate.h>
#include <unistd.h>

enum { NO_NOTES = 1, DAMAGED = 4, CANNOT_WRITE = 6 };

/* Work is done in parallel and printed in order, this many pieces at a time. */
enum { BATCH = 32 };

/* The buffered output and the results of one task. */
struct piece {
    struct ew_arena arena;
    struct ew_writer out, err;
    int status;
    uint32_t lines, lines_run;
};

struct run {
    const struct ew_gcov_request *request;
    struct ew_arena arena;
    struct ew_session_unit *units; /* by input; `notes_path` is NULL for a repeat */
    struct ew_arena unit_arenas[EW_MOST_WORKERS];
    struct ew_session session; /* of all inputs, for text */
    const char *last_input;
    struct ew_map last_with_name; /* by output name: the last source that has it */
    struct piece pieces[BATCH], total;
    size_t first_of_batch;
};

static struct piece *begin_piece(struct run *run, struct ew_task *task)
{
    struct piece *piece = &run->pieces[task->index];
    piece->out.arena = piece->err.arena = &piece->arena;
    task->index += run->first_of_batch;
    return piece;
}

static void run_in_order(struct run *run, size_t count, ew_task_function *work)
{
    struct ew_error unused;
    for (run->first_of_batch = 0; run->first_of_batch < count; run->first_of_batch += BATCH) {
        size_t size = EW_MIN(count - run->first_of_batch, BATCH);
        ew_parallel("gcov", size, work, run, &unused);
        for (struct piece *piece = run->pieces; piece < run->pieces + size; piece++) {
            if (piece->err.count)
                fwrite(piece->err.at, 1, piece->err.count, stderr);
            if (piece->out.count)
                fwrite(piece->out.at, 1, piece->out.count, stdout);
            run->total.status = piece->status ? piece->status : run->total.status;
            run->total.lines += piece->lines;
            run->total.lines_run += piece->lines_run;
            ew_arena_free(&piece->arena);
            *piece = (struct piece){0};
        }
    }
}

static void fail(struct piece *piece, int status, const struct ew_error *error)
{
    ew_text_format(&piece->err, "edgewise-gcov: error: %s\n", error->message);
    piece->status = status;
}

/* Loads one input and returns whether that succeeded. On failure the unit is zeroed. */
static bool load(const struct run *run, struct piece *piece, struct ew_arena *arena,
                 struct ew_task task)
{
    struct ew_session_unit *unit = &run->units[task.index];
    if (run->request->progress)
        ew_text_format(&piece->out, "Processing file %zu out of %zu\n", task.index + 1,
                       run->request->inputs.count);
    if (!unit->notes_path) {
        ew_text_format(&piece->err, "'%s' file is already processed\n",
                       run->request->inputs.at[task.index]);
    } else if (access(unit->notes_path, R_OK) != 0) {
        ew_text_format(&piece->err, "%s:cannot open notes file\n", unit->notes_path);
        piece->status = NO_NOTES;
    } else if (ew_session_load_unit(arena, task.scratch, unit, &run->request->style, task.error) !=
               0) {
        fail(piece, DAMAGED, task.error);
    } else {
        if (!unit->unit.has_data)
            ew_text_format(&piece->err, "%s:cannot open data file, assuming not executed\n",
                           unit->data_path);
        return true;
    }
    *unit = (struct ew_session_unit){0};
    return false;
}

/* Returns whether the source is to be shown. */
static bool summarize(const struct run *run, struct piece *piece, const struct ew_session *session,
                      struct ew_session_source *source, struct ew_gcov_summary *summary)
{
    const struct ew_gcov_request *request = run->request;
    if (source->older_notes)
        ew_text_format(&piece->err, "%s:source file is newer than notes file '%s'\n", source->path,
                       source->older_notes);
    if (request->style.relative_only && source->name[0] == '/')
        return false;
    ew_session_sort_parts(source);
    *summary = ew_gcov_summarize(session, source, !request->json);
    piece->lines += summary->lines;
    piece->lines_run += summary->lines_run;
    if (!request->to_stdout)
        ew_gcov_print_file_summary(&piece->out, session, source, summary);
    return !request->no_files;
}

static void create(struct piece *piece, const char *name, struct ew_bytes content,
                   struct ew_error *error)
{
    if (ew_file_write(name, content, error) != 0)
        fail(piece, CANNOT_WRITE, error);
    else
        ew_text_format(&piece->out, "Creating '%s'\n", name);
}

static int load_for_text(void *context, struct ew_task task)
{
    struct run *run = context;
    struct piece *piece = begin_piece(run, &task);
    load(run, piece, &run->unit_arenas[task.worker], task);
    return 0;
}

static const char *text_name(const struct run *run, struct ew_arena *arena, size_t source)
{
    return ew_gcov_text_name(arena, &run->request->style, run->last_input,
                             run->session.sources.at[source].name);
}

static int write_text(void *context, struct ew_task task)
{
    struct run *run = context;
    struct piece *piece = begin_piece(run, &task);
    struct ew_session_source *source = &run->session.sources.at[task.index];
    struct ew_gcov_summary summary;
    if (!summarize(run, piece, &run->session, source, &summary))
        return 0;
    struct ew_writer file = {.arena = task.scratch},
                     *out = run->request->to_stdout ? &piece->out : &file;
    if (summary.lines > 0) {
        struct ew_bytes text = {0};
        bool readable = ew_file_read(task.scratch, source->path, &text, task.error) == 0;
        if (!readable)
            ew_text_format(&piece->err, "Cannot open source file %s\n", source->path);
        EW_RESERVE(out->arena, *out, 3 * text.size);
        ew_gcov_print_text(out, &run->session, source,
                           run->request->inputs.count == 1 ? run->units : NULL,
                           readable ? &text : NULL, summary.hottest);
    }
    if (run->request->to_stdout)
        return 0;
    /* Sources that share a name overwrite each other's file, and the last one wins. */
    const char *name = text_name(run, task.scratch, task.index);
    bool stays = ew_map_get(&run->last_with_name, ew_string_key(name)) == task.index;
    if (summary.lines > 0 && stays)
        create(piece, name, ew_written(&file), task.error);
    else
        ew_text_format(&piece->out, summary.lines > 0 ? "Creating '%s'\n" : "Removing '%s'\n",
                       name);
    if (summary.lines == 0 && stays)
        unlink(name);
    ew_text(&piece->out, "\n");
    return 0;
}

/* The input as gcov names it: as a source, if it is one. */
static const char *input_name(const struct ew_session *session, const char *input)
{
    uint32_t source = ew_map_get(&session->by_name, ew_string_key(input));
    return source != EW_NONE ? session->sources.at[source].name
                             : ew_gcov_canonical_name(session->arena, input);
}

static void run_for_text(struct run *run)
{
    const struct ew_gcov_request *request = run->request;
    struct ew_session *session = &run->session;
    /* Only on request, even for gcc 14's files: gcovr 5 cannot parse gcov 14's text. */
    *session = (struct ew_session){
        .arena = &run->arena, .style = &request->style, .as_gcov_14 = request->style.conditions};
    run_in_order(run, request->inputs.count, load_for_text);
    for (size_t i = 0; i < request->inputs.count; i++)
        if (run->units[i].notes_path)
            ew_session_add_unit(session, &run->units[i]);
    ew_session_close(session);
    if (request->function_summaries) {
        struct ew_writer out = {.arena = &run->arena};
        ew_gcov_print_function_summaries(&out, session);
        fwrite(out.at ? out.at : (const uint8_t *)"", 1, out.count, stdout);
    }
    run->last_input = input_name(session, request->inputs.at[request->inputs.count - 1]);
    for (uint32_t s = 0; s < session->sources.count; s++)
        if (!request->style.relative_only || session->sources.at[s].name[0] != '/')
            *ew_map_slot(&run->arena, &run->last_with_name,
                         ew_string_key(text_name(run, &run->arena, s))) = s;
    run_in_order(run, session->sources.count, write_text);
}

static struct ew_bytes gzip(struct ew_arena *arena, struct ew_bytes plain)
{
    enum { FASTEST = 1 };
    struct libdeflate_compressor *packer = ew_must(libdeflate_alloc_compressor(FASTEST));
    size_t room = libdeflate_gzip_compress_bound(packer, plain.size);
    uint8_t *packed = EW_NEW(arena, uint8_t, room);
    size_t size_bytes = libdeflate_gzip_compress(packer, plain.data, plain.size, packed, room);
    libdeflate_free_compressor(packer);
    return (struct ew_bytes){packed, size_bytes};
}

/* Format 2 only adds to format 1. gcovr 8.0 to 8.2 accept no other, and cannot ask for conditions;
 * they are known by passing -a and -c, which mean nothing in JSON, along with -x. */
static bool wants_format_2(const struct ew_gcov_style *style, const struct ew_gcov_unit *unit)
{
    return style->conditions || unit->header.major >= 14 ||
           (style->all_blocks && style->counts && style->hash_names);
}

/* In JSON, each input is a session of its own. */
static int write_json(void *context, struct ew_task task)
{
    struct run *run = context;
    const struct ew_gcov_request *request = run->request;
    struct piece *piece = begin_piece(run, &task);
    if (!load(run, piece, task.scratch, task))
        return 0;
    struct ew_session_unit *unit = &run->units[task.index];
    struct ew_session session = {.arena = task.scratch,
                                 .style = &request->style,
                                 .as_gcov_14 = wants_format_2(&request->style, &unit->unit)};
    ew_session_add_unit(&session, unit);
    ew_session_close(&session);
    if (request->function_summaries)
        ew_gcov_print_function_summaries(&piece->out, &session);

    const char *input = input_name(&session, request->inputs.at[task.index]);
    struct ew_writer file = {.arena = task.scratch},
                     *out = request->to_stdout && !request->no_files ? &piece->out : &file;
    EW_RESERVE(out->arena, *out, 96 * unit->unit.runs_of_lines.count + 32 * unit->unit.arcs.count);
    struct ew_json json = {.out = out, .is_spaced = true};
    ew_json_open(&json, NULL, "{");
    ew_json_string(&json, "format_version", session.as_gcov_14 ? "2" : "1");
    ew_json_string(&json, "gcc_version", session.as_gcov_14 ? EW_GCOV_14_VERSION : EW_GCOV_VERSION);
    /* Clang records no directory, and callers need one. */
    ew_json_string(
        &json, "current_working_directory",
        unit->unit.from_clang
            ? ew_path_real(task.scratch, ew_path_directory(task.scratch, unit->notes_path))
            : unit->unit.directory);
    ew_json_string(&json, "data_file", input);
    ew_json_open(&json, "files", "[");
    EW_EACH (source, session.sources) {
        struct ew_gcov_summary summary;
        if (!summarize(run, piece, &session, source, &summary))
            continue;
        ew_gcov_print_json(&json, &session, source);
        ew_text(&piece->out, request->to_stdout ? "" : "\n");
    }
    ew_json_close(&json, "]");
    ew_json_close(&json, "}");
    ew_text(out, request->to_stdout ? "\n" : "");
    if (!request->to_stdout && !request->no_files)
        create(piece, ew_gcov_json_name(task.scratch, &request->style, input),
               gzip(task.scratch, ew_written(out)), task.error);
    return 0;
}

int ew_gcov_run(const struct ew_gcov_request *request)
{
    static struct run run; /* never freed */
    run.request = request;
    run.units = EW_NEW(&run.arena, struct ew_session_unit, request->inputs.count);
    struct ew_map seen = {0};
    for (size_t i = 0; i < request->inputs.count; i++) {
        const char *stem =
            ew_gcov_input_stem(&run.arena, request->inputs.at[i], request->object_directory);
        if (!ew_map_mark(&run.arena, &seen, ew_string_key(stem)))
            continue;
        run.units[i].notes_path = ew_format(&run.arena, "%s.gcno", stem);
        run.units[i].data_path = ew_format(&run.arena, "%s.gcda", stem);
    }
    if (request->json)
        run_in_order(&run, request->inputs.count, write_json);
    else
        run_for_text(&run);

    struct ew_writer out = {.arena = &run.arena};
    struct ew_error error;
    if (!request->to_stdout)
        ew_gcov_print_line_summary(&out, run.total.lines, run.total.lines_run);
    if (ew_file_write(NULL, ew_written(&out), &error) == 0)
        return run.total.status;
    ew_print_error("edgewise-gcov", &error);
    return CANNOT_WRITE;
}
