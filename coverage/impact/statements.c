#include "coverage/impact/statements.h"

static const char CASE_WORDS[] = "case default ", CONTINUATIONS[] = "else catch while ";
static const char STRUCTURE_WORDS[] = "if else for while do switch try ; { } ";
static const char LASTING_WORDS[] = "static thread_local _Thread_local __thread constexpr extern "
                                    "asm __asm__ _Pragma __label__ co_await co_yield co_return ";

static int kind_at(const struct ew_lexeme *all, uint32_t index)
{
    return all[index].token.kind;
}

/* Whether the brace starts statements, and not a value, a type or a lambda. One that follows a
 * macro's arguments is taken to, as in `FOR_EACH(x) {`. */
static bool opens_block(const struct ew_lexeme *all, uint32_t brace)
{
    uint32_t before = brace - 1;
    if (kind_at(all, before) == ')' && all[before].partner != EW_NONE) {
        uint32_t word = all[before].partner - 1;
        if (kind_at(all, word) != EW_TOKEN_WORD)
            return false;
        if (ew_token_is_in(all[word].token, "if for while switch catch constexpr "))
            return true;
        if (ew_token_is_keyword(all[word].token))
            return false;
        before = word - 1;
    }
    int kind = kind_at(all, before);
    return kind == ';' || kind == '{' || kind == '}' || kind == ':' ||
           ew_token_is_in(all[before].token, "else do try ");
}

static bool is_label(const struct ew_lexeme *all, uint32_t first)
{
    return ew_token_is_in(all[first].token, CASE_WORDS) ||
           (kind_at(all, first) == EW_TOKEN_WORD && kind_at(all, first + 1) == ':');
}

/* A label is a statement of its own. Too long a statement is safe, and too short a one is not. */
static uint32_t end_of_statement(const struct ew_lexeme *all, uint32_t first, uint32_t close)
{
    bool ends_in_colon = is_label(all, first), awaits_while = false;
    for (uint32_t at = first; at < close;) {
        int kind = kind_at(all, at);
        bool may_end = kind == ';' || (kind == '{' && opens_block(all, at));
        awaits_while |= ew_token_is_in(all[at].token, "do ");
        at = ew_lexeme_after(all, at);
        uint32_t next = at;
        while (kind_at(all, next) == EW_TOKEN_DIRECTIVE)
            next = ew_lexeme_after(all, next);
        if (ends_in_colon
                ? kind == ':'
                : may_end && !ew_token_is_in(all[next].token,
                                             awaits_while ? CONTINUATIONS : "else catch "))
            return EW_MIN(at, close);
    }
    return close;
}

/* The whole statements of a block that hold the change. An insertion has those on both sides. */
static struct ew_extent statements_around(const struct ew_lexeme *all, uint32_t block,
                                          struct ew_extent changed, bool with_previous)
{
    uint32_t close = all[block].partner;
    struct ew_extent found = {block + 1, block + 1};
    for (uint32_t first = block + 1;
         first < close && (first < changed.end || first <= changed.first); first = found.end) {
        found.end = end_of_statement(all, first, close);
        /* A line counts for its first token, so a statement that shares its line goes with that. */
        if (all[first].starts_line &&
            (first < changed.first || (first == changed.first && !with_previous)))
            found.first = first;
    }
    return found;
}

static uint32_t bracket_around(const struct ew_lexeme *all, uint32_t index)
{
    if (all[index].is_in_directive)
        index = ew_directive_around(all, index).first;
    return all[index].partner < index ? all[index].partner : all[index].outer;
}

/* Whether the block has its end after the change in both versions, at the same distance. */
static bool encloses(struct ew_body_change ours, struct ew_body_change theirs, uint32_t block)
{
    uint32_t close = ours.text->lexemes.at[block].partner,
             their_close = theirs.text->lexemes.at[block - ours.body + theirs.body].partner;
    return close != EW_NONE && their_close != EW_NONE && close >= ours.changed.end &&
           their_close >= theirs.changed.end &&
           close - ours.changed.end == their_close - theirs.changed.end;
}

/* The innermost block around the change, from `bracket` outwards, that lies in blocks alone. */
static uint32_t block_around(struct ew_body_change ours, struct ew_body_change theirs,
                             uint32_t bracket)
{
    const struct ew_lexeme *all = ours.text->lexemes.at;
    uint32_t block = ours.body;
    for (; bracket != EW_NONE && bracket > ours.body; bracket = all[bracket].outer)
        if (kind_at(all, bracket) != '{' || !opens_block(all, bracket) ||
            !encloses(ours, theirs, bracket))
            block = ours.body;
        else if (block == ours.body)
            block = bracket;
    return block;
}

static bool has_goto_label(const struct ew_lexeme *all, struct ew_extent extent)
{
    for (uint32_t i = extent.first; i < extent.end; i++) {
        int before = kind_at(all, i - 1);
        if (is_label(all, i) && !ew_token_is_in(all[i].token, CASE_WORDS) && before != '?' &&
            (all[i].starts_line || before == ';' || before == '{' || before == '}' ||
             before == ':' || before == ')'))
            return true;
    }
    return false;
}

/* Whether what the statements do can matter to a test that does not run them. */
static bool reaches_whole_body(struct ew_project *project, struct ew_body_change side,
                               struct ew_extent statements)
{
    const struct ew_lexeme *all = side.text->lexemes.at;
    return ew_has_directive(all, side.changed) || has_goto_label(all, statements) ||
           ew_any_may_expand_to(project, side.text, statements, LASTING_WORDS);
}

