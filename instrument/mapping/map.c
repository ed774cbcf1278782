#include "instrument/mapping/map.h"

#include "base/text/comments.h"
#include "base/text/demangle.h"
#include "instrument/mapping/branches.h"
#include "instrument/mapping/regions.h"
#include "instrument/mapping/uncounted.h"

#include <llvm-c/DebugInfo.h>

static int begin(struct ew_job *job, struct ew_mapper *m, const struct ew_mapping_records *records,
                 struct ew_bytes bytes)
{
    if (!ew_llvm_read_mapping(m->arena, bytes, records->files.count, &m->views.clang) ||
        m->views.clang.views.count == 0 || m->views.clang.views.at[0].region_count == 0)
        return ew_fail(&job->error,
                       "clang's coverage mapping of '%s' is malformed; give the function "
                       "__attribute__((no_profile_instrument_function))",
                       m->views.function->key.name);
    m->mapping = &m->views.function->mapping;
    EW_PUSH(m->arena, m->mapping->counts, (struct ew_mapped_count){.kind = EW_COUNT_NEVER});
    return 0;
}

/* The body comes after a constructor's initializers, and ends last. */
static const struct ew_llvm_region *body_of(const struct ew_mapper *m)
{
    const struct ew_llvm_region *body = m->views.clang.regions.at;
    EW_EACH_REGION (region, &m->views, 0)
        if (region->kind == EW_LLVM_CODE &&
            ew_position_key(region->end) > ew_position_key(body->end))
            body = region;
    return body;
}

/* The heading is a line of its own only if the body starts on another. */
static void add_heading(struct ew_mapper *m, struct ew_line heading, uint32_t count)
{
    const struct ew_llvm_region *body = body_of(m);
    struct ew_line first = ew_reported_line(&m->views, &m->views.at[0], body->start.line);
    struct ew_line last = ew_reported_line(&m->views, &m->views.at[0], body->end.line);
    heading = heading.number ? heading : first;
    m->views.function->start = heading;
    m->mapping->file = first.file;
    m->mapping->start = (struct ew_position){EW_MAX(first.number, 1), body->start.column};
    m->mapping->end_line =
        last.file == heading.file ? EW_MAX(last.number, heading.number) : heading.number;
    if (heading.file != first.file || heading.number != first.number)
        EW_PUSH(m->arena, m->mapping->regions,
                (struct ew_region){{heading.file,
                                    {heading.number, 0},
                                    {heading.number, 0},
                                    m->mapping->start.line,
                                    ""},
                                   EW_REGION_COUNTS_LINE,
                                   count});
}

int ew_map_function(struct ew_job *job, struct ew_arena *arena, struct ew_sources *sources,
                    const struct ew_mapping_records *records, const struct ew_ir_graph *graph,
                    struct ew_mapped *mapped)
{
    *mapped = (struct ew_mapped){.described = ew_describe(arena, sources, graph, EW_COVERAGE)};
    struct ew_function *function = &mapped->described.function;
    struct ew_mapper m = {.arena = arena,
                          .views = {.arena = arena, .sources = sources, .function = function}};
    if (begin(job, &m, records, ew_mapping_of(records, graph->function)) != 0)
        return -1;
    const struct ew_source *file =
        function->start.number ? ew_source_of_scope(sources, LLVMGetSubprogram(graph->function))
                               : NULL;
    ew_views_find(&m.views, records->files, file, function->start.number);
    ew_mapper_read_code(&m, graph);
    ew_solve_uncounted(&m);

    uint32_t line = ew_view_line(&m.views.at[0], file, function->start.number);
    add_heading(&m,
                line ? ew_reported_line(&m.views, &m.views.at[0], line)
                : file && file->file.content_hash != 0 ? function->start
                                                       : (struct ew_line){0, 0},
                ew_count_of_point(&m, 0));
    ew_map_branches(&m);
    ew_map_regions(&m);
    if (job->settings.measures_conditions)
        mapped->path_steps = ew_map_decisions(&m);
    ew_points_to_stretches(arena, &m.points, &mapped->described);
    return 0;
}

static bool has_word(struct ew_bytes code, const char *word)
{
    size_t length = strlen(word);
    const uint8_t *end = code.data + code.size;
    for (const uint8_t *at = code.data;
         code.size > 0 && length > 0 && (at = memmem(at, (size_t)(end - at), word, length)); at++)
        if ((at == code.data || !ew_is_word_byte(at[-1])) &&
            (at + length == end || !ew_is_word_byte(at[length])))
            return true;
    return false;
}

/* Without the scopes before it, or the template arguments and tags after it. */
static const char *last_word(struct ew_arena *arena, const char *name)
{
    const char *start = name;
    for (int depth = 0; *name; name++) {
        depth += (*name == '<' || *name == '[') - (*name == '>' || *name == ']');
        start = depth == 0 && *name == ':' ? name + 1 : start;
    }
    return ew_copy(arena, start, strcspn(start, "<["));
}

/* Only the body has a region, so the heading is the last line before it that has the name. */
static struct ew_line find_heading(struct ew_mapper *m, const char *symbol)
{
    enum { MOST_HEADING_LINES = 50 };
    const struct ew_view *view = &m->views.at[0];
    struct ew_position body = body_of(m)->start;
    const char *name = ew_demangle_bare(m->arena, symbol), *operator = strstr(name, "operator");
    if (strstr(name, "{lambda"))
        return (struct ew_line){0, 0};
    name = operator ? "operator" : last_word(m->arena, name);
    for (uint32_t line = body.line; line > 0 && body.line - line < MOST_HEADING_LINES; line--) {
        struct ew_bytes code = ew_text_from(&view->source->code, (struct ew_position){line, 1});
        code.size = line == body.line ? EW_MIN(code.size, body.column - 1) : code.size;
        if (has_word(code, name))
            return ew_reported_line(&m->views, view, line);
        if (code.size > 0 && memchr(code.data, ';', code.size))
            break;
    }
    return (struct ew_line){0, 0};
}

int ew_map_unemitted(struct ew_job *job, struct ew_arena *arena, struct ew_sources *sources,
                     const struct ew_mapping_records *records, struct ew_unemitted unemitted,
                     struct ew_function *function)
{
    *function =
        (struct ew_function){.key = {.name = unemitted.name, .unit = "", .purpose = EW_UNEMITTED},
                             .cfg = ew_cfg_build(arena, 1, NULL, 0),
                             .blocks = EW_NEW(arena, struct ew_source_block, 1),
                             .anchors = EW_NEW(arena, struct ew_anchor, 1)};
    function->blocks[0].stretch_count = 1;
    EW_PUSH(arena, function->stretches, (struct ew_stretch){.probe = EW_NONE});
    struct ew_mapper m = {.arena = arena,
                          .views = {.arena = arena, .sources = sources, .function = function}};
    if (begin(job, &m, records, unemitted.mapping) != 0)
        return -1;
    ew_views_find(&m.views, records->files, NULL, 0);
    add_heading(&m, find_heading(&m, unemitted.name), EW_NEVER);
    ew_map_regions(&m);
    return 0;
}
