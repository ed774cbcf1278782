#include "coverage/impact/lexemes.h"

#include "base/text/comments.h"

#include <ctype.h>

struct lexer {
    const uint8_t *source, *code; /* the second has its comments and literals blanked */
    size_t at, size;
    struct ew_lexeme next;
};

static size_t line_break_at(const struct lexer *l, size_t at)
{
    return l->code[at] == '\r' && l->code[at + 1] == '\n'
               ? 2
               : l->code[at] == '\r' || l->code[at] == '\n';
}

static void move_to(struct lexer *l, size_t end)
{
    for (; l->at < end; l->at++)
        l->next.line += line_break_at(l, l->at) == 1;
}

/* A line break does not end a directive if it is in a comment or follows a backslash. */
static void skip_space(struct lexer *l)
{
    size_t start = l->at;
    for (bool is_in_remark = false; l->at < l->size;) {
        const uint8_t *here = l->source + l->at, *close = NULL;
        size_t blanks =
            l->code[l->at] == '\\' ? strspn((const char *)l->code + l->at + 1, " \t") : 0;
        if (l->code[l->at] == '\\' && line_break_at(l, l->at + 1 + blanks)) {
            move_to(l, l->at + 1 + blanks + line_break_at(l, l->at + 1 + blanks));
            continue;
        }
        if (l->code[l->at] > ' ')
            break;
        if (*here == '/' && !is_in_remark && l->size - l->at >= 4 && here[1] == '*')
            close = memmem(here + 2, l->size - l->at - 2, "*/", 2);
        is_in_remark |= *here == '/' && !close;
        if (line_break_at(l, l->at)) {
            l->next.starts_line = true;
            l->next.is_in_directive = is_in_remark = false;
        }
        move_to(l, close ? (size_t)(close + 2 - l->source) : l->at + 1);
    }
    l->next.follows_space = l->at > start || start == 0;
}

/* A quote that is never closed takes the rest of its line. */
static size_t end_of_literal(const struct lexer *l)
{
    const char *inside = (const char *)l->code + l->at + 1;
    size_t blanks = strspn(inside, " \r\n");
    return l->at + 1 + (inside[blanks] == inside[-1] ? blanks + 1 : strspn(inside, " "));
}

static struct ew_token read_token(const struct lexer *l)
{
    const uint8_t *code = l->code;
    size_t end = l->at + 1;
    int kind = code[l->at];
    if (ew_is_word_byte(code[l->at])) {
        kind = isdigit(code[l->at]) ? EW_TOKEN_LITERAL : EW_TOKEN_WORD;
        while (ew_is_word_byte(code[end]) ||
               (kind == EW_TOKEN_LITERAL && (code[end] == '\'' || code[end] == '.')))
            end++;
    } else if (kind == '"' || kind == '\'') {
        end = end_of_literal(l);
        kind = EW_TOKEN_LITERAL;
    } else if (kind == ':' && code[end] == ':') {
        end++;
        kind = EW_TOKEN_SCOPE;
    } else if (kind == '#' && l->next.starts_line) {
        kind = EW_TOKEN_DIRECTIVE;
    }
    return (struct ew_token){l->source + l->at, (uint32_t)(end - l->at), kind};
}

static void pair_brackets(struct ew_arena *arena, ew_lexemes lexemes)
{
    struct ew_lexeme *all = lexemes.at;
    ew_ids at_ifs = {0};
    uint32_t open[2] = {EW_NONE, EW_NONE}; /* outside a directive, and within */
    for (uint32_t i = 0; i < lexemes.count; i++) {
        int kind = all[i].token.kind;
        uint32_t *top = &open[all[i].is_in_directive];
        if (ew_is_directive(all + i, "if ifdef ifndef "))
            EW_PUSH(arena, at_ifs, open[0]);
        else if (at_ifs.count > 0 && ew_is_directive(all + i, "endif "))
            at_ifs.count--;
        else if (at_ifs.count > 0 && ew_is_directive(all + i, EW_CONDITIONALS))
            open[0] = at_ifs.at[at_ifs.count - 1];
        if (kind == EW_TOKEN_DIRECTIVE)
            *top = EW_NONE;
        int opener = kind == ')' ? '(' : kind == ']' ? '[' : kind == '}' ? '{' : 0;
        if (opener && *top != EW_NONE && all[*top].token.kind == opener) {
            all[i].partner = *top;
            all[*top].partner = i;
            *top = all[*top].outer;
        }
        all[i].outer = kind == EW_TOKEN_DIRECTIVE ? open[0] : *top;
        if (kind == '(' || kind == '[' || kind == '{')
            *top = i;
    }
}

/* Growing the list would leave copies behind, and fresh memory is most of the cost. */
static size_t most_lexemes(const uint8_t *code, size_t size)
{
    size_t count = 2;
    bool was_word = false;
    for (size_t i = 0; i < size; i++) {
        bool is_word = ew_is_word_byte(code[i]);
        count += code[i] > ' ' && !(is_word && was_word);
        was_word = is_word;
    }
    return count;
}

ew_lexemes ew_lexemes_of(struct ew_arena *arena, struct ew_bytes source)
{
    struct ew_arena scratch = {0};
    if (source.size >= 3 && memcmp(source.data, "\xef\xbb\xbf", 3) == 0)
        source = (struct ew_bytes){source.data + 3, source.size - 3};
    struct lexer l = {source.data,
                      ew_blank_comments(&scratch, source).data,
                      0,
                      source.size,
                      {.line = 1, .partner = EW_NONE, .outer = EW_NONE, .starts_line = true}};
    ew_lexemes lexemes = {0};
    EW_RESERVE(arena, lexemes, most_lexemes(l.code, l.size));
    EW_PUSH(arena, lexemes,
            (struct ew_lexeme){
                {source.data, 0, ';'}, .line = 1, .partner = EW_NONE, .starts_line = true});
    for (skip_space(&l); l.at < l.size; skip_space(&l)) {
        l.next.token = read_token(&l);
        l.next.key = ew_token_key(l.next.token);
        l.next.is_in_directive |= l.next.token.kind == EW_TOKEN_DIRECTIVE;
        EW_PUSH(arena, lexemes, l.next);
        move_to(&l, l.at + l.next.token.size);
        l.next.starts_line = false;
    }
    EW_PUSH(arena, lexemes,
            (struct ew_lexeme){.line = l.next.line, .partner = EW_NONE, .outer = EW_NONE});
    lexemes.count--;
    pair_brackets(&scratch, lexemes);
    ew_arena_free(&scratch);
    return lexemes;
}

struct ew_extent ew_directive_around(const struct ew_lexeme *all, uint32_t index)
{
    struct ew_extent extent = {index, index + 1};
    while (all[extent.first].token.kind != EW_TOKEN_DIRECTIVE)
        extent.first--;
    while (all[extent.end].is_in_directive && all[extent.end].token.kind != EW_TOKEN_DIRECTIVE)
        extent.end++;
    return extent;
}

uint32_t ew_lexeme_after(const struct ew_lexeme *all, uint32_t index)
{
    if (all[index].token.kind == EW_TOKEN_DIRECTIVE)
        return ew_directive_around(all, index).end;
    return (all[index].partner != EW_NONE ? EW_MAX(all[index].partner, index) : index) + 1;
}

bool ew_has_directive(const struct ew_lexeme *all, struct ew_extent extent)
{
    for (uint32_t i = extent.first; i < extent.end; i++)
        if (all[i].is_in_directive)
            return true;
    return false;
}
