#include "cli/driver/profile_flags.h"

#include "base/os/path.h"

#include <stdlib.h>
#include <string.h>

/* The kinds of build. */
enum {
    TRAIN = 1 << EW_MODE_TRAIN,
    COVER = 1 << EW_MODE_COVER,
    USE = 1 << EW_MODE_USE,
    SAMPLE = 1 << EW_MODE_COUNT,
    ANY = TRAIN | COVER | USE | SAMPLE
};

static const char SEE_MATCH[] = "'edgewise show --match' tells how much of the profile fits";
static const char IMPORT[] =
    "make a profile with -fedgewise-sampling and 'edgewise import', for -fprofile-use";
static const char NEVER_COLD[] = "a function without samples is never taken to be cold";
static const char FIRST_CALLS[] = "the order of first calls is not recorded";
static const char WHOLE_COUNTS[] = "the counters always hold whole counts";
static const char COUNTS_DECIDE[] = "measured counts replace every __builtin_expect";

/* A warning option only gets a warning, since the code is the same without it. */
static const struct unsupported {
    const char *flag, *undone_by;
    unsigned builds;
    const char *reason;
} UNSUPPORTED[] = {
    {"-fcs-profile-generate", "-fno-profile-generate", ANY,
     "-fprofile-generate records calling contexts in its one run"},
    {"-fprofile-generate-cold-function-coverage", NULL, ANY,
     "--coverage tells which functions never ran"},
    {"-ftemporal-profile", NULL, ANY, FIRST_CALLS},
    {"-forder-file-instrumentation", NULL, ANY, FIRST_CALLS},
    {"-fprofile-sample-use", "-fno-profile-sample-use", ANY, IMPORT},
    {"-fauto-profile", "-fno-auto-profile", ANY, IMPORT},
    {"-fprofile-sample-accurate", "-fno-profile-sample-accurate", USE, NEVER_COLD},
    {"-fauto-profile-accurate", "-fno-auto-profile-accurate", USE, NEVER_COLD},
    {"-fprofile-remapping-file", NULL, USE, "renamed functions are found by their code"},
    {"-fpseudo-probe-for-profiling", "-fno-pseudo-probe-for-profiling", SAMPLE,
     "-fedgewise-sampling writes the same table"},
    {"-noprofilelib", NULL, TRAIN | COVER, "the counters work only with Edgewise's runtime"},
    {"-enable-single-byte-coverage", "-enable-single-byte-coverage=false", COVER, WHOLE_COUNTS},
    {"-pgo-block-coverage", "-pgo-block-coverage=false", TRAIN, WHOLE_COUNTS},
    {"-pgo-function-entry-coverage", "-pgo-function-entry-coverage=false", TRAIN, WHOLE_COUNTS},
    {"-Wmisexpect", "-Wno-misexpect", USE, COUNTS_DECIDE},
    {"-Werror=misexpect", "-Wno-misexpect", USE, COUNTS_DECIDE},
    {"-Wprofile-instr-missing", "-Wno-profile-instr-missing", USE, SEE_MATCH},
    {"-Wprofile-instr-out-of-date", "-Wno-profile-instr-out-of-date", USE, SEE_MATCH},
    {"-Wprofile-instr-unprofiled", "-Wno-profile-instr-unprofiled", USE, SEE_MATCH},
};

/* For -mllvm, the option that it passes on, with one dash. */
static const char *option_at(const struct ew_command *command, uint32_t place)
{
    const char *option = command->arguments.at[place], *passed = ew_flag_value(option, "-mllvm");
    if (passed && !*passed && place + 1 < command->arguments.count)
        passed = command->arguments.at[place + 1];
    return passed ? passed + ew_starts_with(passed, "--") : option;
}

/* The value of the last FLAG or FLAG=VALUE, unless `undone_by` follows it; else NULL. */
static const char *last_value(const struct ew_command *command, const char *flag,
                              const char *undone_by)
{
    const char *last = NULL;
    EW_EACH (place, command->options) {
        const char *option = option_at(command, *place), *value = ew_flag_value(option, flag);
        if (undone_by && strcmp(option, undone_by) == 0)
            last = NULL;
        else if (value)
            last = value;
    }
    return last;
}