static bool is_switch_body(const struct ew_lexeme *all, uint32_t block)
{
    return kind_at(all, block - 1) == ')' && all[block - 1].partner != EW_NONE &&
           ew_token_is_in(all[all[block - 1].partner - 1].token, "switch ");
}

/* Whether the statements have a label of a switch that lies around them. A macro from outside the
 * project may hide one too, where it stands before a statement. */
static bool has_case(struct ew_project *project, const struct ew_text_version *text,
                     struct ew_extent statements)
{
    const struct ew_lexeme *all = text->lexemes.at;
    for (uint32_t i = statements.first; i < statements.end;) {
        if (ew_may_expand_to(project, all + i, CASE_WORDS))
            return true;
        i = kind_at(all, i) == '{' && is_switch_body(all, i) ? ew_lexeme_after(all, i) : i + 1;
    }
    return false;
}

/* It errs on the side of yes: all but a jump, a control statement, an assignment and a plain call.
 */
static bool may_declare(const struct ew_project *project, const struct ew_lexeme *all,
                        uint32_t block, struct ew_extent statements)
{
    for (uint32_t at = statements.first; at < statements.end;
         at = end_of_statement(all, at, all[block].partner)) {
        int next = kind_at(all, at + 1);
        bool is_plain = next == '=' || next == '.' || next == '-' || next == '+' || next == '[' ||
                        (next == '(' && kind_at(all, at + 2) != '*');
        if (kind_at(all, at) == EW_TOKEN_WORD && !ew_token_is_statement_keyword(all[at].token) &&
            (!is_plain || ew_is_macro(project, all + at) || ew_token_is_keyword(all[at].token)))
            return true;
    }
    return false;
}

/* The one plain statement, without braces, that an if, an else or a loop controls, if the change
 * lies within it; or else an empty extent. */
static struct ew_extent controlled_statement(struct ew_project *project, struct ew_body_change side,
                                             uint32_t block, struct ew_extent statements)
{
    const struct ew_lexeme *all = side.text->lexemes.at;
    struct ew_extent found = {0};
    for (uint32_t at = statements.first; at < statements.end && found.end == 0;) {
        bool has_head =
            ew_token_is_in(all[at].token, "if for while ") && kind_at(all, at + 1) == '(';
        bool controls = has_head || ew_token_is_in(all[at].token, "else ");
        if (kind_at(all, at) == ';' && at >= side.changed.end)
            found.end = at + 1;
        else if (kind_at(all, at) == ';' || kind_at(all, at) == '{' || all[at].is_in_directive)
            found.first = 0;
        at = ew_lexeme_after(all, at + has_head);
        if (controls)
            found.first = at;
    }
    bool is_plain =
        found.first > block && found.first <= side.changed.first && found.end > 0 &&
        !ew_any_may_expand_to(project, side.text, (struct ew_extent){found.first, found.end - 1},
                              STRUCTURE_WORDS);
    return is_plain ? found : (struct ew_extent){0};
}

struct ew_extent ew_reach_of_change(struct ew_project *project, struct ew_body_change ours,
                                    struct ew_body_change theirs)
{
    const struct ew_lexeme *all = ours.text->lexemes.at, *their_all = theirs.text->lexemes.at;
    const struct ew_extent whole = {ours.body, all[ours.body].partner + 1};
    uint32_t block = block_around(ours, theirs, bracket_around(all, ours.changed.first));
    uint32_t their_block = block - ours.body + theirs.body, close = all[block].partner;
    bool with_previous = ew_token_is_in(all[ours.changed.first].token, CONTINUATIONS) ||
                         ew_token_is_in(their_all[theirs.changed.first].token, CONTINUATIONS);
    struct ew_extent statements = statements_around(all, block, ours.changed, with_previous),
                     their_statements =
                         statements_around(their_all, their_block, theirs.changed, with_previous);
    if (reaches_whole_body(project, ours, statements) ||
        reaches_whole_body(project, theirs, their_statements))
        return whole;
    if (has_case(project, ours.text, statements) ||
        has_case(project, theirs.text, their_statements)) {
        while (block > ours.body && block != EW_NONE &&
               !(kind_at(all, block) == '{' && is_switch_body(all, block)))
            block = all[block].outer;
        if (block <= ours.body || block == EW_NONE || all[block].partner == EW_NONE)
            return whole;
        ours.changed = (struct ew_extent){all[block - 1].partner - 1, all[block].partner + 1};
        block = block_around(ours, ours, all[block].outer);
        return (struct ew_extent){statements_around(all, block, ours.changed, false).first,
                                  all[block].partner};
    }
    struct ew_extent inner = controlled_statement(project, ours, block, statements),
                     their_inner =
                         controlled_statement(project, theirs, their_block, their_statements);
    if (inner.end > 0 && their_inner.end > 0 &&
        inner.first - block == their_inner.first - their_block &&
        inner.end - ours.changed.end == their_inner.end - theirs.changed.end)
        return inner;
    if (is_switch_body(all, block) && statements.end < close &&
        !may_declare(project, all, block, statements) &&
        !may_declare(project, their_all, their_block, their_statements))
        return statements;
    /* What is added at a block's end follows its last statement, or its brace. */
    return (struct ew_extent){
        statements.first == block + 1 && ours.changed.first == close ? block : statements.first,
        close};
}
