#include "base/demangle.h"

#include <stdlib.h>
#include <string.h>

#include <libiberty/demangle.h>

const char *ew_demangle(struct ew_arena *arena, const char *name)
{
    char *plain = cplus_demangle_v3(name, DMGL_PARAMS);
    if (!plain)
        return name;
    const char *copy = ew_copy(arena, plain, strlen(plain));
    free(plain);
    return copy;
}
