/* Reads Edgewise's ELF sections from objects, archives, libraries and executables. */
#ifndef EW_PROFDATA_FORMAT_OBJECT_H
#define EW_PROFDATA_FORMAT_OBJECT_H

#include "base/bytes.h"

/* Whether the file name could be that of an object, archive, library or executable. */
bool ew_may_be_object(const char *name);

/* The concatenated contents of the sections called `name`; empty if there are none, or the file is
 * unreadable or not ELF. */
struct ew_bytes ew_object_section(struct ew_arena *arena, const char *path, const char *name);

/* The same, with zeros after each section up to a multiple of `alignment` bytes. */
struct ew_bytes ew_object_padded_section(struct ew_arena *arena, const char *path, const char *name,
                                         size_t alignment);

/* Calls `visit` for an ELF file, or for each member of an archive. */
struct Elf;
void ew_object_visit(const char *path, void (*visit)(void *context, struct Elf *elf),
                     void *context);

#endif
