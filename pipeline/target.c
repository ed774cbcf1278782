#include "pipeline/target.h"

#include "base/os/path.h"

#include <string.h>
#include <sys/utsname.h>

const char *ew_target_machine(const char *triple)
{
    if (ew_starts_with(triple, "x86_64-") || ew_starts_with(triple, "amd64-"))
        return "x86_64";
    return ew_starts_with(triple, "aarch64-") || ew_starts_with(triple, "arm64-") ? "aarch64"
                                                                                  : NULL;
}

bool ew_target_is_host(const char *triple)
{
    struct utsname host;
    const char *machine = triple ? ew_target_machine(triple) : NULL;
    return !triple || (machine && uname(&host) == 0 && strcmp(machine, host.machine) == 0);
}

int ew_check_target(const char *triple, struct ew_error *error)
{
    if (ew_target_machine(triple) &&
        (ew_ends_with(triple, "-linux-gnu") || ew_ends_with(triple, "-linux")))
        return 0;
    return ew_fail(error,
                   "no runtime for %s: Edgewise counts on Linux with glibc, on x86-64 and AArch64; "
                   "build this without a profile flag",
                   triple);
}
