#include "cli/pgo/flags.h"

#include "base/os/file.h"
#include "base/os/path.h"
#include "base/text/text.h"

#include <errno.h>

#include <libiberty/libiberty.h>

static const char LEVEL[] = "-O2", USE[] = "-fprofile-use=";
static const char PARTIAL[] = "-fprofile-partial-training",
                  LOSSES[] = "-fedgewise-allow-lost-counts";
static const char THIN[] = "-flto=thin", LLD[] = "-fuse-ld=lld";

/* Objects hold machine code too, for whatever links them without LTO. */
static const char FAT[] = "-ffat-lto-objects";

ew_strings ew_plan_flags(struct ew_arena *arena, const struct ew_build_plan *plan,
                         const char *extra)
{
    ew_strings flags = {0};
    EW_PUSH_STRINGS(arena, flags, LEVEL, ew_format(arena, "%s%s", USE, plan->profile));
    if (plan->is_partly_trained)
        EW_PUSH(arena, flags, PARTIAL);
    if (plan->allows_losses)
        EW_PUSH(arena, flags, LOSSES);
    if (plan->has_lto)
        EW_PUSH_STRINGS(arena, flags, THIN, LLD);
    EW_PUSH(arena, flags, FAT); /* the project may turn on LTO by itself */
    EW_EACH (choice, plan->choices)
        if (plan->has_lto || !ew_starts_with(*choice, "-flto"))
            EW_PUSH(arena, flags, *choice);
    if (extra)
        EW_PUSH(arena, flags, extra);
    return flags;
}

static bool is_choice(const char *flag)
{
    static const char *const fixed[] = {"", LEVEL, PARTIAL, LOSSES, THIN, LLD, FAT};
    for (size_t i = 0; i < EW_LENGTH(fixed); i++)
        if (strcmp(flag, fixed[i]) == 0)
            return false;
    return !ew_starts_with(flag, USE);
}

int ew_plan_read(struct ew_arena *arena, const char *path, struct ew_build_plan *plan,
                 struct ew_error *error)
{
    struct ew_bytes text;
    if (ew_file_read(arena, path, &text, error) != 0)
        return errno == ENOENT ? 0 : -1;
    char **flags = buildargv((const char *)text.data);
    int status = 0;
    for (char **flag = flags; *flag && status == 0; flag++) {
        plan->is_partly_trained |= strcmp(*flag, PARTIAL) == 0;
        if (is_choice(*flag) && **flag != '-')
            status =
                ew_fail(error, "%s: '%s' is no flag; correct the file, or delete it", path, *flag);
        else if (is_choice(*flag))
            EW_PUSH(arena, plan->choices, ew_format(arena, "%s", *flag));
    }
    freeargv(flags);
    return status;
}

static bool needs_no_quotes(const char *word)
{
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
                                "-+=_.,/:@%";
    return *word && !word[strspn(word, plain)];
}

const char *ew_flags_for_driver(struct ew_arena *arena, ew_strings flags)
{
    struct ew_writer text = {.arena = arena};
    EW_EACH (flag, flags) {
        if (needs_no_quotes(*flag))
            ew_text_format(&text, "%s\n", *flag);
        else
            ew_text_quoted_argument(&text, *flag);
    }
    return ew_copy(arena, text.at, text.count);
}

const char *ew_word_for_shell(struct ew_arena *arena, const char *word)
{
    if (needs_no_quotes(word))
        return word;
    struct ew_writer text = {.arena = arena};
    for (const char *at = word; *at; at++)
        ew_put_raw(&text, *at == '\'' ? "'\\''" : at, *at == '\'' ? strlen("'\\''") : 1);
    return ew_format(arena, "'%s'", ew_copy(arena, text.at, text.count));
}

const char *ew_words_for_shell(struct ew_arena *arena, ew_strings words)
{
    struct ew_writer text = {.arena = arena};
    EW_EACH (word, words)
        ew_text_format(&text, "%s%s", word == words.at ? "" : " ", ew_word_for_shell(arena, *word));
    return ew_copy(arena, text.at, text.count);
}
