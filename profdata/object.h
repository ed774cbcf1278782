/* The notes that our builds leave in objects, archives, libraries and executables. */
#ifndef EW_PROFDATA_OBJECT_H
#define EW_PROFDATA_OBJECT_H

#include "base/bytes.h"

/* Whether a file of this name could be one of those. */
bool ew_may_be_object(const char *name);

/* Its module frames; none if it has no notes, or is no ELF file, or cannot be read. */
struct ew_bytes ew_object_notes(struct ew_arena *arena, const char *path);

#endif
