#include "coverage/impact/names.h"

#include "base/os/path.h"

#include <ctype.h>
#include <dlfcn.h>

/* Each name costs a search of all texts, and so many reach nearly every test. */
enum { MOST_NAMES = 400 };

static const char UNCALLED_WORDS[] =
    "constructor __constructor__ destructor __destructor__ section __section__ used __used__ alias "
    "__alias__ weak __weak__ ifunc asm __asm__ _Pragma ";
static const char COMPILE_TIME_WORDS[] = "constexpr consteval auto ";
/* Libraries' templates call a function of such a name if there is one. */
static const char HOOK_NAMES[] = "swap begin end size data get hash_value to_json from_json "
                                 "PrintTo format_as tag_invoke serialize "
                                 "make_error_code make_error_condition AbslHashValue AbslStringify "
                                 "iter_move iter_swap to_string ";

static bool is_cxx(const struct ew_project *project, const struct ew_text_version *text)
{
    return text->kind == EW_TEXT_UNIT ? !ew_ends_with(text->name, ".c") : project->has_cxx;
}

static struct ew_extent heading_of(const struct ew_item *item)
{
    return (struct ew_extent){item->extent.first,
                              item->kind == EW_ITEM_FUNCTION ? item->body : item->name};
}

static const char *text_of(struct ew_arena *arena, struct ew_token word)
{
    return ew_copy(arena, word.at, word.size);
}

static void add_name(struct ew_tracer *t, struct ew_changed_name name)
{
    struct ew_verdict *v = t->verdict;
    name.is_local &= name.text->kind == EW_TEXT_UNIT && !ew_text_is_included(v->project, name.text);
    uint64_t key = ew_token_key(name.word) + (name.is_local ? ew_string_key(name.text->name) : 0);
    if (ew_map_mark(v->arena, &t->known, key))
        EW_PUSH(v->arena, t->names, name);
}

static void add_name_of(struct ew_tracer *t, const struct ew_text_version *text,
                        const struct ew_item *item, bool must_be_used)
{
    bool is_local = item->kind == EW_ITEM_MACRO;
    for (uint32_t i = item->extent.first; i < item->name && !item->is_member; i++)
        is_local |= ew_token_is_in(text->lexemes.at[i].token, "static ");
    add_name(
        t, (struct ew_changed_name){text, item->name, text->lexemes.at[item->name].token, is_local,
                                    must_be_used && (!is_local || item->kind == EW_ITEM_MACRO)});
}

/* Whether an #include of the text stands within a function, a type or a value. */
static bool is_fragment(const struct ew_project *project, const struct ew_text_version *text)
{
    const char *base = ew_path_base(text->name);
    EW_EACH (each, project->texts) {
        struct ew_text_version *other = *each;
        bool includes = false;
        EW_EACH (name, other->includes)
            includes |= strcmp(*name, base) == 0;
        if (includes)
            ew_text_parse(project, other);
        for (uint32_t i = 0; includes && i < other->lexemes.count; i++) {
            const struct ew_lexeme *at = other->lexemes.at + i;
            if (!ew_is_directive(at, "include embed ") ||
                !memmem(at[2].token.at, at[2].token.size, base, strlen(base)))
                continue;
            const struct ew_item *item = ew_item_around(other->items, i);
            if (item->kind != EW_ITEM_DIRECTIVE || item->is_member)
                return true;
        }
    }
    return false;
}

/* Whether the counts of a text tell who ran its code. If not, it takes the tests. */
static bool check_text(struct ew_tracer *t, const struct ew_text_version *text, uint32_t lexeme)
{
    struct ew_verdict *v = t->verdict;
    if (text->renumbers_lines)
        ew_take_text(v, text, lexeme, "this needs them, and #line hides which lines they ran");
    else if (text->kind != EW_TEXT_HEADER && !ew_file_is_recorded(text))
        ew_take_text(v, text, lexeme,
                     "the change reaches this code, which has no counts; build it with "
                     "--coverage, or use --ignore if no test runs it");
    else if (ew_map_mark(v->arena, &t->checked_texts, ew_string_key(text->name))) {
        const struct ew_text_version *includer = ew_unrecorded_includer(v->project, text);
        if (includer)
            ew_take_all(v, includer->name,
                        ew_format(v->arena,
                                  "includes %s and has no counts; build it with --coverage, or "
                                  "use --ignore if no test runs it",
                                  text->name));
    }
    return !text->renumbers_lines && !v->takes_all;
}

/* ---- Functions */

