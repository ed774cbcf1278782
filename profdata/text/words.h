/* The tokenizer for one line of a text profile: words, numbers and strings.
 *
 * The first error is remembered and later reads yield zeros, so a parser checks once for each line.
 * A # outside a string starts a comment. */
#ifndef EW_PROFDATA_TEXT_WORDS_H
#define EW_PROFDATA_TEXT_WORDS_H

#include "base/bytes.h"

struct ew_words {
    struct ew_arena *arena;
    struct ew_reader in;
    const char *expected; /* what was missing, or NULL */
};

void ew_words_fail(struct ew_words *words, const char *expected);
bool ew_words_are_left(struct ew_words *words);

/* Takes the next word only if it is this one. */
bool ew_words_take(struct ew_words *words, const char *keyword);

bool ew_words_at_number(struct ew_words *words);

/* Decimal, or hexadecimal after 0x. A colon after it is taken too. */
uint64_t ew_words_number(struct ew_words *words, uint64_t most);

/* A bare word, or any text in quotes with \XX for a byte. */
const char *ew_words_string(struct ew_words *words);

/* Writes `before`, a space, and `text` in quotes with \XX for each byte that is not plain ASCII. */
void ew_words_write(struct ew_writer *out, const char *before, const char *text);

#endif
