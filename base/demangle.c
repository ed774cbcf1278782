#include "base/demangle.h"

#include <stdlib.h>
#include <string.h>

#include <libiberty/demangle.h>

static const char *demangle(struct ew_arena *arena, const char *name, int options)
{
    char *plain = cplus_demangle_v3(name, options);
    if (!plain)
        return name;
    const char *copy = ew_copy(arena, plain, strlen(plain));
    free(plain);
    return copy;
}

const char *ew_demangle(struct ew_arena *arena, const char *name)
{
    return demangle(arena, name, DMGL_PARAMS);
}

const char *ew_demangle_bare(struct ew_arena *arena, const char *name)
{
    return demangle(arena, name, DMGL_NO_OPTS);
}
