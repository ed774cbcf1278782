/* edgewise-cc and edgewise-c++: clang, with our plugin and runtime in place of its own profiling.
 *
 * The driver rewrites the command line and execs clang. So diagnostics, exit status and signals are
 * clang's own, and there are no temporary files to clean up. */
#include "base/hash.h"
#include "base/os/file.h"
#include "base/os/path.h"
#include "base/text/text.h"
#include "cli/driver/memory.h"
#include "cli/driver/optimize.h"
#include "cli/driver/profile_flags.h"
#include "cli/driver/runtime.h"
#include "pipeline/activity.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <libiberty/libiberty.h>

struct driver {
    struct ew_arena arena;
    struct ew_error error;
    const char *support_directory;
    ew_strings arguments;
};

#define ADD(driver, ...) EW_PUSH_STRINGS(&(driver)->arena, (driver)->arguments, __VA_ARGS__)

/* Relative to this program, so that an installation can be moved. */
static int find_support_directory(struct driver *d)
{
    char self[PATH_MAX];
    if (!realpath("/proc/self/exe", self))
        return ew_fail(&d->error, "cannot find its own installation: %s; is /proc mounted?",
                       strerror(errno));
    d->support_directory = ew_path_join(&d->arena, self, "../../lib/edgewise");
    return 0;
}

/* A file that clang and the linker inherit, and that vanishes with them. */
static const char *make_memory_file(struct driver *d, const char *name, struct ew_bytes bytes)
{
    int fd = memfd_create(name, 0);
    if (fd >= 0 && fd <= STDERR_FILENO) /* the caller closed a standard stream */
        fd = dup2(fd, 100) < 0 || close(fd) != 0 ? -1 : 100;
    if (fd < 0 || write(fd, bytes.data, bytes.size) != (ssize_t)bytes.size) {
        ew_error_set(&d->error, "cannot make a file in memory: %s", strerror(errno));
        return NULL;
    }
    return ew_format(&d->arena, "/proc/self/fd/%d", fd);
}

/* Prints a string that identifies the plugin and clang, for a compiler cache, which would otherwise
 * check only the driver. */
static int print_identity(struct driver *d)
{
    struct ew_bytes plugin;
    struct stat clang = {0};
    if (find_support_directory(d) != 0 ||
        ew_file_map(ew_format(&d->arena, "%s/plugin.so", d->support_directory), &plugin,
                    &d->error) != 0)
        return -1;
    stat(EW_CLANG, &clang);
    printf("edgewise %s, plugin %016llx, %s of %lld\n", PACKAGE_VERSION,
           (unsigned long long)ew_hash(plugin.data, plugin.size, 0), EW_CLANG,
           (long long)clang.st_mtime);
    return 0;
}

/* Returns a path for the runtime object, normally a file in memory. If the linker writes a
 * dependency file the object goes to disk, or the build system would find it missing and always
 * relink. */
static const char *place_runtime(struct driver *d, const struct ew_command *command,
                                 struct ew_bytes object)
{
    if (!command->link_dependencies)
        return make_memory_file(d, "edgewise-runtime.o", object);
    const char *path = ew_format(&d->arena, "%s.edgewise", command->link_dependencies);
    return ew_file_write(path, object, &d->error) == 0 ? path : NULL;
}

static int add_runtime(struct driver *d, const struct ew_command *command)
{
    struct ew_bytes object;
    const char *copy;
    if (ew_prepare_runtime(&d->arena, d->support_directory, command, &object, &d->error) != 0 ||
        !(copy = place_runtime(d, command, object)))
        return -1;
    ADD(d, "-Xlinker", copy, "-Wl,--wrap=prctl,--wrap=syscall");
    ew_tidy_profile_directory(command);
    return 0;
}

/* Asks the compiler proper for its coverage mapping, since its driver would also link its runtime.
 *
 * With aliases, an empty destructor has no code of its own when optimized. The plugin finds
 * comments and blank lines itself, where clang would take time that grows as the square of a file's
 * size. */
static void add_mapping(struct driver *d, const struct ew_settings *settings)
{
    ADD(d, "-Xclang", "-fprofile-instrument=clang", "-Xclang", "-fcoverage-mapping", "-Xclang",
        "-mno-constructor-aliases", "-Xclang", "-mllvm", "-Xclang",
        "-emptyline-comment-coverage=false");
    ADD(d, "-U__LLVM_INSTR_PROFILE_GENERATE"); /* it promises clang's own runtime */
    if (settings->measures_conditions)
        ADD(d, "-fno-discard-value-names");
}

/* Adds the plugin's flags through -Xclang, so that they reach the compiler but not the
 * assembler. */
static void add_plugin(struct driver *d, const struct ew_settings *settings)
{
    const char *plugin = ew_format(&d->arena, "%s/plugin.so", d->support_directory);
    ADD(d, "-Xclang", "-load", "-Xclang", plugin, "-Xclang",
        ew_format(&d->arena, "-fpass-plugin=%s", plugin));
    ew_strings options = ew_settings_format(&d->arena, settings);
    EW_EACH (option, options)
        ADD(d, "-Xclang", "-mllvm", "-Xclang", ew_format(&d->arena, "-edgewise=%s", *option));
    ADD(d, "-idirafter", ew_format(&d->arena, "%s/include", d->support_directory));
    /* The notes need source locations. It is quickest to ask for line tables and strip them once
     * read. If the user may want some too, we ask instead for remarks that match no pass, which
     * gives locations and leaves the debug sections as they would have been. */
    if (settings->strips_lines)
        ADD(d, "-Xclang", "-debug-info-kind=line-tables-only");
    else if (ew_settings_need_lines(settings))
        ADD(d, "-Rpass=^$");
}

