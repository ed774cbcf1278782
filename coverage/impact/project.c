#include "coverage/impact/project.h"

#include "base/os/file.h"
#include "base/os/path.h"
#include "base/text/comments.h"
#include "coverage/sources/locate.h"

#include <ctype.h>
#include <fnmatch.h>

enum ew_text_kind ew_text_kind_of(const char *path)
{
    enum ew_source_kind kind = ew_source_kind_of(path);
    return kind == EW_C_UNIT ? EW_TEXT_UNIT
           : kind == EW_C_HEADER || fnmatch("*.@(ipp|tcc|tpp|txx|icc)", path, FNM_EXTMATCH) == 0
               ? EW_TEXT_HEADER
           : fnmatch("*.@(y|yy|ypp|l|ll|lpp|re|rl|gperf|S|sx|m|mm|cu|cuh|cppm|ixx|@(c|cc|cpp|h|hh|"
                     "hpp).@(in|cmake))",
                     path, FNM_EXTMATCH) == 0
               ? EW_TEXT_INPUT
               : EW_TEXT_NONE;
}

struct ew_text_version *ew_project_add(struct ew_project *project, const char *name,
                                       struct ew_bytes content)
{
    uint64_t hash = ew_content_hash(content);
    uint32_t *index = ew_map_slot(project->arena, &project->by_name, ew_string_key(name));
    struct ew_text_version *first =
        *index < project->texts.count ? project->texts.at[*index] : NULL;
    for (struct ew_text_version *known = first; known;
         known = known->next == first ? NULL : known->next)
        if (known->hash == hash)
            return known;
    struct ew_text_version *text = EW_NEW(project->arena, struct ew_text_version, 1);
    *text = (struct ew_text_version){.name = name,
                                     .kind = EW_MIN(ew_text_kind_of(name), EW_TEXT_INPUT),
                                     .content = content,
                                     .hash = hash,
                                     .next = first ? first->next : text};
    if (first)
        first->next = text;
    *index = (uint32_t)project->texts.count;
    EW_PUSH(project->arena, project->texts, text);
    return text;
}

/* ---- Directives. They are found without a look for comments, which can only find too many. */

static struct ew_token next_word(const uint8_t **at, const uint8_t *end)
{
    while (*at < end && (**at == ' ' || **at == '\t'))
        ++*at;
    const uint8_t *start = *at;
    while (*at < end && ew_is_word_byte(**at))
        ++*at;
    return (struct ew_token){start, (uint32_t)(*at - start),
                             *at > start ? EW_TOKEN_WORD : EW_TOKEN_END};
}

/* It goes on after a backslash, and within a comment. */
static const uint8_t *end_of_line(const uint8_t *at, const uint8_t *end)
{
    for (; at < end && *at != '\n' && *at != '\r'; at++) {
        const uint8_t *close =
            *at == '/' && at[1] == '*' ? memmem(at, (size_t)(end - at), "*/", 2) : NULL;
        if (close)
            at = close + 1;
        else if (*at == '\\' && at + 1 < end)
            at += at[1] == '\r' && at[2] == '\n' ? 2 : 1;
    }
    return at;
}

static void add_macro(struct ew_project *project, struct ew_text_version *text,
                      struct ew_token name, struct ew_bytes line)
{
    uint32_t *first = ew_map_slot(project->arena, &project->macro_by_name, ew_token_key(name));
    if (memmem(line.data, line.size, "##", 2))
        EW_PUSH(project->arena, project->pasting_macros, (uint32_t)project->macros.count);
    EW_PUSH(project->arena, project->macros,
            (struct ew_macro){.text = text, .line = line, .namesake = *first});
    *first = (uint32_t)project->macros.count - 1;
}

/* One whose name comes from a macro may be any file, and is known as "". */
static void add_include(struct ew_project *project, struct ew_text_version *text, const uint8_t *at)
{
    const char *name = (const char *)at + strspn((const char *)at, " \t");
    name = *name == '"' || *name == '<'
               ? ew_path_base(ew_copy(project->arena, name + 1, strcspn(name + 1, "\">\r\n")))
               : "";
    EW_PUSH(project->arena, text->includes, name);
    ew_map_mark(project->arena, &project->included, ew_string_key(name));
}

