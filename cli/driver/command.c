#include "cli/driver/command.h"

#include "base/os/path.h"
#include "base/text/suggest.h"
#include "pipeline/activity.h"
#include "pipeline/heaps.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Clang's options whose value is the next argument, which may look like anything. */
static const char TAKE_A_VALUE[] =
    " -o --output -x --language -D -U -I -L -l -F -B -T -u -z -e -G -A -b -MF -MT -MQ -MJ"
    " -include --include -imacros -include-pch -isystem -isystem-after -idirafter -iquote -isysroot"
    " -iprefix -iwithprefix -iwithprefixbefore -iwithsysroot -imultilib -ivfsoverlay -vfsoverlay"
    " -cxx-isystem -stdlib++-isystem --sysroot -target -arch -rpath --param --config -mllvm"
    " -Xclang -Xlinker -Xassembler -Xpreprocessor -Xanalyzer -Xarch_host -Xarch_device"
    " -Xopenmp-target -resource-dir -dumpdir -working-directory -serialize-diagnostics"
    " --serialize-diagnostics -dependency-file -dependency-dot -mthread-model -meabi"
    " -ccc-install-dir -ccc-gcc-name --define-macro --include-directory --library-directory ";

static const char STOP_BEFORE_LINKING[] =
    " -c -S -E -M -MM -r -fsyntax-only --compile --assemble --preprocess --precompile --analyze"
    " -emit-ast --emit-static-lib ";

/* Flags that are accepted and dropped: they tune counting in ways that ours does not need. */
static const char NEEDLESS[] = " -ftest-coverage -fprofile-abs-path -fprofile-correction"
                               " -fprofile-update=atomic -fprofile-update=prefer-atomic"
                               " -fprofile-update=single -fprofile-continuous -fno-test-coverage"
                               " -fedgewise-fibers ";

static const char CLANGS_PROFILE[] = "default.profdata", OUR_PROFILES[] = "edgewise-profiles";

static bool is_listed(const char *list, const char *word)
{
    size_t length = strlen(word);
    if (length == 0 || strchr(word, ' '))
        return false;
    for (const char *at = list; (at = strstr(at + 1, word));)
        if (at[-1] == ' ' && at[length] == ' ')
            return true;
    return false;
}

const char *ew_flag_value(const char *argument, const char *flag)
{
    if (!ew_starts_with(argument, flag))
        return NULL;
    const char *rest = argument + strlen(flag);
    return *rest == '=' ? rest + 1 : *rest == '\0' ? rest : NULL;
}

void ew_command_warn(const char *text)
{
    if (!getenv(EW_PROGRESS_VARIABLE))
        ew_warn("%s", text);
}

struct parser {
    struct ew_arena *arena;
    struct ew_command *command;
    bool covers, trains, uses, names_as_clang, maps_coverage;
    bool stops_early, has_linker_input;
    bool emits_ir, may_want_lines;
    const char *language;
    const char *last_linker_word;
};

/* The flags that `edgewise pgo --tune` chooses among. Returns as take_our_flag does. */
static int take_tuning_flag(struct parser *p, const char *argument, struct ew_error *error)
{
    static const char *const amounts[] = {"usual", "more", "less"}, *const levels[] = {"2", "3"};
    struct ew_command *command = p->command;
    const char *value;
    int choice = 0;
    if ((value = ew_flag_value(argument, "-fedgewise-heap"))) {
        command->heap = choice = ew_heap_kind_find(value, error);
    } else if ((value = ew_flag_value(argument, "-fedgewise-inlining"))) {
        choice = ew_find_name(amounts, EW_LENGTH(amounts), "amount of inlining", value, error);
        command->inlining = (enum ew_inlining)EW_MAX(choice, 0);
    } else if ((value = ew_flag_value(argument, "-fedgewise-level"))) {
        choice = ew_find_name(levels, EW_LENGTH(levels), "level", value, error);
        command->level = ew_format(p->arena, "-O%s", value);
    } else if (is_listed(" -fedgewise-huge-text -fno-edgewise-huge-text ", argument)) {
        command->wants_huge_text = !ew_starts_with(argument, "-fno-");
    } else {
        return 0;
    }
    command->has_our_flags = true;
    return choice < 0 ? -1 : 1;
}

