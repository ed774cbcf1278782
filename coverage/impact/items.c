#include "coverage/impact/items.h"

#include "base/hash.h"

/* Beyond this, the items between the first and the last change are all taken as changed. */
enum { MOST_COMPARISONS = 1 << 25 };

/* What stands outside all brackets, before a declaration's body or its end. */
struct heading {
    uint32_t end, name, names, called;
    bool has_class, has_type_word, has_value, has_parameters, has_initializers, has_operator,
        has_macro_call, has_comma;
};

static int kind_at(const struct ew_lexeme *all, uint32_t index)
{
    return all[index].token.kind;
}

static bool is_name(struct ew_token token)
{
    return token.kind == EW_TOKEN_WORD && !ew_token_is_keyword(token) &&
           !ew_token_is_in(token, "__attribute__ __declspec alignas _Alignas requires asm __asm__ "
                                  "typeof __typeof__ _Atomic static_assert _Static_assert ");
}

/* From `template` past its parameters. */
static uint32_t skip_template(const struct ew_lexeme *all, uint32_t at)
{
    int depth = 0;
    for (at++; kind_at(all, at) != EW_TOKEN_END && (depth > 0 || kind_at(all, at) == '<') &&
               kind_at(all, at) != ';';
         at = ew_lexeme_after(all, at))
        depth += (kind_at(all, at) == '<') - (kind_at(all, at) == '>');
    return at;
}

/* A name in capitals before parentheses is taken for a macro. One that leads, as in
 * `API(int) f(void)`, only wraps the type. */
static void read_word(struct heading *h, const struct ew_lexeme *all, uint32_t first, uint32_t at)
{
    struct ew_token word = all[at].token;
    int next = kind_at(all, at + 1);
    h->has_class |= ew_token_is_in(word, "class struct union enum ");
    h->has_type_word |= ew_token_is_in(word, "typedef using namespace concept friend ");
    h->has_operator |= ew_token_is_in(word, "operator ");
    if (!is_name(word) || h->has_value || h->has_initializers)
        return;
    struct ew_token after = all[next == '(' ? ew_lexeme_after(all, at + 1) : at].token;
    if (next == '(' && at == first && is_name(after) && !ew_token_is_in_capitals(after))
        return;
    if (next == '(' && ew_token_is_in_capitals(word)) {
        h->has_macro_call |= h->called == EW_NONE;
    } else if (next == '(' && kind_at(all, at + 2) != '*') {
        h->called = h->name = at;
        h->names++;
    } else if (h->called == EW_NONE && (next == '=' || next == '[' || next == ';' || next == '{')) {
        h->name = at;
        h->names++;
    }
}

/* Whether a brace starts a value, as in `= {`, `int x{` or `: member{`. */
static bool opens_value(const struct heading *h, const struct ew_lexeme *all, uint32_t at)
{
    bool follows_name =
        at > 0 && (kind_at(all, at - 1) == EW_TOKEN_WORD || kind_at(all, at - 1) == '>');
    return h->has_value || (follows_name && h->has_initializers) ||
           (follows_name && h->name != EW_NONE && !h->has_parameters && !h->has_class &&
            !h->has_type_word && !ew_token_is_in_capitals(all[at - 1].token));
}

static struct heading read_heading(const struct ew_lexeme *all, uint32_t first)
{
    struct heading h = {.name = EW_NONE, .called = EW_NONE};
    uint32_t at = first;
    for (int kind; (kind = kind_at(all, at)) != EW_TOKEN_END && kind != ';' && kind != '}' &&
                   (kind != '{' || opens_value(&h, all, at));) {
        if (ew_token_is_in(all[at].token, "template ")) {
            at = skip_template(all, at);
            continue;
        }
        if (kind == EW_TOKEN_WORD)
            read_word(&h, all, first, at);
        h.has_value |= kind == '=' && (!h.has_operator || h.has_parameters);
        h.has_initializers |= kind == ':' && h.has_parameters && !h.has_class;
        h.has_parameters |= kind == '(';
        h.has_comma |= kind == ',';
        at = ew_lexeme_after(all, at);
    }
    h.end = at;
    return h;
}

/* A macro on a line of its own needs no semicolon. Returns its end, or 0. */
static uint32_t end_of_lone_macro(const struct ew_lexeme *all, uint32_t at)
{
    if (kind_at(all, at) != EW_TOKEN_WORD || !ew_token_is_in_capitals(all[at].token))
        return 0;
    uint32_t end = kind_at(all, at + 1) == '(' ? ew_lexeme_after(all, at + 1) : at + 1;
    return all[end].starts_line && kind_at(all, end) != '{' && kind_at(all, end) != ';' ? end : 0;
}

static struct ew_item plain_item(enum ew_item_kind kind, uint32_t first, uint32_t end)
{
    return (struct ew_item){.kind = kind, .extent = {first, end}, .body = end, .name = EW_NONE};
}

static struct ew_item read_directive(const struct ew_lexeme *all, uint32_t first)
{
    struct ew_item item = plain_item(EW_ITEM_DIRECTIVE, first, ew_lexeme_after(all, first));
    if (ew_is_directive(all + first, "define undef ") && first + 2 < item.extent.end) {
        item.kind = EW_ITEM_MACRO;
        item.name = first + 2;
    }
    return item;
}

