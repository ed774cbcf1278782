#include "instrument/mapping/views.h"

#include "base/hash.h"
#include "base/os/path.h"
#include "base/text/comments.h"
#include "base/text/directives.h"

#include <ctype.h>

/* A key takes three bytes in the notes. */
enum { KEY_LIMIT = 1 << 21, MOST_TEXT_BYTES = 100, MOST_HEADING_LINES = 200 };

static struct ew_bytes word_at(const struct ew_source *source, struct ew_position at)
{
    struct ew_bytes text = ew_text_from(&source->code, at), word = {text.data, 0};
    while (word.size < text.size && ew_is_word_byte(text.data[word.size]))
        word.size++;
    return word;
}

static const char *add_macro(struct ew_views *views, const struct ew_view *in,
                             struct ew_position at)
{
    struct ew_bytes name = word_at(in->source, at);
    return name.size == 0 ? in->macros
                          : ew_format(views->arena, "%s%s%.*s", in->macros, *in->macros ? " " : "",
                                      (int)name.size, name.data);
}

/* Counted from the start of a macro, so that lines added above its definition change nothing. */
static uint32_t key_within(const struct ew_views *views, const struct ew_llvm_region *region,
                           const char *text)
{
    uint32_t top = ew_first_region(views, region->view)->start.line;
    const uint32_t parts[] = {views->at[region->view].key, region->start.line - top,
                              region->start.column, region->end.line - top, region->end.column};
    return (uint32_t)(1 + ew_hash(parts, sizeof parts, ew_string_key(text)) % (KEY_LIMIT - 1));
}

static bool have_one_name(const struct ew_source *a, const struct ew_source *b)
{
    return a == b || strcmp(ew_path_base(a->file.name), ew_path_base(b->file.name)) == 0;
}

static uint32_t presumed_line(const struct ew_line_directive *directive, uint32_t line)
{
    return directive->presumed_first + (line - directive->first);
}

/* A directive that the preprocessor skipped is told by its not leading to the heading. */
static size_t first_directive(const struct ew_line_directives *all, uint32_t line,
                              const struct ew_source *heading_file, uint32_t heading)
{
    size_t last = ew_directive_at(all, line);
    for (size_t i = last + 1; heading_file && i-- > 0;)
        if (have_one_name(all->list.at[i].presumed, heading_file) &&
            presumed_line(&all->list.at[i], line) - heading <= MOST_HEADING_LINES)
            return i;
    return last;
}

static void find_directives(struct ew_views *views, uint32_t v,
                            const struct ew_source *heading_file, uint32_t heading)
{
    struct ew_view *view = &views->at[v];
    const struct ew_line_directives *all = ew_line_directives(views->sources, view->source);
    view->first_line = EW_NONE;
    EW_EACH_REGION (region, views, v) {
        view->first_line = EW_MIN(view->first_line, region->start.line);
        view->last_line = EW_MAX(view->last_line, region->end.line);
    }
    EW_PUSH(views->arena, view->directives,
            all->list.at[first_directive(all, view->first_line, heading_file, heading)]);
    size_t next = ew_directive_at(all, view->first_line) + 1;
    EW_EACH_REGION (region, views, v) {
        for (; region->kind == EW_LLVM_SKIPPED && next < all->list.count &&
               all->list.at[next].first <= region->end.line;
             next++)
            if (all->list.at[next].first <= region->start.line)
                EW_PUSH(views->arena, view->directives, all->list.at[next]);
    }
    for (; next < all->list.count && all->list.at[next].first <= view->last_line; next++)
        EW_PUSH(views->arena, view->directives, all->list.at[next]);
}

static void enter(struct ew_views *views, ew_strings files, struct ew_llvm_region *expansion)
{
    const struct ew_view *from = &views->at[expansion->view];
    struct ew_view *view = &views->at[expansion->expanded];
    view->source =
        ew_source_named(views->sources, files.at[views->clang.views.at[expansion->expanded].file]);
    ew_source_split(views->sources, view->source);
    struct ew_bytes line =
        ew_text_from(&from->source->code, (struct ew_position){expansion->start.line, 1});
    if (from->use == EW_NONE &&
        (ew_is_directive(line, "include") || ew_is_directive(line, "import"))) {
        view->use = EW_NONE;
        view->macros = "";
        find_directives(views, expansion->expanded, NULL, 0);
        return;
    }
    view->macros = add_macro(views, from, expansion->start);
    if (from->use == EW_NONE) {
        view->use = (uint32_t)(expansion - views->clang.regions.at);
        expansion->end = ew_after_arguments(&from->source->code, expansion->end);
    } else {
        view->use = from->use;
        view->key = key_within(views, expansion, "");
    }
}