/* Returns 1 if the argument is ours, 0 if it is clang's, or -1. */
static int take_our_flag(struct parser *p, const char *argument, struct ew_error *error)
{
    struct ew_settings *settings = &p->command->settings;
    enum ew_step step;
    const char *value;
    int tunes = take_tuning_flag(p, argument, error);
    if (tunes != 0)
        return tunes;
    if (is_listed(" --coverage -coverage -fedgewise-coverage -fprofile-arcs -fno-profile-arcs ",
                  argument)) {
        p->covers = !ew_starts_with(argument, "-fno-");
    } else if (is_listed(" -fcoverage-mapping -fno-coverage-mapping ", argument)) {
        p->maps_coverage = !ew_starts_with(argument, "-fno-");
    } else if (is_listed(" -fcoverage-mcdc -fno-coverage-mcdc -fcondition-coverage"
                         " -fno-condition-coverage ",
                         argument)) {
        settings->measures_conditions = !ew_starts_with(argument, "-fno-");
    } else if (is_listed(" -fno-profile-generate -fno-profile-instr-generate ", argument)) {
        p->trains = false;
    } else if (is_listed(" -fno-profile-use -fno-profile-instr-use ", argument)) {
        p->uses = false;
    } else if (is_listed(" -lgcov ", argument)) {
        p->command->wants_runtime = true;
    } else if ((value = ew_flag_value(argument, "-fprofile-generate"))) {
        p->trains = true;
        settings->directory = *value ? value : settings->directory;
    } else if ((value = ew_flag_value(argument, "-fprofile-instr-generate"))) {
        p->trains = p->names_as_clang = true;
        settings->directory = *value ? value : settings->directory;
    } else if ((value = ew_flag_value(argument, "-fprofile-instr-use"))) {
        p->uses = true;
        settings->profile = *value ? value : CLANGS_PROFILE;
    } else if ((value = ew_flag_value(argument, "-fprofile-dir"))) {
        settings->directory = *value ? value : NULL;
    } else if ((value = ew_flag_value(argument, "-fprofile-use"))) {
        p->uses = true;
        settings->profile = *value ? value : NULL;
    } else if (is_listed(" -fedgewise-allow-lost-counts ", argument)) {
        settings->allows_lost_counts = p->command->has_our_flags = true;
    } else if (is_listed(" -fprofile-partial-training -fno-profile-partial-training ", argument)) {
        settings->is_partly_trained = !ew_starts_with(argument, "-fno-");
        p->command->has_our_flags = true;
    } else if (is_listed(" -fedgewise-sampling -fno-edgewise-sampling ", argument)) {
        settings->samples = !ew_starts_with(argument, "-fno-");
        p->command->has_our_flags = true;
    } else if (ew_starts_with(argument, "-fno-edgewise-")) {
        if (ew_step_find(argument + strlen("-fno-edgewise-"), &step, error) != 0)
            return -1;
        settings->disabled[step] = true;
        p->command->has_our_flags = true;
    } else if (is_listed(NEEDLESS, argument)) {
        p->command->has_our_flags |= ew_starts_with(argument, "-fedgewise-");
    } else if (ew_starts_with(argument, "-fedgewise-") &&
               ew_step_find(argument + strlen("-fedgewise-"), &step, &(struct ew_error){0}) == 0) {
        settings->disabled[step] = false;
        p->command->has_our_flags = true;
    } else if (ew_starts_with(argument, "-fedgewise-")) {
        static const char *const flags[] = {
            "-fedgewise-allow-lost-counts", "-fedgewise-coverage",  "-fedgewise-heap=",
            "-fedgewise-huge-text",         "-fedgewise-inlining=", "-fedgewise-level=",
            "-fedgewise-sampling"};
        return ew_find_name(flags, EW_LENGTH(flags), "flag", argument, error);
    } else {
        return 0;
    }
    return 1;
}

static void note_linker_word(struct parser *p, const char *word)
{
    struct ew_command *command = p->command;
    const char *name = ew_path_base(word), *option = word + ew_starts_with(word, "--");
    if (p->last_linker_word &&
        is_listed(" --dependency-file -dependency-file ", p->last_linker_word))
        command->link_dependencies = word;
    if (ew_starts_with(option, "-dependency-file="))
        command->link_dependencies = ew_flag_value(option, "-dependency-file");
    p->stops_early |= is_listed(" -r -i -Ur -relocatable ", option); /* a partial link */
    command->names_libc |= is_listed(" -lc libc.a libc.so libc.so.6 ", name);
    command->names_start_file |= ew_ends_with(name, "crt1.o");
    p->last_linker_word = word;
}

