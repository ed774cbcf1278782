/* Which directory a binary's profile goes to; docs/runtime.md has the rules. */
#ifndef EW_RUNTIME_PLACE_H
#define EW_RUNTIME_PLACE_H

#include "runtime/text.h"

/* The result is absolute, so the program is free to change directory. */
void ew_place_find(struct ew_text *directory);

/* The directory that a relative name was taken from; NULL if none was. */
const char *ew_place_origin(void);

#endif