static bool has_lasting_directive(const struct ew_text_version *text, const struct ew_item *item)
{
    for (const struct ew_lexeme *at = text->lexemes.at + item->extent.first;
         at != text->lexemes.at + item->extent.end; at++)
        if (at->token.kind == EW_TOKEN_DIRECTIVE && !ew_is_directive(at, EW_CONDITIONALS))
            return true;
    return false;
}

static void trace_callers(struct ew_tracer *t, struct ew_text_version *text,
                          const struct ew_item *item, bool must_be_used)
{
    struct ew_verdict *v = t->verdict;
    const struct ew_lexeme *all = text->lexemes.at;
    if (item->name == EW_NONE || ew_is_macro(v->project, all + item->name) ||
        ew_token_is_in(all[item->name].token, "main ") ||
        ew_token_is_in(all[item->name].token, HOOK_NAMES) ||
        all[item->name - 1].token.kind == '~' ||
        ew_any_may_expand_to(v->project, text, heading_of(item), UNCALLED_WORDS))
        ew_take_text(v, text, item->extent.first,
                     "this can be used without being named, so its users are not known");
    else
        add_name_of(t, text, item, must_be_used);
}

/* A function without counts is followed to its callers. So is one that the compiler may evaluate,
 * or whose body gives its type. Of a version that no test ran, the other one tells all that counts
 * can. */
static void trace_extent(struct ew_tracer *t, struct ew_text_version *text,
                         const struct ew_item *item, struct ew_extent extent)
{
    struct ew_verdict *v = t->verdict;
    if (!check_text(t, text, extent.first))
        return;
    ew_ask_for_lines(v, text, item, extent);
    bool is_counted = text->is_recorded ? ew_is_counted(v, text, item) : ew_file_is_recorded(text);
    struct ew_extent before_name = {item->extent.first, EW_MIN(item->name, item->body)};
    if (!is_counted)
        ew_ask_for_lines(v, text, item, item->extent);
    if (!is_counted || ew_any_may_expand_to(v->project, text, before_name, COMPILE_TIME_WORDS))
        trace_callers(t, text, item, !is_counted && text->kind == EW_TEXT_UNIT);
}

void ew_trace_body(struct ew_tracer *t, struct ew_text_version *text, const struct ew_item *item,
                   struct ew_body_change ours, struct ew_body_change theirs)
{
    if (ew_has_directive(text->lexemes.at, ours.changed) && has_lasting_directive(text, item))
        ew_take_text(t->verdict, text, ours.changed.first,
                     "a directive changed, which line counts cannot follow");
    else
        trace_extent(t, text, item, ew_reach_of_change(t->verdict->project, ours, theirs));
}

/* One that comes or goes may be chosen in place of another, by a call that has not changed. */
static void trace_function(struct ew_tracer *t, struct ew_text_version *text,
                           const struct ew_item *item)
{
    struct ew_verdict *v = t->verdict;
    const struct ew_lexeme *all = text->lexemes.at;
    bool is_special = item->is_member || has_lasting_directive(text, item) ||
                      all[item->extent.end].token.kind == ';';
    for (uint32_t i = item->extent.first; i < item->body; i++)
        is_special |= all[i].token.kind == '<' && all[i + 1].token.kind == '>';
    if (is_special ||
        (item->name != EW_NONE && dlsym(RTLD_DEFAULT, text_of(v->arena, all[item->name].token)))) {
        ew_take_text(
            v, text, item->extent.first,
            "this function came, went or got another heading, and may stand in for another");
        return;
    }
    trace_callers(t, text, item, is_cxx(v->project, text));
    trace_extent(t, text, item, item->extent);
}

/* ---- Declarations and macros */

static bool is_builtin_type(struct ew_token word)
{
    return (ew_token_is_keyword(word) &&
            !ew_token_is_in(word, "auto class struct template decltype ")) ||
           ew_token_is_in(word, "extern std ") ||
           (word.size > 2 && memcmp(word.at + word.size - 2, "_t", 2) == 0 &&
            (memmem(word.at, word.size, "int", 3) || memmem(word.at, word.size, "size", 4)));
}

/* Whether parentheses hold parameters, and not a constructor's arguments. */
static bool are_parameters(const struct ew_lexeme *all, uint32_t open)
{
    bool are = all[open].partner == open + 1;
    for (uint32_t i = open + 1; i < all[open].partner && all[open].partner != EW_NONE; i++) {
        int next = all[i + 1].token.kind;
        are |= all[i].outer == open && all[i].token.kind == EW_TOKEN_WORD &&
               !ew_token_is_statement_keyword(all[i].token) &&
               !ew_token_is_in(all[i].token, "true false nullptr this ") &&
               (next == EW_TOKEN_WORD || is_builtin_type(all[i].token)) && next != EW_TOKEN_SCOPE &&
               next != '(';
    }
    return are;
}

