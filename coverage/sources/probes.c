#include "coverage/sources/probes.h"

#include "base/os/path.h"

#include <fnmatch.h>
#include <string.h>

/* Autoconf deletes its test's source and object, but not the .gcno and .gcda. */
static bool is_left_by_configure(struct ew_arena *scratch, const char *path)
{
    const char *name = ew_path_base(path);
    if (!ew_ends_with(name, "conftest.gcno") && !ew_ends_with(name, "conftest.gcda"))
        return ew_starts_with(name, "conftest.") && !ew_is_regular_file(path);
    const char *directory = ew_path_directory(scratch, path);
    return ew_is_regular_file(ew_path_join(scratch, directory, "config.log")) &&
           !ew_is_regular_file(ew_path_join(scratch, directory, "conftest.o"));
}

bool ew_is_compiler_probe(struct ew_arena *scratch, const char *path)
{
    static const char *const places[] = {"*/CMakeFiles/[0-9]*.[0-9]*/CompilerId*",
                                         "*/CMakeFiles/[0-9]*.[0-9]*/CMakeDetermine*",
                                         "*/CMakeFiles/CMakeScratch/*",
                                         "*/CMakeFiles/CMakeTmp/*",
                                         "*/CMakeFiles/CheckTypeSize/*",
                                         "*/CMakeFiles/FindOpenMP/*",
                                         "*/CMakeFiles/_CMakeLTOTest-*",
                                         "*/share/cmake*/Modules/*",
                                         "*/meson-private/*"};
    if (strstr(path, "conftest."))
        return is_left_by_configure(scratch, path);
    bool may_be =
        strstr(path, "/CMakeFiles/") || strstr(path, "/Modules/") || strstr(path, "/meson-");
    for (size_t i = 0; may_be && i < EW_LENGTH(places); i++)
        if (fnmatch(places[i], path, 0) == 0)
            return true;
    return false;
}
