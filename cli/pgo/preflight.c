#include "cli/pgo/preflight.h"

#include "base/os/file.h"
#include "base/os/path.h"
#include "base/os/process.h"
#include "cli/pgo/compilers.h"
#include "cli/pgo/heap_use.h"
#include "cli/pgo/training.h"
#include "profdata/io/inputs.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

static int check_syntax(const struct ew_stage *stage, const char *option, const char *command)
{
    struct ew_bytes said = {0};
    if (!command)
        return 0;
    if (!command[strspn(command, " \t\n")])
        return ew_fail(stage->error, "%s has an empty command", option);
    if (ew_process_all_output(stage->arena, (const char *[]){"/bin/sh", "-nc", command, NULL},
                              &said))
        return 0;
    const char *text = ew_copy(stage->arena, said.data, said.size);
    return ew_fail(stage->error, "the shell cannot read the command of %s: %.*s", option,
                   (int)strcspn(text, "\n"), text);
}

/* Each run empties or moves these. */
static int check_profile_is_apart(const struct ew_stage *stage,
                                  const struct ew_pgo_options *options, const char *profile)
{
    static const char *const names[] = {"bin", "discarded", "candidates", "raw"};
    for (size_t i = 0; i < EW_LENGTH(names) - !options->train; i++) {
        const char *directory = ew_stage_path(stage, names[i]);
        if (strcmp(directory, profile) == 0 || ew_path_within(directory, profile))
            return ew_fail(stage->error,
                           "%s: this run needs %s for itself; keep the profile elsewhere%s",
                           options->profile, directory,
                           options->train ? ", or leave out --train to use what is there" : "");
    }
    return 0;
}

static int check_writable(const struct ew_stage *stage, const char *path)
{
    struct ew_output output;
    if (ew_output_open(&output, path, stage->error) != 0)
        return -1;
    ew_output_discard(&output);
    return 0;
}

/* Training replaces only a profile of ours. */
static int check_destination(const struct ew_stage *stage, const char *path)
{
    if (access(path, F_OK) == 0 &&
        (!ew_is_regular_file(path) ||
         (ew_kind_of_profile(&(struct ew_found_input){0}, path) != EW_MERGED_FILE &&
          ew_file_read_if_regular(stage->arena, path).size > 0)))
        return ew_fail(stage->error,
                       "%s: training would replace it, and it is no merged profile of Edgewise's; "
                       "name another file, or leave out --train to use this one",
                       path);
    return check_writable(stage, path) != 0
               ? -1
               : check_writable(stage, ew_format(stage->arena, "%s" EW_HEAP_SUFFIX, path));
}

static int check_given_profile(const struct ew_stage *stage, const struct ew_pgo_options *options)
{
    int is_clangs = ew_is_clangs_profile(options->profile, stage->error);
    if (is_clangs > 0 && options->report.fail_under > 0)
        return ew_fail(
            stage->error,
            "%s: is clang's profile, of which --fail-under cannot tell how much matches; "
            "leave that out, or train",
            options->profile);
    if (is_clangs != 0)
        return EW_MIN(is_clangs, 0);
    struct ew_profile profile = {0};
    int status = ew_profile_load(&profile, options->profile, stage->error) != 0
                     ? -1
                     : ew_check_losses(stage, options, &profile, options->profile);
    ew_profile_free(&profile);
    return status;
}

/* The lock lasts as long as this process. */
static int take_directory(const struct ew_stage *stage)
{
    if (ew_make_directories(stage->arena, stage->directory, stage->error) != 0)
        return -1;
    int fd = open(stage->directory, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (fd < 0)
        return ew_fail(stage->error, "%s: cannot open: %s", stage->directory, strerror(errno));
    if (flock(fd, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        return ew_fail(stage->error, "%s: another 'edgewise pgo' is at work here; wait for its end",
                       stage->directory);
    return 0;
}

static int read_choices(const struct ew_stage *stage, const struct ew_pgo_options *options,
                        struct ew_build_plan *plan)
{
    const char *path = ew_format(stage->arena, "%s" EW_FLAGS_SUFFIX, plan->profile);
    if (ew_plan_read(stage->arena, path, plan, stage->error) != 0 ||
        ((options->train || options->tunes) && check_writable(stage, path) != 0))
        return -1;
    plan->is_partly_trained =
        options->is_partly_trained || (plan->is_partly_trained && !options->train);
    const char *fault =
        plan->choices.count > 0 && !options->tunes ? ew_compilers_try(stage, plan->choices) : NULL;
    return fault
               ? ew_fail(stage->error,
                         "%s: its choices do not build here: %s; otherwise pass --tune, or delete "
                         "the file",
                         path, fault)
               : 0;
}

static int check_compiler(const struct ew_stage *stage, const struct ew_pgo_options *options,
                          struct ew_build_plan *plan)
{
    struct ew_arena *arena = stage->arena;
    ew_strings flags = {0};
    if (options->march)
        EW_PUSH(arena, flags, ew_format(arena, "-march=%s", options->march));
    if (!options->train)
        EW_PUSH_STRINGS(arena, flags, ew_format(arena, "-fprofile-use=%s", plan->profile),
                        "-fedgewise-allow-lost-counts");
    const char *fault = ew_compilers_try(stage, flags);
    if (fault)
        return ew_fail(stage->error, "the compiler fails on an empty program: %s", fault);
    flags = (ew_strings){0};
    EW_PUSH_STRINGS(arena, flags, "-flto=thin", "-fuse-ld=lld");
    if (plan->has_lto && (fault = ew_compilers_try(stage, flags))) {
        ew_warn("going without LTO, since lld does not work: %s", fault);
        plan->has_lto = false;
    }
    return 0;
}

int ew_preflight(const struct ew_stage *stage, const struct ew_pgo_options *options,
                 struct ew_build_plan *plan)
{
    *plan = (struct ew_build_plan){.profile = ew_path_real(stage->arena, options->profile),
                                   .has_lto = !options->no_lto,
                                   .allows_losses = options->allows_losses};
    bool failed = check_syntax(stage, "--build", options->build) != 0 ||
                  check_syntax(stage, "--train", options->train) != 0 ||
                  check_syntax(stage, "--measure", options->measure) != 0 ||
                  check_profile_is_apart(stage, options, plan->profile) != 0 ||
                  (!options->train && check_given_profile(stage, options) != 0) ||
                  take_directory(stage) != 0 ||
                  (options->train && check_destination(stage, options->profile) != 0) ||
                  ew_remove_tree(ew_stage_path(stage, "discarded"), stage->error) != 0 ||
                  ew_compilers_prepare(stage) != 0 || check_compiler(stage, options, plan) != 0 ||
                  read_choices(stage, options, plan) != 0;
    return failed ? -1 : 0;
}