/* Whether a declaration of C++ may run code when the program starts. */
static bool may_construct(const struct ew_text_version *text, const struct ew_item *item)
{
    const struct ew_lexeme *all = text->lexemes.at;
    if (all[item->name + 1].token.kind == '(')
        return !are_parameters(all, item->name + 1);
    bool may = false;
    for (uint32_t i = item->extent.first; i < item->extent.end; i++) {
        if (i < item->name && ew_token_is_in(all[i].token, "constexpr "))
            return false;
        may |= i < item->name
                   ? all[i].token.kind == EW_TOKEN_WORD && !is_builtin_type(all[i].token)
                   : (all[i].token.kind == '(' && !ew_token_is_in(all[i - 1].token, "sizeof ") &&
                      all[i - 1].token.kind != '=' && all[i - 1].token.kind != ',' &&
                      all[i - 1].token.kind != '(') ||
                         ew_token_is_in(all[i].token, "new ");
    }
    return may;
}

static void trace_declaration(struct ew_tracer *t, struct ew_text_version *text,
                              const struct ew_item *item)
{
    struct ew_verdict *v = t->verdict;
    const struct ew_lexeme *name = text->lexemes.at + item->name;
    bool is_function = name[1].token.kind == '(';
    if (ew_is_macro(v->project, name) || ew_token_is_in(name->token, HOOK_NAMES) ||
        has_lasting_directive(text, item) ||
        ew_any_may_expand_to(v->project, text, item->extent, UNCALLED_WORDS) ||
        ew_any_may_expand_to(v->project, text, heading_of(item), "typedef using ") ||
        (is_cxx(v->project, text) && may_construct(text, item)))
        ew_take_text(v, text, item->name,
                     "this declaration can matter to code that does not name it");
    else
        add_name_of(t, text, item, !is_function);
}

/* One that stands before a system header may be meant for that. */
static void trace_macro(struct ew_tracer *t, struct ew_text_version *text,
                        const struct ew_item *item)
{
    const struct ew_lexeme *all = text->lexemes.at;
    struct ew_token name = all[item->name].token;
    bool is_setting =
        name.at[0] == '_' || ew_token_is_in(name, "NDEBUG ") || ew_token_is_keyword(name);
    for (uint32_t i = item->extent.end; i < text->lexemes.count; i++)
        is_setting |= ew_is_directive(all + i, "include ") && all[i + 2].token.kind == '<';
    if (is_setting)
        ew_take_text(t->verdict, text, item->name,
                     "this macro changed, and a system header may read it");
    else
        add_name_of(t, text, item, true);
}

void ew_trace_item(struct ew_tracer *t, struct ew_text_version *text, const struct ew_item *item)
{
    static const char *const reasons[] = {
        [EW_ITEM_DIRECTIVE] = "a directive changed, which line counts cannot follow",
        [EW_ITEM_TYPE] = "a type changed, which line counts cannot follow",
        [EW_ITEM_OTHER] =
            "something outside all functions changed, which line counts cannot follow"};
    if (item->kind <= EW_ITEM_DECLARATION && is_fragment(t->verdict->project, text))
        ew_take_text(t->verdict, text, item->extent.first,
                     "this changed, and is included in the middle of other code");
    else if (item->kind == EW_ITEM_FUNCTION)
        trace_function(t, text, item);
    else if (item->kind == EW_ITEM_DECLARATION)
        trace_declaration(t, text, item);
    else if (item->kind == EW_ITEM_MACRO)
        trace_macro(t, text, item);
    else
        ew_take_text(t->verdict, text, item->extent.first, reasons[item->kind]);
}

void ew_trace_mention(struct ew_tracer *t, struct ew_text_version *text, uint32_t lexeme)
{
    struct ew_verdict *v = t->verdict;
    const struct ew_lexeme *all = text->lexemes.at;
    const struct ew_item *item = ew_item_around(text->items, lexeme);
    uint32_t sign = all[lexeme].is_in_directive ? ew_directive_around(all, lexeme).first : lexeme;
    struct ew_body_change change = {text, item->body, {lexeme, lexeme + 1}};
    if (text->kind != EW_TEXT_INPUT && ew_is_directive(all + sign, "define undef ") &&
        all[sign + 2].is_in_directive)
        add_name(t, (struct ew_changed_name){text, sign + 2, all[sign + 2].token, true, false});
    else if (text->kind != EW_TEXT_INPUT && item->kind == EW_ITEM_DECLARATION)
        trace_declaration(t, text, item);
    else if (text->kind == EW_TEXT_INPUT || item->kind != EW_ITEM_FUNCTION)
        ew_take_text(
            v, text, lexeme,
            ew_format(v->arena,
                      "the change reaches this through '%s', and line counts cannot follow it",
                      text_of(v->arena, all[lexeme].token)));
    else if (lexeme > item->body && lexeme + 1 < item->extent.end)
        ew_trace_body(t, text, item, change, change);
    else if (lexeme == item->name || item->name == EW_NONE ? !ew_is_macro(v->project, all + lexeme)
                                                           : false)
        trace_extent(t, text, item, item->extent);
    else
        trace_function(t, text, item);
}

