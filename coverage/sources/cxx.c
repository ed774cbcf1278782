#include "coverage/sources/cxx.h"

#include "base/os/file.h"
#include "base/os/path.h"
#include "base/text/comments.h"
#include "coverage/sources/declared.h"

typedef EW_VECTOR(struct ew_cxx_source *) source_list;

struct ew_cxx_source {
    struct ew_cxx_sources *sources;
    const char *path;
    struct ew_bytes text, code;
    bool has_passages, has_declared;
    ew_passages passages;
    struct ew_declared declared;
    source_list headers; /* those that it includes */
    source_list visible; /* itself, and all that it includes at any depth */
};

struct ew_cxx_source *ew_cxx_source(struct ew_cxx_sources *sources, const char *path)
{
    struct ew_arena *arena = &sources->arena;
    uint32_t *index = ew_map_slot(arena, &sources->by_path, ew_string_key(path));
    if (*index != EW_NONE)
        return sources->all.at[*index];
    *index = (uint32_t)sources->all.count;
    struct ew_bytes text = ew_file_read_if_regular(arena, path);
    struct ew_cxx_source *source = text.data ? EW_NEW(arena, struct ew_cxx_source, 1) : NULL;
    if (source)
        *source = (struct ew_cxx_source){.sources = sources,
                                         .path = ew_copy(arena, path, strlen(path)),
                                         .text = text,
                                         .code = ew_blank_comments(arena, text)};
    EW_PUSH(arena, sources->all, source);
    return source;
}

static bool is_renumbered(struct ew_bytes code)
{
    struct ew_reader text = ew_read(code);
    while ((text.at = memchr(text.at, '#', ew_left(&text)))) {
        text.at++;
        struct ew_token word = ew_token_next(&text);
        if (word.kind == EW_TOKEN_LITERAL ? word.at[-1] == ' ' : ew_token_is_in(word, "line "))
            return true;
    }
    return false;
}

const struct ew_passage *ew_cxx_passage(struct ew_cxx_source *source, uint32_t line)
{
    if (!source->has_passages && !is_renumbered(source->code))
        source->passages = ew_passages_find(&source->sources->arena, source->code);
    source->has_passages = true;
    const ew_passages *all = &source->passages;
    size_t index;
    EW_FIRST_WHERE(index, all->count, all->at[index].last_line >= line);
    return index < all->count && all->at[index].first_line <= line ? &all->at[index] : NULL;
}

uint8_t ew_cxx_byte_at(struct ew_cxx_source *source, uint32_t line, uint32_t column)
{
    const struct ew_passage *passage = ew_cxx_passage(source, line);
    if (!passage || column == 0)
        return 0;
    const char *code = (const char *)source->code.data, *at = (const char *)passage->text.data;
    while (at > code && at[-1] != '\n')
        at--;
    for (uint32_t number = passage->first_line; number < line; number++)
        at = (const char *)rawmemchr(at, '\n') + 1;
    return column <= strcspn(at, "\n") ? (uint8_t)at[column - 1] : 0;
}

/* The compiler's search path is not recorded, so this tries the usual places. */
static struct ew_cxx_source *find_header(const struct ew_cxx_source *includer, const char *name)
{
    enum { MOST_LEVELS_UP = 4 };
    struct ew_arena scratch = {0};
    struct ew_cxx_source *header = NULL;
    const char *directory = includer->path;
    for (int up = 0; up <= MOST_LEVELS_UP && !header; up++) {
        directory = ew_path_directory(&scratch, directory);
        header = ew_cxx_source(includer->sources, ew_path_join(&scratch, directory, name));
        if (!header)
            header = ew_cxx_source(
                includer->sources,
                ew_path_join(&scratch, directory, ew_format(&scratch, "include/%s", name)));
    }
    ew_arena_free(&scratch);
    return header;
}

