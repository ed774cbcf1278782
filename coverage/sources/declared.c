#include "coverage/sources/declared.h"

struct finder {
    struct ew_arena *arena;
    struct ew_declared declared;
    struct ew_bytes source, code;
};

static void add_fact(struct finder *f, struct ew_token name, uint32_t fact)
{
    uint32_t *facts = ew_map_slot(f->arena, &f->declared.facts, ew_token_key(name));
    *facts = (*facts == EW_NONE ? 0 : *facts) | fact;
}

static bool is_conditional(struct ew_token token)
{
    return token.kind == '?' || token.kind == EW_TOKEN_LOGICAL;
}

static void read_definition(struct finder *f, struct ew_reader *text)
{
    struct ew_token name = ew_token_next(text), token;
    do
        token = ew_token_next(text);
    while (token.kind && token.kind != EW_TOKEN_WORD && !is_conditional(token));
    add_fact(f, name, token.kind ? EW_NAME_MAY_DECIDE : EW_NAME_PLAIN);
}

/* A name without a dot is taken to be of the standard library. */
static void read_include(struct finder *f, struct ew_reader *text)
{
    struct ew_token opening = ew_token_next(text);
    if (opening.kind != '"' && opening.kind != '<')
        return;
    const uint8_t *name = f->source.data + (text->at - f->code.data),
                  *end = memchr(name, opening.kind == '<' ? '>' : '"', ew_left(text));
    if (end && memchr(name, '.', (size_t)(end - name)))
        EW_PUSH(f->arena, f->declared.includes, ew_copy(f->arena, name, (size_t)(end - name)));
}

static void read_directive(struct finder *f, struct ew_token directive)
{
    struct ew_reader text = ew_read((struct ew_bytes){directive.at + 1, directive.size - 1});
    struct ew_token word = ew_token_next(&text);
    if (ew_token_is_in(word, "define "))
        read_definition(f, &text);
    else if (ew_token_is_in(word, "include "))
        read_include(f, &text);
}

static bool touch(struct ew_token left, struct ew_token right)
{
    return left.at + left.size == right.at;
}

/* If `type` and what follows it look like the start of a declaration, returns the name. Spaces tell
 * `T *p`, `T* p` and `V<T> v` from `a * b`, `a*b` and `a > b`. */
static struct ew_token find_declarator(struct ew_token type, struct ew_reader rest,
                                       bool *is_pointer)
{
    struct ew_token first = ew_token_next(&rest), last = first, name = first;
    for (*is_pointer = false; name.kind == '*' || name.kind == '&'; name = ew_token_next(&rest)) {
        *is_pointer |= name.kind == '*';
        last = name;
    }
    bool is_declared = first.at != name.at
                           ? touch(type, first) != touch(last, name)
                           : !touch(type, name) && (type.kind != '>' || type.at[-1] > ' ');
    if (!is_declared || name.kind != EW_TOKEN_WORD || ew_token_is_statement_keyword(type) ||
        (ew_token_is_in_capitals(name) && ew_token_next(&rest).kind == '('))
        return (struct ew_token){0};
    return name;
}

bool ew_names_a_type(struct ew_token name, struct ew_reader rest)
{
    bool is_pointer;
    if (name.at[0] < 'A' || name.at[0] > 'Z' || ew_token_is_in_capitals(name))
        return false;
    struct ew_token declarator = find_declarator(name, rest, &is_pointer);
    return declarator.kind && !ew_token_is_statement_keyword(declarator);
}

static void read_declaration(struct finder *f, struct ew_token type, struct ew_reader rest)
{
    if (rest.at[0] > ' ' && rest.at[0] != '*' && rest.at[0] != '&')
        return;
    bool is_pointer;
    struct ew_token name = find_declarator(type, rest, &is_pointer);
    if (!name.kind || (!is_pointer && ew_token_is_in_capitals(type)))
        return;
    rest.at = name.at + name.size;
    bool is_callable =
        ew_token_next(&rest).kind == '(' || ew_token_is_in(type, "class struct using typename ");
    add_fact(f, name,
             EW_NAME_PLAIN | (is_callable ? EW_NAME_CALLABLE : 0) |
                 (is_pointer ? EW_NAME_POINTER : 0));
}

struct ew_declared ew_declared_find(struct ew_arena *arena, struct ew_bytes source,
                                    struct ew_bytes code)
{
    struct finder f = {.arena = arena, .source = source, .code = code};
    struct ew_reader text = ew_read(code);
    struct ew_token function = {0}; /* before the outermost open parenthesis */
    uint32_t depth = 0;
    bool in_default = false;
    for (struct ew_token before = {0}, token; (token = ew_token_next(&text)).kind; before = token) {
        if (token.kind == EW_TOKEN_DIRECTIVE)
            read_directive(&f, token);
        else if (token.kind == EW_TOKEN_WORD || (token.kind == '>' && before.kind))
            read_declaration(&f, token, text);
        else if (token.kind == '(' && depth++ == 0)
            function = before;
        else if (token.kind == ';' || token.kind == '{' || (token.kind == ')' && depth <= 1))
            depth = in_default = false;
        else if (token.kind == ')')
            depth--;
        else if (token.kind == '=' && before.kind == EW_TOKEN_WORD && token.at[1] != '=')
            in_default = depth > 0;
        else if (in_default && is_conditional(token) && function.kind == EW_TOKEN_WORD)
            add_fact(&f, function, EW_NAME_MAY_DECIDE);
    }
    return f.declared;
}
