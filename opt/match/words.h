/* The replacements that turn one symbol into another, in a form that applies to related symbols.
 *
 * Most replace a word: an identifier in a mangled name, with its length, or else a part between
 * underscores. That covers a new namespace, class name or prefix. Any other change to a mangled
 * name, such as one more template argument, is known by the text before it. */
#ifndef EW_OPT_MATCH_WORDS_H
#define EW_OPT_MATCH_WORDS_H

#include "base/arena.h"

struct ew_replacement {
    const char *text, *by;
    bool is_word;
};
typedef EW_VECTOR(struct ew_replacement) ew_replacements;

/* Empty unless a few replacements, in turn, make `other` of `name`. A mangled name is not parsed,
 * so a word may be other text that looks alike. */
ew_replacements ew_find_replacements(struct ew_arena *arena, const char *name, const char *other);

/* Replaces the text throughout. Returns `name` itself if it has none. */
const char *ew_replace_in_name(struct ew_arena *arena, const char *name,
                               struct ew_replacement replacement);

#endif
