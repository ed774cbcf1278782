/* What the process was like when its first instrumented binary was loaded. By the time that a
 * library is loaded, the program may have changed its directory, its root or its descriptors. */
#ifndef EW_RUNTIME_CORE_ORIGIN_H
#define EW_RUNTIME_CORE_ORIGIN_H

#include "runtime/linux/file.h"
#include "runtime/linux/text.h"

struct ew_origin {
    struct ew_file_facts root, standard_error;
    const char *directory; /* NULL until a relative name needs it */
};

extern struct ew_origin ew_origin;

/* Records it, or takes it over from a binary that was loaded earlier. */
void ew_origin_start(bool program_is_starting);

const char *ew_origin_directory(void);

/* After chroot, a path leads somewhere else. */
bool ew_root_has_changed(void);

/* Says, the first time only, that counts are missing from `directory` and why. It writes nothing if
 * standard error has become another file. */
void ew_warn_of_loss(const char *directory, int error);

/* A cause for that warning, besides any -errno. */
enum { EW_ROOT_CHANGED = -EXDEV, EW_POOL_FULL = -EUSERS };

#endif
