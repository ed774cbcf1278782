/* edgewise reset */
#include "profdata/tools/reset.h"
#include "base/os/path.h"
#include "cli/command.h"

#include <stdlib.h>

static const struct argp parser = {
    .args_doc = "[DIRECTORY...]",
    .doc =
        "Starts the counts afresh: Edgewise's raw profiles, and gcc's .gcda files. Programs that "
        "are running go on counting from zero, and merged profiles stay. By default it searches "
        "$EDGEWISE_PROFILE_DIR if that is set, or else the current directory."
        "\vExample: edgewise reset && make check && edgewise report"};

int ew_reset_main(struct ew_arena *arena, int argc, char **argv, struct ew_error *error)
{
    ew_strings paths = ew_parse_arguments(arena, &parser, argc, argv, NULL);
    const char *chosen = getenv("EDGEWISE_PROFILE_DIR");
    EW_EACH (path, paths)
        if (!ew_is_directory(*path))
            return ew_fail(error, "%s: no such directory; name a build or profile directory",
                           *path);
    if (paths.count == 0 && (!chosen || !*chosen || ew_is_directory(chosen)))
        EW_PUSH(arena, paths, chosen && *chosen ? chosen : ".");
    struct ew_reset_totals totals = {0};
    EW_EACH (path, paths)
        if (ew_reset_counts(arena, *path, &totals, error) != 0)
            return -1;
    printf("reset %zu profile%s, of which %zu in use; removed %zu other file%s\n", totals.pools,
           totals.pools == 1 ? "" : "s", totals.running, totals.removed_files,
           totals.removed_files == 1 ? "" : "s");
    return EXIT_SUCCESS;
}
