/* The executable and the libraries of this process, in all link namespaces. */
#ifndef EW_RUNTIME_LINUX_OBJECTS_H
#define EW_RUNTIME_LINUX_OBJECTS_H

#include <link.h>
#include <stdbool.h>
#include <stdint.h>

/* Returns true to stop. */
typedef bool ew_object_visitor(const struct dl_phdr_info *object, void *context);

/* Returns whether a visit stopped it. It holds the loader's lock, which a child may have inherited
 * from another thread of its parent, and then waits forever. */
bool ew_objects_visit(ew_object_visitor *visit, void *context);

/* Whether this process, or one that it was forked from, has ever had a second thread. */
bool ew_has_had_threads(void);

/* The content of a loaded note; NULL if the object has none such. */
const void *ew_object_note(const struct dl_phdr_info *object, const char *name, uint32_t type);

/* Whether the object takes any of these symbols from another. The list ends in NULL. */
bool ew_object_imports(const struct dl_phdr_info *object, const char *const *symbols);

#endif
