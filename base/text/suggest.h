/* Telling users what they probably meant to type. */
#ifndef EW_BASE_TEXT_SUGGEST_H
#define EW_BASE_TEXT_SUGGEST_H

#include "base/error.h"

#include <stddef.h>

/* The name that is fewest slips of the finger away, or NULL if none is near. */
const char *ew_suggest(const char *const *names, size_t count, const char *word);

/* The index of `word`, or an error that suggests a name or lists them all. `what` they are names
 * of. */
int ew_find_name(const char *const *names, size_t count, const char *what, const char *word,
                 struct ew_error *error);

#endif
