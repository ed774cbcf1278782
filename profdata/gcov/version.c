#include "profdata/gcov/version.h"

#include "base/os/process.h"

#include <stdlib.h>

enum { OLDEST_GCOV = 9, NEWEST_GCOV = 16 };

/* gcov's first line is "gcov (VENDOR) MAJOR.MINOR.PATCH ...". */
static const char *ask_version(struct ew_arena *arena, const char *tool)
{
    struct ew_bytes output;
    if (!ew_process_output(arena, (const char *const[]){tool, "--version", NULL}, &output))
        return NULL;
    char *line = ew_copy(arena, output.data, strcspn((const char *)output.data, "\n"));
    const char *after_vendor = strstr(line, ") ");
    return after_vendor && !strstr(line, "LLVM") ? after_vendor + 2 : NULL;
}

int ew_gcov_version_word(struct ew_arena *arena, const char *version, const char *tool,
                         uint32_t *word, struct ew_error *error)
{
    version = version ? version : ask_version(arena, tool ? tool : "gcov");
    if (!version && tool)
        return ew_fail(error, "%s: does not answer --version as GNU gcov does; use --gcov-version",
                       tool);
    version = version ? version : "12.2";
    char *end;
    unsigned long major = strtoul(version, &end, 10),
                  minor = *end == '.' ? strtoul(end + 1, NULL, 10) : 10;
    if (major < OLDEST_GCOV || major > NEWEST_GCOV || minor > 9)
        return ew_fail(
            error,
            "cannot write for gcov '%s'; give --gcov-version a MAJOR.MINOR from %d.1 to %d.9",
            version, OLDEST_GCOV, NEWEST_GCOV);
    *word =
        (uint32_t)(('A' + major / 10) << 24 | ('0' + major % 10) << 16 | ('0' + minor) << 8 | '*');
    return 0;
}