static void find_declared(struct ew_cxx_source *source)
{
    struct ew_arena *arena = &source->sources->arena;
    source->has_declared = true;
    source->declared = ew_declared_find(arena, source->text, source->code);
    EW_EACH (name, source->declared.includes) {
        struct ew_cxx_source *header = find_header(source, *name);
        if (header)
            EW_PUSH(arena, source->headers, header);
    }
}

static void find_visible(struct ew_cxx_source *source)
{
    enum { MOST_VISIBLE = 512 }; /* links can give one header any number of paths */
    struct ew_arena *arena = &source->sources->arena;
    struct ew_map seen = {0};
    ew_map_mark(arena, &seen, ew_key_of(source));
    EW_PUSH(arena, source->visible, source);
    for (size_t next = 0; next < source->visible.count; next++) {
        struct ew_cxx_source *each = source->visible.at[next];
        if (!each->has_declared)
            find_declared(each);
        EW_EACH (header, each->headers)
            if (source->visible.count < MOST_VISIBLE &&
                ew_map_mark(arena, &seen, ew_key_of(*header)))
                EW_PUSH(arena, source->visible, *header);
    }
}

static uint32_t facts_of(struct ew_cxx_source *source, struct ew_token name)
{
    if (source->visible.count == 0)
        find_visible(source);
    uint64_t key = ew_token_key(name);
    uint32_t all = 0;
    EW_EACH (each, source->visible) {
        uint32_t facts = ew_map_get(&(*each)->declared.facts, key);
        all |= facts == EW_NONE ? 0 : facts;
    }
    return all;
}

/* Whether a name stands where no macro for a decision could, or is one of the library's. */
static bool is_plain_by_place(struct ew_token before, struct ew_token name, struct ew_reader rest)
{
    if (ew_names_a_type(name, rest))
        return true;
    struct ew_token after = ew_token_next(&rest);
    if (after.kind == '(' && ew_token_is_in_capitals(name))
        return false;
    while (before.kind == '<' && after.kind == '*')
        after = ew_token_next(&rest);
    return before.kind == '.' || before.kind == EW_TOKEN_ARROW || before.kind == EW_TOKEN_SCOPE ||
           after.kind == EW_TOKEN_SCOPE || (before.kind == '<' && after.kind == '>') ||
           (before.kind == '"' && before.at + 1 == name.at) || ew_token_is_in(before, "new ") ||
           (ew_token_is_in(before, "static thread_local const ") && after.kind != '(') ||
           (before.kind == '~' && name.at[0] <= 'Z') || ew_token_is_in(name, "NULL ") ||
           (name.size > 2 && memcmp(name.at + name.size - 2, "_t", 2) == 0);
}

struct ew_passage_names ew_cxx_names(struct ew_cxx_source *source, const struct ew_passage *passage)
{
    struct ew_passage_names names = {.may_decide = passage->is_cut};
    int depth = 0;
    struct ew_reader text = ew_read(passage->text);
    for (struct ew_token before = {0}, token;
         !names.may_decide && (token = ew_token_next(&text)).kind; before = token) {
        names.may_decide = token.kind == EW_TOKEN_DIRECTIVE;
        depth +=
            (token.kind == '(' || token.kind == '{') - (token.kind == ')' || token.kind == '}');
        if (token.kind != EW_TOKEN_WORD || ew_token_is_keyword(token))
            continue;
        uint32_t facts = facts_of(source, token);
        struct ew_reader rest = text;
        bool is_initialized = depth == 0 && (before.kind == ':' || before.kind == ',');
        bool is_called = ew_token_next(&rest).kind == '(' && !is_initialized;
        uint32_t needed = is_called ? EW_NAME_CALLABLE : EW_NAME_PLAIN;
        names.may_decide = facts & EW_NAME_MAY_DECIDE ||
                           !(facts & needed || is_plain_by_place(before, token, text));
        names.has_pointer |= facts & EW_NAME_POINTER || ew_token_is_in(token, "get ");
    }
    return names;
}
