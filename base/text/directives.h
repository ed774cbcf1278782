/* Preprocessor directives. `code` is a line whose comments and literals are blanked. */
#ifndef EW_BASE_TEXT_DIRECTIVES_H
#define EW_BASE_TEXT_DIRECTIVES_H

#include "base/bytes.h"

/* Whether a line is a directive that starts with this word, such as "include". */
bool ew_is_directive(struct ew_bytes code, const char *word);

struct ew_presumed_place {
    uint32_t line;
    const char *name; /* NULL if it stays as it was */
};

/* Whether a line is `#line 7 "name"` or `# 7 "name"`. `text` is the line as it was written. */
bool ew_parse_line_directive(struct ew_arena *arena, struct ew_bytes code, struct ew_bytes text,
                             struct ew_presumed_place *place);

#endif
