/* The tokens of C++ source whose comments and literals were blanked (base/text/comments.h). */
#ifndef EW_COVERAGE_SOURCES_TOKENS_H
#define EW_COVERAGE_SOURCES_TOKENS_H

#include "base/bytes.h"

/* Any other punctuation is a kind of its own, equal to its character. */
enum ew_token_kind {
    EW_TOKEN_END,
    EW_TOKEN_WORD = 256,
    EW_TOKEN_LITERAL,   /* or a part of one */
    EW_TOKEN_DIRECTIVE, /* from its # to the end of its last line */
    EW_TOKEN_SCOPE,     /* :: */
    EW_TOKEN_ARROW,     /* -> */
    EW_TOKEN_LOGICAL,   /* && or || */
};

struct ew_token {
    const uint8_t *at;
    uint32_t size;
    int kind;
};

/* Reads on from `text`, which must lie within a text that ends in a NUL. */
struct ew_token ew_token_next(struct ew_reader *text);

/* Whether the token is one of `words`, each of which has a space after it. */
bool ew_token_is_in(struct ew_token token, const char *words);

/* A keyword that a type does not end in, so that no declared name follows it. */
bool ew_token_is_statement_keyword(struct ew_token token);
bool ew_token_is_keyword(struct ew_token token);

/* Two or more characters and no small letter, as macros are named. */
bool ew_token_is_in_capitals(struct ew_token token);

uint64_t ew_token_key(struct ew_token token);

#endif