/* Records the flags that decide whether the runtime can work in the linked output. */
static void note_link_flag(struct parser *p, const char *argument, const char *value)
{
    struct ew_command *command = p->command;
    if (ew_starts_with(argument, "-Wl,"))
        for (char *rest = ew_format(p->arena, "%s", argument + strlen("-Wl,")); rest;)
            note_linker_word(p, strsep(&rest, ","));
    else if (is_listed(" -Xlinker ", argument) && value)
        note_linker_word(p, value);
    else if (ew_starts_with(argument, "-l"))
        note_linker_word(p, value ? ew_format(p->arena, "-l%s", value) : argument);
    if (is_listed(" -o --output ", argument))
        command->output = value;
    else if (ew_flag_value(argument, "--output"))
        command->output = ew_flag_value(argument, "--output");
    else if (ew_starts_with(argument, "-o") && !ew_starts_with(argument, "-obj"))
        command->output = argument + strlen("-o");
    if (is_listed(" -m16 -m32 -mx32 -m64 -mbig-endian ", argument))
        command->foreign_abi = is_listed(" -m64 ", argument) ? NULL : argument;
    if (is_listed(" -nostdlib --no-standard-libraries -nodefaultlibs -nolibc ", argument))
        command->without_libc = argument;
    if (is_listed(" -nostdlib --no-standard-libraries -nostartfiles ", argument))
        command->without_start_files = argument;
    command->is_static |= is_listed(" -static --static -static-pie ", argument);
}

/* Compiling a header makes a precompiled header, which is not linked. */
static void note_input(struct parser *p, const char *path)
{
    const char *suffix = strrchr(path, '.');
    bool is_header = p->language && strcmp(p->language, "none") != 0
                         ? ew_ends_with(p->language, "-header")
                         : suffix && is_listed(" .h .H .hh .hpp .hxx ", suffix);
    p->command->is_probe |= ew_starts_with(path, "conftest.") && access("confdefs.h", F_OK) == 0;
    EW_PUSH(p->arena, p->command->inputs, path);
    note_linker_word(p, path);
    p->has_linker_input |= !is_header;
}

static void note_lto_flag(struct ew_command *command, const char *argument)
{
    if (ew_flag_value(argument, "-flto") || is_listed(" -fno-lto ", argument))
        command->has_lto = !ew_starts_with(argument, "-fno-");
    if (is_listed(" -ffat-lto-objects -fno-fat-lto-objects ", argument)) {
        bool is_off = ew_starts_with(argument, "-fno-");
        command->cancels_fat_objects =
            is_off && (command->cancels_fat_objects || command->has_fat_objects);
        command->has_fat_objects = !is_off;
    }
    command->needs_lto |=
        is_listed(" -fwhole-program-vtables -fvirtual-function-elimination ", argument) ||
        (ew_starts_with(argument, "-fsanitize=") && strstr(argument, "cfi"));
    if (ew_starts_with(argument, "-fuse-ld=") || ew_starts_with(argument, "--ld-path="))
        command->uses_lld = strstr(ew_path_base(strchr(argument, '=')), "lld");
}

static void note_clang_flag(struct parser *p, const char *argument, const char *value)
{
    p->stops_early |= is_listed(STOP_BEFORE_LINKING, argument);
    p->command->only_preprocesses |= is_listed(" -E --preprocess ", argument);
    p->command->makes_library |= is_listed(" -shared --shared ", argument);
    p->has_linker_input |= ew_starts_with(argument, "-l") || ew_starts_with(argument, "-Wl,") ||
                           is_listed(" -Xlinker ", argument);
    static const char *const use_lines[] = {
        "-g",      "--debug", "-R", "-fsave-optimization-record", "-foptimization-record",
        "-Xclang", "--config"};
    for (size_t i = 0; i < EW_LENGTH(use_lines); i++)
        p->may_want_lines |= ew_starts_with(argument, use_lines[i]);
    if (is_listed(" -target ", argument) || ew_starts_with(argument, "--target="))
        p->command->target = value ? value : ew_flag_value(argument, "--target");
    if (ew_starts_with(argument, "-masm="))
        p->command->settings.has_intel_syntax = strcmp(argument, "-masm=intel") == 0;
    p->emits_ir |= is_listed(" -emit-llvm ", argument);
    p->command->sanitizes |= ew_starts_with(argument, "-fsanitize=");
    if (ew_starts_with(argument, "-x") || is_listed(" --language ", argument))
        p->language = value ? value : argument + 2;
}

