/* Spelling suggestions for mistyped names. */
#ifndef EW_BASE_TEXT_SUGGEST_H
#define EW_BASE_TEXT_SUGGEST_H

#include "base/error.h"

#include <stddef.h>

/* The name with the least edit distance from `word`, or NULL if none is close. */
const char *ew_suggest(const char *const *names, size_t count, const char *word);

/* Returns the index of `word` in `names`, or fails with a message that suggests a name or lists
 * them all. `what` is the kind of name, such as "format", for that message. */
int ew_find_name(const char *const *names, size_t count, const char *what, const char *word,
                 struct ew_error *error);

#endif