void ew_views_find(struct ew_views *views, ew_strings files, const struct ew_source *heading_file,
                   uint32_t heading)
{
    views->at = EW_NEW(views->arena, struct ew_view, views->clang.views.count);
    views->at[0] = (struct ew_view){
        .source = ew_source_named(views->sources, files.at[views->clang.views.at[0].file]),
        .use = EW_NONE,
        .macros = ""};
    find_directives(views, 0, heading_file, heading);
    ew_ids work = {0};
    EW_PUSH(views->arena, work, 0);
    while (work.count > 0) {
        uint32_t v = work.at[--work.count];
        EW_EACH_REGION (region, views, v) {
            if (region->kind != EW_LLVM_EXPANSION || views->at[region->expanded].source)
                continue;
            enter(views, files, region);
            EW_PUSH(views->arena, work, region->expanded);
        }
    }
}

/* The search starts where the last one ended, since code comes in the order of its source. */
uint32_t ew_view_line(struct ew_view *view, const struct ew_source *presumed, uint32_t line)
{
    size_t count = view->directives.count;
    for (size_t tried = 0; presumed && tried < count; tried++) {
        size_t i = (view->recent + tried) % count;
        const struct ew_line_directive *directive = &view->directives.at[i];
        uint32_t physical = directive->first + (line - directive->presumed_first);
        if (line < directive->presumed_first || !have_one_name(directive->presumed, presumed) ||
            physical > (i + 1 < count ? directive[1].first - 2 : view->last_line))
            continue;
        view->recent = i;
        return physical;
    }
    return 0;
}

/* Flex goes on with its own code after an action, and has no directive until the next one. */
static bool is_generators_own(const struct ew_line_directive *directive,
                              const struct ew_line_directive *next, uint32_t presumed)
{
    return next && next->presumed == directive->presumed &&
           next->presumed_first > directive->presumed_first && presumed >= next->presumed_first;
}

struct ew_line ew_reported_line(struct ew_views *views, const struct ew_view *view, uint32_t line)
{
    size_t after;
    EW_FIRST_WHERE(after, view->directives.count, view->directives.at[after].first > line);
    const struct ew_line_directive *directive = &view->directives.at[after > 0 ? after - 1 : 0],
                                   *next = after < view->directives.count ? directive + 1 : NULL;
    if (next && next->first == line + 1)
        return (struct ew_line){0, 0};
    uint32_t presumed = presumed_line(directive, line);
    bool is_presumed = directive->presumed->file.content_hash != 0 && presumed != 0 &&
                       !is_generators_own(directive, next, presumed);
    return (struct ew_line){ew_function_file(views->arena, views->function,
                                             is_presumed ? directive->presumed : view->source),
                            is_presumed ? presumed : line};
}

struct ew_source_place ew_place_of(struct ew_views *views, const struct ew_llvm_region *region,
                                   const char *text)
{
    const struct ew_view *view = &views->at[region->view];
    const struct ew_llvm_region *shown =
        view->use == EW_NONE ? region : &views->clang.regions.at[view->use];
    struct ew_line first = ew_reported_line(views, &views->at[shown->view], shown->start.line);
    struct ew_line last = ew_reported_line(views, &views->at[shown->view], shown->end.line);
    bool is_whole = last.file == first.file && last.number >= first.number;
    struct ew_source_place place = {
        .file = first.file,
        .start = {EW_MAX(first.number, 1), shown->start.column},
        .end = is_whole ? (struct ew_position){EW_MAX(last.number, 1), shown->end.column}
                        : (struct ew_position){first.number + 1, 1},
        .key = shown == region ? 0 : key_within(views, region, text),
        .macros =
            ew_is_in_system_macro(region) ? add_macro(views, view, region->start) : view->macros};
    for (;; place.key++) {
        const uint32_t parts[] = {
            place.file,         place.start.line,
            place.start.column, region->kind == EW_LLVM_BRANCH ? 0 : place.end.line,
            place.key,          region->kind == EW_LLVM_BRANCH ? 0 : place.end.column};
        if (ew_map_mark(views->arena, &views->places,
                        ew_hash(parts, sizeof parts, ew_pair_key(shown->view, region->kind))))
            return place;
    }
}

const char *ew_text_of(struct ew_views *views, const struct ew_llvm_region *region)
{
    const struct ew_source *source = views->at[region->view].source;
    struct ew_position at = region->start, end = region->end;
    if (ew_is_in_system_macro(region))
        end.column += (uint32_t)word_at(source, at).size;
    end = ew_after_arguments(&source->code, end);
    char *text = EW_NEW(views->arena, char, MOST_TEXT_BYTES + sizeof "...");
    size_t length = 0;
    while (ew_position_key(at) < ew_position_key(end) && length < MOST_TEXT_BYTES) {
        struct ew_bytes rest = ew_text_from(&source->lines, at);
        bool is_blank = rest.size == 0 || isspace(rest.data[0]) || rest.data[0] == '\0' ||
                        (rest.size == 1 && rest.data[0] == '\\');
        if (!is_blank || (length > 0 && text[length - 1] != ' '))
            text[length++] = (char)(is_blank ? ' ' : rest.data[0]);
        at = rest.size ? (struct ew_position){at.line, at.column + 1}
                       : (struct ew_position){at.line + 1, 1};
    }
    length -= length > 0 && text[length - 1] == ' ';
    text[length] = '\0';
    if (ew_position_key(at) < ew_position_key(end))
        memcpy(text + length, "...", sizeof "...");
    return text;
}
