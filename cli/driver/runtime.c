#include "cli/driver/runtime.h"

#include "base/os/file.h"
#include "base/os/path.h"
#include "pipeline/target.h"
#include "profdata/tools/archive.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

int ew_check_platform(const struct ew_command *command, struct ew_error *error)
{
    if (command->target && ew_check_target(command->target, error) != 0)
        return -1;
    if (command->foreign_abi)
        return ew_check_target(command->foreign_abi, error);
    if (!command->links || command->makes_library)
        return 0;
    if (command->without_libc && !command->names_libc)
        return ew_fail(error,
                       "cannot count with %s: the runtime needs glibc; add -lc, or build "
                       "this program without a profile flag",
                       command->without_libc);
    if (command->is_static && command->without_start_files && !command->names_start_file)
        return ew_fail(error,
                       "cannot count in a static program with %s: the runtime needs glibc's "
                       "start-up code; link dynamically, or build it without a profile flag",
                       command->without_start_files);
    return 0;
}

/* NULL if there is none for the target. */
static const char *find_runtime(struct ew_arena *arena, const char *support_directory,
                                const char *target, struct ew_error *error)
{
    if (ew_target_is_host(target))
        return ew_format(arena, "%s/runtime.o", support_directory);
    const char *path =
        ew_format(arena, "%s/runtime-%s.o", support_directory, ew_target_machine(target));
    if (access(path, F_OK) == 0)
        return path;
    ew_error_set(error,
                 "this Edgewise has no runtime for %s; for AArch64, install zlib1g-dev:arm64 and "
                 "configure it again",
                 target);
    return NULL;
}

int ew_prepare_runtime(struct ew_arena *arena, const char *support_directory,
                       const struct ew_command *command, struct ew_bytes *object,
                       struct ew_error *error)
{
    const char *path = find_runtime(arena, support_directory, command->target, error);
    if (!path || ew_file_read(arena, path, object, error) != 0)
        return -1;
    uint8_t *mark = memmem(object->data, object->size, EW_LINK_MARK, sizeof EW_LINK_MARK);
    struct ew_link_facts facts = {EW_LINK_MARK, (char)command->makes_library, (char)command->naming,
                                  ""};
    if (!mark || (size_t)(object->data + object->size - mark) < sizeof facts)
        return ew_fail(error, "%s: not this version's runtime; install Edgewise again", path);
    if (!getcwd(facts.paths, sizeof facts.paths / 3))
        return ew_fail(error, "cannot tell the current directory: %s", strerror(errno));
    const char *more[] = {ew_path_join(arena, facts.paths, command->output),
                          command->settings.directory ? command->settings.directory : ""};
    char *end = facts.paths + strlen(facts.paths);
    for (size_t i = 0; i < EW_LENGTH(more); i++) {
        if (strlen(more[i]) >= sizeof facts.paths / 3)
            return ew_fail(error, "%s: the path is too long", more[i]);
        end = stpcpy(end + 1, more[i]);
    }
    memcpy(mark, &facts, sizeof facts);
    return 0;
}

void ew_tidy_profile_directory(const struct ew_command *command)
{
    const char *chosen = getenv("EDGEWISE_PROFILE_DIR"), *flagged = command->settings.directory;
    ew_archive_old_builds(chosen && *chosen ? chosen : flagged ? flagged : EW_DEFAULT_DIRECTORY);
}
