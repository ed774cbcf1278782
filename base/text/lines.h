/* Splitting text into lines. */
#ifndef EW_BASE_TEXT_LINES_H
#define EW_BASE_TEXT_LINES_H

#include "base/bytes.h"

typedef EW_VECTOR(struct ew_bytes) ew_lines;

/* The lines of a text file, as compilers count them: without their LF, CRLF or CR, and without
 * a byte order mark. They point into `text`. */
ew_lines ew_split_lines(struct ew_arena *arena, struct ew_bytes text);

#endif