static int note_prefix_map(struct parser *p, const char *argument, struct ew_error *error)
{
    static const char *const flags[] = {"-ffile-prefix-map", "-fdebug-prefix-map",
                                        "-fcoverage-prefix-map"};
    for (size_t i = 0; i < EW_LENGTH(flags); i++)
        if (ew_flag_value(argument, flags[i]))
            return ew_settings_add_prefix_map(&p->command->settings,
                                              ew_flag_value(argument, flags[i]), error);
    return 0;
}

/* As for clang, a directory stands for the default.profdata in it, if there is one. */
static const char *find_profile(struct ew_arena *arena, const char *named)
{
    if (!named && access(OUR_PROFILES, F_OK) == 0)
        return OUR_PROFILES;
    const char *inside = named ? ew_format(arena, "%s/%s", named, CLANGS_PROFILE) : CLANGS_PROFILE;
    return access(inside, F_OK) == 0 ? inside : named ? named : OUR_PROFILES;
}

static int settle_mode(struct parser *p, struct ew_error *error)
{
    struct ew_command *command = p->command;
    struct ew_settings *settings = &command->settings;
    if ((p->uses || settings->samples) && (p->covers || p->trains))
        return ew_fail(error, "%s cannot be combined with %s; drop one of them",
                       p->uses ? "-fprofile-use" : "-fedgewise-sampling",
                       p->covers ? "--coverage" : "-fprofile-generate");
    if (p->uses)
        settings->profile = find_profile(p->arena, settings->profile);
    command->naming = p->covers || !p->trains ? EW_NAMED_BY_US
                      : p->names_as_clang     ? EW_NAMED_AS_BY_CLANG
                                              : EW_NAMED_BY_EITHER;
    /* A coverage profile serves for optimization too, so it wins over training. */
    p->covers |= p->trains && p->maps_coverage;
    if (settings->measures_conditions && !p->covers)
        return ew_fail(error, "MC/DC is measured only in a coverage build; add --coverage");
    settings->mode = p->covers   ? EW_MODE_COVER
                     : p->trains ? EW_MODE_TRAIN
                     : p->uses   ? EW_MODE_USE
                                 : EW_MODE_NONE;
    /* A configure test is not part of the project, and is deleted before any report. */
    if (command->is_probe && !p->uses)
        settings->mode = EW_MODE_NONE;
    command->wants_runtime |= p->covers || p->trains;
    command->has_our_flags |= command->wants_runtime || p->uses;
    settings->strips_lines = ew_settings_need_lines(settings) && !p->may_want_lines;
    command->links = p->has_linker_input && !p->stops_early;
    command->facts = command->links ? EW_LINKED : 0;
    /* Disable block layout if the back end runs elsewhere (-emit-llvm), or on code that sanitizers
     * change after our passes. A sampling build's probe table cannot describe a split function
     * either. */
    if ((p->emits_ir && !command->has_lto) || command->sanitizes || settings->samples)
        for (int step = 0; step < EW_STEP_COUNT; step++)
            settings->disabled[step] |= ew_pass_has_step(EW_PASS_LAYOUT, step);
    /* Not every sanitizer marks the functions that it will check. */
    settings->disabled[EW_STEP_SCANNING] |= command->sanitizes;
    return 0;
}

int ew_command_parse(struct ew_arena *arena, ew_strings arguments, struct ew_command *command,
                     struct ew_error *error)
{
    *command = (struct ew_command){.output = "a.out"};
    for (int step = 0; step < EW_STEP_COUNT; step++)
        command->settings.disabled[step] = ew_step_is_optional(step);
    struct parser p = {.arena = arena, .command = command};
    bool only_inputs = false;
    for (size_t i = 0; i < arguments.count; i++) {
        const char *argument = arguments.at[i], *value = NULL;
        if (only_inputs || argument[0] != '-' || argument[1] == '\0') {
            if (argument[0] != '\0')
                note_input(&p, argument);
        } else {
            int ours = take_our_flag(&p, argument, error);
            if (ours < 0)
                return -1;
            if (ours)
                continue;
            only_inputs = strcmp(argument, "--") == 0;
            if (i + 1 < arguments.count && is_listed(TAKE_A_VALUE, argument))
                value = arguments.at[++i];
            if (note_prefix_map(&p, argument, error) != 0)
                return -1;
            note_clang_flag(&p, argument, value);
            note_lto_flag(command, argument);
            note_link_flag(&p, argument, value);
            EW_PUSH(arena, command->options, (uint32_t)command->arguments.count);
        }
        EW_PUSH(arena, command->arguments, argument);
        if (value)
            EW_PUSH(arena, command->arguments, value);
    }
    return settle_mode(&p, error);
}