static int refuse_unsupported(const struct ew_command *command, struct ew_error *error)
{
    unsigned build = 1U << command->settings.mode | (command->settings.samples ? SAMPLE : 0);
    for (const struct unsupported *row = UNSUPPORTED; row < UNSUPPORTED + EW_LENGTH(UNSUPPORTED);
         row++) {
        if (!(row->builds & build) || !last_value(command, row->flag, row->undone_by))
            continue;
        if (!ew_starts_with(row->flag, "-W"))
            return ew_fail(error, "%s does not work with Edgewise's profiles; drop it: %s",
                           row->flag, row->reason);
        ew_warn("%s has no effect: %s", row->flag, row->reason);
    }
    return 0;
}

/* Whether a list of sanitizers has one that checks the type of a function that is called. */
static bool checks_function_types(struct ew_arena *arena, const char *sanitizers)
{
    const char *list = ew_format(arena, ",%s,", sanitizers);
    return strstr(list, ",function,") || strstr(list, ",undefined,") || strstr(list, ",kcfi,") ||
           strstr(list, ",all,");
}

/* These put data where training would keep a function's id. */
static void warn_of_hidden_targets(struct ew_arena *arena, const struct ew_command *command)
{
    const char *sanitizer = NULL, *patchable = NULL, *value;
    EW_EACH (place, command->options) {
        const char *option = command->arguments.at[*place];
        if ((value = ew_flag_value(option, "-fsanitize")) && checks_function_types(arena, value))
            sanitizer = option;
        else if ((value = ew_flag_value(option, "-fno-sanitize")) &&
                 checks_function_types(arena, value))
            sanitizer = NULL;
        else if ((value = ew_flag_value(option, "-fpatchable-function-entry")))
            patchable =
                strchr(value, ',') && strtol(strchr(value, ',') + 1, NULL, 10) > 0 ? option : NULL;
    }
    if (sanitizer || patchable)
        ew_warn("with %s, training cannot tell the targets of indirect calls; train without it, or "
                "pass -fno-edgewise-values to hear no more of this",
                sanitizer ? sanitizer : patchable);
}

static void select_functions(struct ew_arena *arena, struct ew_command *command)
{
    struct ew_selection *selection = &command->settings.selection;
    EW_EACH (place, command->options) {
        const char *path = ew_flag_value(command->arguments.at[*place], "-fprofile-list");
        if (path)
            selection->lists =
                selection->lists ? ew_format(arena, "%s\n%s", selection->lists, path) : path;
    }
    if (selection->lists &&
        (command->settings.mode == EW_MODE_COVER || command->naming == EW_NAMED_AS_BY_CLANG))
        selection->list_section = "clang";
    selection->groups = last_value(command, "-fprofile-function-groups", NULL);
    selection->group = last_value(command, "-fprofile-selected-function-group", NULL);
}

/* Clang takes these only beside its own --coverage. In other builds they are left for it to refuse.
 */
static void select_files(struct ew_arena *arena, struct ew_command *command)
{
    static const char only[] = "-fprofile-filter-files", excluded[] = "-fprofile-exclude-files";
    command->settings.selection.only_files = last_value(command, only, NULL);
    command->settings.selection.excluded_files = last_value(command, excluded, NULL);
    ew_strings arguments = {0};
    ew_ids options = {0};
    for (uint32_t i = 0, next = 0; i < command->arguments.count; i++) {
        const char *argument = command->arguments.at[i];
        bool is_option = next < command->options.count && command->options.at[next] == i;
        next += is_option;
        if (is_option && (ew_flag_value(argument, only) || ew_flag_value(argument, excluded)))
            continue;
        if (is_option)
            EW_PUSH(arena, options, (uint32_t)arguments.count);
        EW_PUSH(arena, arguments, argument);
    }
    command->arguments = arguments;
    command->options = options;
}

int ew_take_profile_flags(struct ew_arena *arena, struct ew_command *command,
                          struct ew_error *error)
{
    if (refuse_unsupported(command, error) != 0)
        return -1;
    if (command->wants_runtime && command->settings.mode != EW_MODE_USE)
        select_functions(arena, command);
    if (command->settings.mode == EW_MODE_TRAIN) {
        if (!command->settings.disabled[EW_STEP_VALUES])
            warn_of_hidden_targets(arena, command);
    } else if (command->wants_runtime) { /* a configure test has no mode, and the same flags */
        select_files(arena, command);
    }
    return 0;
}