static void scan_text(struct ew_project *project, struct ew_text_version *text)
{
    const uint8_t *at = text->content.data, *end = at + text->content.size;
    for (const uint8_t *sign; at < end && (sign = memchr(at, '#', (size_t)(end - at)));) {
        const uint8_t *before = sign;
        while (before > text->content.data && (before[-1] == ' ' || before[-1] == '\t'))
            before--;
        at = sign + 1;
        if (before > text->content.data && !strchr("\n\r/\xbf", before[-1]))
            continue;
        struct ew_token word = next_word(&at, end);
        if (ew_token_is_in(word, "define "))
            add_macro(project, text, next_word(&at, end),
                      (struct ew_bytes){sign, (size_t)(end_of_line(sign, end) - sign)});
        else if (ew_token_is_in(word, "include include_next import embed "))
            add_include(project, text, at);
        else
            text->renumbers_lines |=
                ew_token_is_in(word, "line ") ||
                (word.size > 0 && isdigit(*word.at) && at[0] == ' ' && at[1] == '"');
    }
}

void ew_project_scan(struct ew_project *project)
{
    EW_EACH (text, project->texts) {
        scan_text(project, *text);
        project->has_cxx |= (*text)->kind == EW_TEXT_UNIT && !ew_ends_with((*text)->name, ".c") &&
                            !(*text)->is_ignored;
    }
}

static void parse(struct ew_arena *arena, struct ew_text_version *text)
{
    if (text->lexemes.at)
        return;
    text->lexemes = ew_lexemes_of(arena, text->content);
    text->items = ew_items_of(arena, text->lexemes);
}

void ew_text_parse(const struct ew_project *project, struct ew_text_version *text)
{
    parse(project->arena, text);
}

static int parse_one(void *context, struct ew_task task)
{
    struct ew_project *project = context;
    if (ew_text_may_run(project->texts.at[task.index]))
        parse(&project->worker_arenas[task.worker], project->texts.at[task.index]);
    return 0;
}

void ew_project_parse(struct ew_project *project)
{
    ew_parallel("reading sources", project->texts.count, parse_one, project, &(struct ew_error){0});
}

void ew_project_free(struct ew_project *project)
{
    for (int worker = 0; worker < EW_MOST_WORKERS; worker++)
        ew_arena_free(&project->worker_arenas[worker]);
}

const struct ew_lexeme *ew_macro_lexemes(const struct ew_project *project, struct ew_macro *macro)
{
    if (!macro->lexemes.at)
        macro->lexemes = ew_lexemes_of(project->arena, macro->line);
    return macro->lexemes.at + 1;
}

/* ---- Who includes whom */

bool ew_file_is_recorded(const struct ew_text_version *text)
{
    const struct ew_text_version *version = text;
    while (!version->is_recorded && version->next != text)
        version = version->next;
    return version->is_recorded;
}

static uint64_t base_key(const struct ew_text_version *text)
{
    return ew_string_key(ew_path_base(text->name));
}

bool ew_text_is_included(const struct ew_project *project, const struct ew_text_version *text)
{
    return ew_map_has(&project->included, base_key(text));
}

static bool includes_any(const struct ew_text_version *text, const struct ew_map *names)
{
    EW_EACH (name, text->includes)
        if (ew_map_has(names, ew_string_key(*name)))
            return true;
    return false;
}

/* A unit with no function, as one of tables, runs no code of a header's. */
static bool defines_functions(const struct ew_project *project, struct ew_text_version *text)
{
    ew_text_parse(project, text);
    EW_EACH (item, text->items)
        if (item->kind == EW_ITEM_FUNCTION ||
            (item->kind == EW_ITEM_OTHER && item->extent.first > 0))
            return true;
    return false;
}