/* Our flags go first, so that the user's flags override them. */
static int rewrite(struct driver *d, struct ew_command *command)
{
    if (find_support_directory(d) != 0 ||
        ew_settle_optimization(&d->arena, command, &d->error) != 0 ||
        (command->wants_runtime && ew_check_platform(command, &d->error) != 0))
        return -1;
    ADD(d, "--start-no-unused-arguments");
    if (command->settings.mode != EW_MODE_NONE || command->settings.samples)
        add_plugin(d, &command->settings);
    if (command->settings.mode == EW_MODE_COVER && !command->only_preprocesses)
        add_mapping(d, &command->settings);
    if (command->wants_runtime && command->links && add_runtime(d, command) != 0)
        return -1;
    if (command->settings.samples && command->links)
        ADD(d, "-Wl,--build-id");
    if (command->facts & EW_LINKED_WITH_LTO)
        ADD(d, "-Xlinker",
            ew_format(&d->arena, "--load-pass-plugin=%s/plugin.so", d->support_directory));
    if (ew_add_memory_flags(&d->arena, d->support_directory, command, &d->arguments, &d->error) !=
        0)
        return -1;
    ADD(d, "--end-no-unused-arguments");
    EW_EACH (argument, command->arguments)
        ADD(d, *argument);
    if (command->wants_runtime && command->links && command->without_libc && !command->names_libc)
        ADD(d, "-lc"); /* the runtime needs it; a library's host has it anyway */
    return 0;
}

/* For a command line that came in response files and is too long without one. */
static int move_to_response_file(struct driver *d)
{
    struct ew_writer text = {.arena = &d->arena};
    for (size_t i = 1; d->arguments.at[i]; i++)
        ew_text_quoted_argument(&text, d->arguments.at[i]);
    const char *path = make_memory_file(d, "edgewise-arguments", ew_written(&text));
    if (!path)
        return -1;
    d->arguments.count = 1;
    ADD(d, ew_format(&d->arena, "@%s", path), NULL);
    return 0;
}

/* The words of a command line after the first, with its response files expanded. */
static void add_expanded(struct driver *d, ew_strings *words, char **argv)
{
    int argc = countargv(argv);
    expandargv(&argc, &argv);
    for (int i = 1; i < argc; i++)
        EW_PUSH(&d->arena, *words, argv[i]);
}

/* Flags from the environment come first, bracketed so that clang does not warn if they are
 * unused. */
static ew_strings gather_arguments(struct driver *d, ew_strings own)
{
    ew_strings all = {0};
    const char *extra = getenv(EW_FLAGS_VARIABLE);
    if (extra && *extra) {
        EW_PUSH(&d->arena, all, "--start-no-unused-arguments");
        add_expanded(d, &all, buildargv(ew_format(&d->arena, "driver %s", extra)));
        EW_REMOVE(flag, all, !**flag);
        EW_PUSH(&d->arena, all, "--end-no-unused-arguments");
    }
    EW_EACH (argument, own)
        EW_PUSH(&d->arena, all, *argument);
    return all;
}

static void report_activity(struct driver *d, const struct ew_command *command, ew_strings own)
{
    if (command->inputs.count == 0 || !getenv(EW_PROGRESS_VARIABLE))
        return;
    struct ew_activity activity = {.facts = command->facts,
                                   .directory = ew_path_real(&d->arena, "."),
                                   .output = command->output ? command->output : "",
                                   .inputs = command->inputs};
    EW_PUSH(&d->arena, activity.words, ew_path_real(&d->arena, "/proc/self/exe"));
    EW_EACH (argument, own)
        EW_PUSH(&d->arena, activity.words, *argument);
    ew_activity_report(&d->arena, &activity);
}

/* Returns only on failure. */
static void become_clang(struct driver *d, int argc, char **argv)
{
    struct ew_command command;
    ew_strings own = {0};
    add_expanded(d, &own, argv);
    if (ew_command_parse(&d->arena, gather_arguments(d, own), &command, &d->error) != 0 ||
        ew_take_profile_flags(&d->arena, &command, &d->error) != 0)
        return;
    command.has_our_flags |= getenv(EW_FLAGS_VARIABLE) != NULL;

    ADD(d, EW_CLANG);
    for (int i = 1; !command.has_our_flags && i < argc; i++)
        ADD(d, argv[i]);
    if (command.has_our_flags && rewrite(d, &command) != 0)
        return;
    report_activity(d, &command, own);
    ADD(d, NULL);
    execv(EW_CLANG, (char *const *)d->arguments.at);
    if (errno == E2BIG) {
        if (move_to_response_file(d) != 0)
            return;
        execv(EW_CLANG, (char *const *)d->arguments.at);
    }
    ew_error_set(&d->error, "cannot run %s: %s; install it, or configure Edgewise again", EW_CLANG,
                 strerror(errno));
}

int main(int argc, char **argv)
{
    static struct driver driver;
    if (argc != 2 || strcmp(argv[1], "--edgewise-identity") != 0)
        become_clang(&driver, argc, argv);
    else if (print_identity(&driver) == 0)
        return EXIT_SUCCESS;
    ew_print_error(program_invocation_short_name, &driver.error);
    return EXIT_FAILURE;
}
