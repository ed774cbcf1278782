#include "base/text/demangle.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include <libiberty/demangle.h>

static const char *demangle(struct ew_arena *arena, const char *name, int options)
{
    char *plain = strncmp(name, "_R", 2) == 0 ? rust_demangle(name, options)
                                              : cplus_demangle_v3(name, options);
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

bool ew_name_matches(const char *symbol, const char *wanted)
{
    struct ew_arena arena = {0};
    const char *plain = ew_demangle(&arena, symbol);
    bool matches = fnmatch(wanted, symbol, 0) == 0 || strcmp(wanted, plain) == 0 ||
                   fnmatch(wanted, plain, 0) == 0 ||
                   fnmatch(ew_format(&arena, "%s(*", wanted), plain, 0) == 0;
    ew_arena_free(&arena);
    return matches;
}