/* ---- Mentions */

static bool can_see(const struct ew_project *project, const struct ew_text_version *text,
                    struct ew_changed_name name)
{
    return (!text->is_ignored || ew_file_is_recorded(text)) &&
           (!name.is_local || strcmp(text->name, name.text->name) == 0 ||
            text->kind == EW_TEXT_HEADER || ew_text_is_included(project, text));
}

static bool is_pasted_argument(struct ew_project *project, const struct ew_lexeme *all,
                               uint32_t lexeme)
{
    uint32_t open = all[lexeme].outer;
    return open != EW_NONE && all[open].token.kind == '(' &&
           ew_may_expand_to(project, all + open - 1, "## ");
}

/* Returns whether any mention is a use. A part of the name counts only where a macro may paste it.
 */
static bool trace_word(struct ew_tracer *t, struct ew_changed_name name, struct ew_token word)
{
    struct ew_verdict *v = t->verdict;
    bool is_used = false;
    EW_EACH (text, v->project->texts) {
        ew_ids mentions = can_see(v->project, *text, name) && !v->takes_all
                              ? ew_mentions_in(v->project, *text, word)
                              : (ew_ids){0};
        EW_EACH (lexeme, mentions) {
            const struct ew_item *item = ew_item_around((*text)->items, *lexeme);
            if (v->takes_all || (word.size < name.word.size &&
                                 !is_pasted_argument(v->project, (*text)->lexemes.at, *lexeme)))
                continue;
            is_used |= *lexeme != item->name;
            if (*lexeme != item->name || item->kind == EW_ITEM_FUNCTION)
                ew_trace_mention(t, *text, *lexeme);
        }
    }
    return is_used;
}

static bool is_end_of(struct ew_token part, struct ew_token word, bool at_start)
{
    return part.size < word.size &&
           memcmp(part.at, word.at + (at_start ? 0 : word.size - part.size), part.size) == 0;
}

/* The macros that can make the name from a word of their own and an argument. */
static bool trace_pasters(struct ew_tracer *t, struct ew_changed_name name)
{
    struct ew_project *project = t->verdict->project;
    bool any = false;
    EW_EACH (index, project->pasting_macros) {
        struct ew_macro *macro = &project->macros.at[*index];
        const struct ew_lexeme *all = ew_macro_lexemes(project, macro);
        for (uint32_t i = 4; can_see(project, macro->text, name) && i + 3 < macro->lexemes.count;
             i++)
            if (all[i].token.kind == '#' && all[i + 1].token.kind == '#' &&
                (is_end_of(all[i - 1].token, name.word, true) ||
                 is_end_of(all[i + 2].token, name.word, false))) {
                add_name(t, (struct ew_changed_name){name.text, name.lexeme, all[2].token, false,
                                                     false});
                any = true;
            }
    }
    return any;
}

/* Names are pasted together at an underscore, a digit or a capital. */
static bool is_joint(struct ew_token word, uint32_t at)
{
    uint8_t before = word.at[at - 1], after = word.at[at];
    return before == '_' || after == '_' || !isdigit(before) != !isdigit(after) ||
           (islower(before) && isupper(after));
}

void ew_trace_names(struct ew_tracer *t)
{
    struct ew_verdict *v = t->verdict;
    for (size_t n = 0; n < t->names.count && !v->takes_all; n++) {
        struct ew_changed_name name = t->names.at[n];
        bool is_used = trace_word(t, name, name.word);
        is_used |= trace_pasters(t, name);
        for (uint32_t size = 1; v->project->pasting_macros.count > 0 && size < name.word.size;
             size++)
            if (is_joint(name.word, size))
                is_used |=
                    trace_word(t, name, (struct ew_token){name.word.at, size, EW_TOKEN_WORD});
        if (!is_used && name.must_be_used && !v->takes_all)
            ew_take_text(v, name.text, name.lexeme,
                         ew_format(v->arena,
                                   "the project does not mention '%s', so code outside it may",
                                   text_of(v->arena, name.word)));
        if (n == MOST_NAMES)
            ew_take_all(v, t->names.at[0].text->name,
                        "the change reaches too many names to follow");
    }
}
