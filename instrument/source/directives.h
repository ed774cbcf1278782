/* #line directives. Clang's coverage mapping has the lines of the file that was read, and its debug
 * locations have the presumed lines, which the directives give. Reports have the presumed lines
 * too, unless the directive names a file that does not exist. */
#ifndef EW_INSTRUMENT_SOURCE_DIRECTIVES_H
#define EW_INSTRUMENT_SOURCE_DIRECTIVES_H

#include "instrument/source/sources.h"

/* It holds from the line `first` up to the next directive. */
struct ew_line_directive {
    uint32_t first, presumed_first;
    const struct ew_source *presumed;
};

struct ew_line_directives {
    EW_VECTOR(struct ew_line_directive) list; /* starts with one for line 1 */
};

/* Also splits the source into lines. */
const struct ew_line_directives *ew_line_directives(struct ew_sources *sources,
                                                    struct ew_source *source);

/* The index of the last directive before `line`. */
size_t ew_directive_at(const struct ew_line_directives *directives, uint32_t line);

#endif
