#include "cli/driver/optimize.h"

#include "base/os/path.h"
#include "pipeline/activity.h"
#include "profdata/io/discovery.h"

/* After the user's options, so that it overrides them, and before the "--" that ends options. */
static void add_last(struct ew_arena *arena, struct ew_command *command, ew_strings words)
{
    size_t end = command->arguments.count;
    EW_EACH (place, command->options)
        end = strcmp(command->arguments.at[*place], "--") == 0 ? *place : end;
    ew_strings all = {0};
    for (size_t i = 0; i <= command->arguments.count; i++) {
        if (i == end) {
            EW_PUSH(arena, all, "--start-no-unused-arguments");
            EW_EACH (word, words)
                EW_PUSH(arena, all, *word);
            EW_PUSH(arena, all, "--end-no-unused-arguments");
        }
        if (i < command->arguments.count)
            EW_PUSH(arena, all, command->arguments.at[i]);
    }
    command->arguments = all;
}

/* Only lld can load the plugin. For another linker, objects that hold machine code beside their
 * bitcode have been through the late steps already. */
static void place_late_steps(struct ew_arena *arena, struct ew_command *command, ew_strings *added)
{
    if (!command->has_lto)
        return;
    /* Given both flags, clang writes machine code alone. */
    command->settings.stage = command->cancels_fat_objects ? EW_WHOLE_COMPILE : EW_BEFORE_LINK;
    if (!command->links || command->is_probe)
        return;
    if (command->uses_lld) {
        command->facts |= EW_LINKED_WITH_LTO;
    } else if ((command->has_fat_objects || command->cancels_fat_objects) && !command->needs_lto) {
        command->facts |= EW_GAVE_UP_LTO;
        command->settings.stage = EW_WHOLE_COMPILE;
        EW_PUSH(arena, *added, "-fno-lto");
        ew_command_warn(ew_format(arena, "%s: " EW_GAVE_UP_LTO_TEXT, command->output));
    } else {
        command->facts |= EW_LOST_LATE_STEPS;
        ew_command_warn(ew_format(arena, "%s: " EW_LOST_LATE_STEPS_TEXT, command->output));
    }
}

static void add_llvm_option(struct ew_arena *arena, const struct ew_command *command,
                            ew_strings *added, const char *option)
{
    EW_PUSH_STRINGS(arena, *added, "-Xclang", "-mllvm", "-Xclang", option);
    if (command->facts & EW_LINKED_WITH_LTO)
        EW_PUSH_STRINGS(arena, *added, "-Xlinker", "-mllvm", "-Xlinker", option);
}

/* LLVM's own thresholds are 225, and 3000 for a hot call. It imports functions of up to 100
 * instructions, or ten times that if hot. */
static void set_inlining(struct ew_arena *arena, const struct ew_command *command,
                         ew_strings *added)
{
    if (command->inlining == EW_INLINE_MORE) {
        add_llvm_option(arena, command, added, "-hot-callsite-threshold=9000");
        add_llvm_option(arena, command, added, "-import-instr-limit=300");
    } else if (command->inlining == EW_INLINE_LESS) {
        add_llvm_option(arena, command, added, "-hot-callsite-threshold=750");
    }
}

/* LLVM's register allocator takes a callee-saved register as if it were free, so a hot function
 * saves several for the sake of calls that it seldom makes. The unit is 1/16384 of a load or store
 * at the function's entry. */
static void price_saved_registers(struct ew_arena *arena, const struct ew_command *command,
                                  ew_strings *added)
{
    add_llvm_option(arena, command, added, "-regalloc-csr-first-time-cost=16000");
}

/* The plugin gives no counts to a function that never ran. This does the like for the blocks that
 * never ran in other functions. */
static void spare_cold_blocks(struct ew_arena *arena, struct ew_command *command, ew_strings *added)
{
    command->settings.disabled[EW_STEP_SPLITTING] = true;
    add_llvm_option(arena, command, added, "-pgso=false");
    add_llvm_option(arena, command, added, "-inline-cold-callsite-threshold=225");
}

/* A file that the project builds for size, or with little optimization, stays so. */
static bool has_level_for_speed(const struct ew_command *command)
{
    const char *last = "";
    EW_EACH (place, command->options)
        if (ew_starts_with(command->arguments.at[*place], "-O"))
            last = command->arguments.at[*place];
    return strcmp(last, "-O2") == 0 || strcmp(last, "-O3") == 0;
}

int ew_settle_optimization(struct ew_arena *arena, struct ew_command *command,
                           struct ew_error *error)
{
    struct ew_settings *settings = &command->settings;
    ew_strings added = {0};
    if (settings->mode == EW_MODE_USE) {
        int is_clangs = ew_is_clangs_profile(settings->profile, error);
        if (is_clangs < 0)
            return -1;
        if (is_clangs) {
            EW_PUSH(arena, added, ew_format(arena, "-fprofile-use=%s", settings->profile));
            settings->has_clangs_counts = true;
        }
        place_late_steps(arena, command, &added);
        if (!settings->disabled[EW_STEP_PROLOGUES] && !settings->disabled[EW_STEP_ANNOTATION])
            price_saved_registers(arena, command, &added);
        if (settings->is_partly_trained)
            spare_cold_blocks(arena, command, &added);
    }
    set_inlining(arena, command, &added);
    if (command->level && has_level_for_speed(command))
        EW_PUSH(arena, added, command->level);
    if (added.count > 0)
        add_last(arena, command, added);
    return 0;
}
