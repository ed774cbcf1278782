/* The tokens of a C or C++ file before preprocessing, those within directives too. */
#ifndef EW_COVERAGE_IMPACT_LEXEMES_H
#define EW_COVERAGE_IMPACT_LEXEMES_H

#include "coverage/sources/tokens.h"

/* Its kind is a word, a whole literal, ::, the # that starts a directive, or one character. */
struct ew_lexeme {
    struct ew_token token;
    uint64_t key;
    uint32_t line;
    /* The other bracket of its pair, and the bracket that it lies within; or EW_NONE. Each branch
     * of an #if starts from the same brackets, and the last one decides how they go on. */
    uint32_t partner, outer;
    bool follows_space, starts_line, is_in_directive;
};

/* The first is a made-up semicolon, and one of the kind EW_TOKEN_END lies after the last. So each
 * real one has neighbours. */
typedef EW_VECTOR(struct ew_lexeme) ew_lexemes;

/* They point into `source`, which must be under 4 GiB. */
ew_lexemes ew_lexemes_of(struct ew_arena *arena, struct ew_bytes source);

/* Space counts, since it parts `- -` from `--` and shows in a macro's strings. */
static inline bool ew_is_same_lexeme(const struct ew_lexeme *a, const struct ew_lexeme *b)
{
    return a->key == b->key && a->token.kind == b->token.kind &&
           a->follows_space == b->follows_space && a->is_in_directive == b->is_in_directive;
}

/* From `first` up to, and without, `end`. */
struct ew_extent {
    uint32_t first, end;
};

/* The directive that a lexeme lies in. */
struct ew_extent ew_directive_around(const struct ew_lexeme *all, uint32_t index);

/* Whether a directive starts here whose name is one of `names`, each of which has a space after it.
 */
static inline bool ew_is_directive(const struct ew_lexeme *at, const char *names)
{
    return at->token.kind == EW_TOKEN_DIRECTIVE && at[1].is_in_directive &&
           ew_token_is_in(at[1].token, names);
}

#define EW_CONDITIONALS "if ifdef ifndef elif elifdef elifndef else endif "

/* The index after a lexeme, or after the directive or the pair of brackets that it starts. */
uint32_t ew_lexeme_after(const struct ew_lexeme *all, uint32_t index);

/* Whether any of these lexemes is part of a directive. */
bool ew_has_directive(const struct ew_lexeme *all, struct ew_extent extent);

#endif
