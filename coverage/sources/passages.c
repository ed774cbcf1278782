#include "coverage/sources/passages.h"

#include "base/text/comments.h"
#include "coverage/sources/tokens.h"

struct cutter {
    struct ew_arena *arena;
    ew_passages passages;
    const uint8_t *counted; /* lines are counted up to here */
    uint32_t line;
    const uint8_t *start; /* of the open statement, or NULL */
    bool is_cut, in_heading;
    uint32_t depth;            /* of parentheses, within the innermost block */
    EW_VECTOR(uint32_t) outer; /* the same for the blocks around it */
};

static uint32_t line_of(struct cutter *c, const uint8_t *at)
{
    for (const uint8_t *end; (end = memchr(c->counted, '\n', (size_t)(at - c->counted))); c->line++)
        c->counted = end + 1;
    c->counted = at;
    return c->line;
}

static void end_statement(struct cutter *c, struct ew_token last)
{
    uint32_t first_line = line_of(c, c->start);
    if (c->passages.count == 0 || c->passages.at[c->passages.count - 1].last_line < first_line)
        EW_PUSH(c->arena, c->passages,
                (struct ew_passage){.first_line = first_line, .text.data = c->start});
    struct ew_passage *passage = &c->passages.at[c->passages.count - 1];
    passage->last_line = line_of(c, last.at);
    passage->text.size = (size_t)(last.at - passage->text.data) + last.size;
    passage->statements++;
    passage->is_cut |= c->is_cut;
    c->start = NULL;
    c->is_cut = c->in_heading = false;
}

/* The word that ends at `at` but for spaces, or else the byte there; `;` at a statement's start. */
static struct ew_token token_before(const struct cutter *c, const uint8_t *at)
{
    while (at > c->start && at[-1] <= ' ')
        at--;
    const uint8_t *end = at;
    while (at > c->start && ew_is_word_byte(at[-1]))
        at--;
    return (struct ew_token){at, (uint32_t)(end - at),
                             at < end        ? EW_TOKEN_WORD
                             : at > c->start ? at[-1]
                                             : ';'};
}

/* If an initializer list has just opened, reads past it. It has no semicolon inside. */
static bool skip_initializer(struct ew_reader *text, struct ew_token before)
{
    if (before.kind == ')' || before.kind == ';' ||
        ew_token_is_in(before, "try const noexcept override "))
        return false;
    uint32_t depth = 1;
    for (const uint8_t *at = text->at; at < text->end && *at != ';'; at++) {
        depth += (uint32_t)((*at == '{') - (*at == '}'));
        if (depth == 0) {
            text->at = at + 1;
            return true;
        }
    }
    return false;
}

/* Takes in a token, and returns whether it ends a statement. */
static bool take(struct cutter *c, struct ew_reader *text, struct ew_token token)
{
    switch (token.kind) {
    case '(':
        c->in_heading |= c->depth++ == 0 &&
                         ew_token_is_in(token_before(c, token.at), "if while for switch catch ");
        return false;
    case ')':
        c->depth -= c->depth > 0;
        return c->depth == 0 && c->in_heading;
    case '{':
        if (skip_initializer(text, token_before(c, token.at)))
            return false;
        c->is_cut |= c->depth > 0;
        EW_PUSH(c->arena, c->outer, c->depth);
        c->depth = 0;
        return true;
    case '}':
        c->depth = c->outer.count > 0 ? c->outer.at[--c->outer.count] : 0;
        c->is_cut |= c->depth > 0;
        return c->depth == 0;
    case ':':
        return c->depth == 0 && (strncmp((const char *)c->start, "case ", strlen("case ")) == 0 ||
                                 ew_token_is_in(token_before(c, token.at), "default "));
    case EW_TOKEN_WORD:
        return token.at == c->start && ew_token_is_in(token, "else do ");
    default:
        return token.kind == ';' && c->depth == 0;
    }
}

ew_passages ew_passages_find(struct ew_arena *arena, struct ew_bytes code)
{
    struct cutter c = {.arena = arena, .counted = code.data, .line = 1};
    struct ew_reader text = ew_read(code);
    for (struct ew_token token; (token = ew_token_next(&text)).kind;) {
        if (token.kind == EW_TOKEN_DIRECTIVE)
            continue;
        c.start = c.start ? c.start : token.at;
        if (take(&c, &text, token))
            end_statement(&c, token);
        else /* only these can end a statement that has begun */
            text.at += strcspn((const char *)text.at, "(){};:#");
    }
    return c.passages;
}