const struct ew_text_version *ew_unrecorded_includer(const struct ew_project *project,
                                                     const struct ew_text_version *text)
{
    struct ew_map reached = {0};
    ew_map_mark(project->arena, &reached, base_key(text));
    if (text->kind == EW_TEXT_HEADER)
        ew_map_mark(project->arena, &reached, ew_string_key(""));
    for (bool has_grown = text->kind == EW_TEXT_HEADER || ew_text_is_included(project, text);
         has_grown;) {
        has_grown = false;
        EW_EACH (each, project->texts) {
            struct ew_text_version *other = *each;
            if (other->is_ignored || !includes_any(other, &reached))
                continue;
            if (other->kind == EW_TEXT_UNIT && !ew_file_is_recorded(other) &&
                defines_functions(project, other))
                return other;
            has_grown |= ew_map_mark(project->arena, &reached, base_key(other));
        }
    }
    return NULL;
}

/* ---- Words */

static bool is_one_of(const struct ew_lexeme *lexeme, const char *words)
{
    int kind = lexeme->token.kind;
    if (kind == '#')
        return lexeme[1].token.kind == '#' && strstr(words, "##");
    return kind == ';' || kind == '{' || kind == '}' ? strchr(words, kind) != NULL
                                                     : ew_token_is_in(lexeme->token, words);
}

/* A search of all macros that this one leads to. Macros may refer to each other in a circle. */
static bool search_macros(struct ew_project *project, uint64_t name, const char *words)
{
    struct ew_arena scratch = {0};
    struct ew_map seen = {0};
    EW_VECTOR(uint64_t) names = {0};
    bool is_found = false;
    EW_PUSH(&scratch, names, name);
    for (size_t n = 0; n < names.count && !is_found; n++)
        for (uint32_t m = ew_map_get(&project->macro_by_name, names.at[n]); m != EW_NONE;
             m = project->macros.at[m].namesake)
            for (const struct ew_lexeme *at = ew_macro_lexemes(project, &project->macros.at[m]);
                 at->token.kind != EW_TOKEN_END; at++) {
                is_found |= is_one_of(at, words);
                if (ew_is_macro(project, at) && ew_map_mark(&scratch, &seen, at->key))
                    EW_PUSH(&scratch, names, at->key);
            }
    ew_arena_free(&scratch);
    return is_found;
}

bool ew_may_expand_to(struct ew_project *project, const struct ew_lexeme *lexeme, const char *words)
{
    if (lexeme->token.kind != EW_TOKEN_WORD || !ew_is_macro(project, lexeme))
        return is_one_of(lexeme, words);
    uint32_t *known =
        ew_map_slot(project->arena, &project->expansions, lexeme->key + ew_key_of(words));
    if (*known == EW_NONE)
        *known = search_macros(project, lexeme->key, words);
    return *known;
}

bool ew_any_may_expand_to(struct ew_project *project, const struct ew_text_version *text,
                          struct ew_extent extent, const char *words)
{
    for (uint32_t i = extent.first; i < extent.end; i++)
        if (ew_may_expand_to(project, &text->lexemes.at[i], words))
            return true;
    return false;
}

static bool has_word(struct ew_bytes content, struct ew_token word)
{
    const uint8_t *end = content.data + content.size;
    for (const uint8_t *at = content.data;
         (at = memmem(at, (size_t)(end - at), word.at, word.size)); at++)
        if ((at == content.data || !ew_is_word_byte(at[-1]) || at[-1] == 0xbf) &&
            !ew_is_word_byte(at[word.size]))
            return true;
    return false;
}

ew_ids ew_mentions_in(const struct ew_project *project, struct ew_text_version *text,
                      struct ew_token word)
{
    ew_ids found = {0};
    if (!has_word(text->content, word))
        return found;
    ew_text_parse(project, text);
    uint64_t key = ew_token_key(word);
    for (uint32_t i = 0; i < text->lexemes.count; i++)
        if (text->lexemes.at[i].key == key)
            EW_PUSH(project->arena, found, i);
    return found;
}