/* `opens_class` is set if the item ends in the opening brace of a class. */
static struct ew_item read_item(const struct ew_lexeme *all, uint32_t first, bool *opens_class)
{
    if (kind_at(all, first) == EW_TOKEN_DIRECTIVE)
        return read_directive(all, first);
    if (kind_at(all, first) == '}' || end_of_lone_macro(all, first))
        return plain_item(EW_ITEM_OTHER, first, EW_MAX(first + 1, end_of_lone_macro(all, first)));
    struct heading h = read_heading(all, first);
    int last = kind_at(all, h.end);
    bool is_named = h.names == 1 && !h.has_operator && !h.has_macro_call;
    if (last == '{' && h.has_parameters && !h.has_value && all[h.end].partner != EW_NONE &&
        (!h.has_class || h.called != EW_NONE || h.has_operator) && h.end > first)
        return (struct ew_item){.kind = EW_ITEM_FUNCTION,
                                .extent = {first, all[h.end].partner + 1},
                                .body = h.end,
                                .name = is_named && h.called != EW_NONE ? h.name : EW_NONE};
    *opens_class = last == '{' && !ew_token_is_in(all[first].token, "namespace inline extern ");
    struct ew_item item = plain_item(h.has_class || h.has_type_word ? EW_ITEM_TYPE : EW_ITEM_OTHER,
                                     first, h.end + (last == ';' || last == '{'));
    /* `struct name;` is a type, and `name;` ends one. */
    bool has_type = h.name != first && h.name != EW_NONE &&
                    !ew_token_is_in(all[h.name - 1].token, "class struct union enum ");
    if (last == ';' && is_named && has_type && !h.has_type_word && !h.has_comma) {
        item.kind = EW_ITEM_DECLARATION;
        item.name = h.name;
    }
    return item;
}

static uint64_t key_of(const struct ew_lexeme *all, const struct ew_item *item)
{
    uint64_t key = item->is_member;
    for (uint32_t i = item->extent.first; i < item->body; i++) {
        const uint64_t parts[] = {all[i].key, all[i].follows_space && i > item->extent.first,
                                  all[i].is_in_directive};
        key = ew_hash(parts, sizeof parts, key);
    }
    return key;
}

ew_items ew_items_of(struct ew_arena *arena, ew_lexemes lexemes)
{
    const struct ew_lexeme *all = lexemes.at;
    ew_items items = {0};
    uint32_t class_end = 0; /* of the outermost one, with what follows it up to the semicolon */
    for (uint32_t at = 0; at < lexemes.count; at = items.at[items.count - 1].extent.end) {
        bool opens_class = false;
        struct ew_item item = read_item(all, at, &opens_class);
        item.is_member = at < class_end;
        if (item.is_member && (item.kind == EW_ITEM_DECLARATION || item.kind == EW_ITEM_OTHER))
            item = (struct ew_item){EW_ITEM_TYPE, item.extent, item.body, EW_NONE, true, 0};
        if (opens_class && !item.is_member) {
            uint32_t close = all[item.extent.end - 1].partner;
            class_end = close == EW_NONE ? UINT32_MAX : close + 2;
        }
        item.key = key_of(all, &item);
        EW_PUSH(arena, items, item);
    }
    return items;
}

const struct ew_item *ew_item_around(ew_items items, uint32_t lexeme)
{
    size_t at;
    EW_FIRST_WHERE(at, items.count, items.at[at].extent.end > lexeme);
    return &items.at[at];
}

/* The longest common subsequence of `rows` items of `a` and `columns` of `b`, from `start` on. */
static void match_middle(const struct ew_item *a, const struct ew_item *b, size_t start,
                         size_t rows, size_t columns, uint32_t *match)
{
    struct ew_arena scratch = {0};
    size_t width = columns + 1;
    uint16_t *length = EW_NEW(&scratch, uint16_t, (rows + 1) * width);
    for (size_t i = rows; i-- > 0;)
        for (size_t j = columns; j-- > 0;)
            length[i * width + j] =
                a[start + i].key == b[start + j].key
                    ? (uint16_t)(length[(i + 1) * width + j + 1] + 1)
                    : EW_MAX(length[(i + 1) * width + j], length[i * width + j + 1]);
    for (size_t i = 0, j = 0; i < rows && j < columns;) {
        if (a[start + i].key == b[start + j].key)
            match[start + i++] = (uint32_t)(start + j++);
        else
            ++*(length[(i + 1) * width + j] >= length[i * width + j + 1] ? &i : &j);
    }
    ew_arena_free(&scratch);
}

uint32_t *ew_items_match(struct ew_arena *arena, ew_items a, ew_items b)
{
    uint32_t *match = ew_new_ids(arena, a.count);
    size_t start = 0, a_end = a.count, b_end = b.count;
    for (; start < a_end && start < b_end && a.at[start].key == b.at[start].key; start++)
        match[start] = (uint32_t)start;
    while (a_end > start && b_end > start && a.at[a_end - 1].key == b.at[b_end - 1].key)
        match[--a_end] = (uint32_t)--b_end;
    if ((a_end - start) * (b_end - start) <= MOST_COMPARISONS)
        match_middle(a.at, b.at, start, a_end - start, b_end - start, match);
    return match;
}