/* What is known of the text within one pair of parentheses. */
struct level {
    bool is_heading;
    bool is_used;   /* its value is */
    bool has_chain; /* of && and ||, since the last comma, ? or : */
};

/* `if (a && b)` and `x = a && b` both need two decisions, though the second has one operator and no
 * keyword. */
static void count_conditional(struct ew_passage_syntax *syntax, struct level *level,
                              bool is_logical)
{
    syntax->conditionals++;
    syntax->decisions += 1 + (is_logical && !level->has_chain && !level->is_heading);
    syntax->discards_condition |= !level->is_used;
    level->has_chain = is_logical;
}

static void read_word(struct ew_passage_syntax *syntax, struct level *level, struct ew_token word,
                      struct ew_reader rest)
{
    syntax->catches_type |= memmem(word.at, word.size, "CATCH", strlen("CATCH")) != NULL;
    if (ew_token_is_in(word, "if while for switch goto ")) {
        syntax->controls++;
        syntax->decisions++;
    } else if (ew_token_is_in(word, "and or ")) {
        count_conditional(syntax, level, true);
    } else if (ew_token_is_in(word, "new delete ")) {
        syntax->needs_tests = true;
        syntax->allocates |= !ew_token_is_in(ew_token_next(&rest), "this ");
    } else if (ew_token_is_in(word, "static thread_local static_cast dynamic_cast this co_await "
                                    "co_yield co_return ")) {
        syntax->needs_tests = true;
        syntax->dynamic_casts += ew_token_is_in(word, "dynamic_cast ");
    } else if (ew_token_is_in(word, "return else catch ")) {
        level->is_used |= word.at[0] == 'r';
        syntax->controls += word.at[0] == 'e' && !syntax->closes_block;
        syntax->catches_type |= word.at[0] == 'c';
    }
}

static void read_start(struct ew_passage_syntax *syntax, const struct ew_passage *passage)
{
    struct ew_reader text = ew_read(passage->text);
    struct ew_token token = ew_token_next(&text);
    syntax->closes_block = token.kind == '}';
    while (token.kind == '}' || ew_token_is_in(token, "else const "))
        token = ew_token_next(&text);
    syntax->starts_control = ew_token_is_in(token, "if while for switch ");
    if (passage->statements > 1 || passage->text.data[passage->text.size - 1] != ';')
        return;
    syntax->starts_delete = ew_token_is_in(token, "delete ");
    syntax->starts_static = ew_token_is_in(token, "static thread_local ");
    ew_token_next(&text);
    syntax->starts_static &= ew_token_next(&text).kind != '('; /* static MACRO(x); */
}

struct ew_passage_syntax ew_passage_read(const struct ew_passage *passage)
{
    enum { MOST_LEVELS = 32 };
    struct level levels[MOST_LEVELS] = {0}, *level = levels;
    struct ew_passage_syntax syntax = {0};
    read_start(&syntax, passage);
    struct ew_reader text = ew_read(passage->text);
    for (struct ew_token before = {0}, token; (token = ew_token_next(&text)).kind; before = token) {
        if (token.kind == EW_TOKEN_WORD) {
            read_word(&syntax, level, token, text);
        } else if (token.kind == '?' || token.kind == EW_TOKEN_LOGICAL) {
            count_conditional(&syntax, level, token.kind != '?');
        } else if (token.kind == '(' && level + 1 < levels + MOST_LEVELS) {
            bool is_used = level->is_used || before.kind == EW_TOKEN_WORD;
            *++level = (struct level){ew_token_is_in(before, "if while "), is_used, false};
        } else if (token.kind == ')' && level > levels) {
            level--;
        } else if (token.kind == ';') {
            *level = (struct level){0};
        } else if (token.kind == ',' || token.kind == ':') {
            level->has_chain = false;
        } else if (token.kind == '=') {
            level->is_used |= token.at[1] != '=' &&
                              (before.kind >= EW_TOKEN_WORD || !strchr("=!<>", before.kind));
        }
    }
    syntax.catches_type = syntax.catches_type &&
                          !memmem(passage->text.data, passage->text.size, "...", strlen("..."));
    return syntax;
}

bool ew_passage_has_words(const struct ew_passage *passage)
{
    struct ew_reader text = ew_read(passage->text);
    for (struct ew_token token; (token = ew_token_next(&text)).kind;)
        if (token.kind == EW_TOKEN_WORD)
            return true;
    return false;
}
