/* The sections that our builds leave in objects, archives, libraries and executables. */
#ifndef EW_PROFDATA_FORMAT_OBJECT_H
#define EW_PROFDATA_FORMAT_OBJECT_H

#include "base/bytes.h"

/* Whether a file of this name could be one of those. */
bool ew_may_be_object(const char *name);

/* The sections of this name, joined; empty if it has none, or is no ELF file, or cannot be read. */
struct ew_bytes ew_object_section(struct ew_arena *arena, const char *path, const char *name);

/* Calls `visit` for an ELF file, or for each member of an archive. */
struct Elf;
void ew_object_visit(const char *path, void (*visit)(void *context, struct Elf *elf),
                     void *context);

#endif
