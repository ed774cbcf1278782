#include "cli/pgo/relink.h"

#include "base/os/clock.h"
#include "base/os/file.h"
#include "base/os/path.h"
#include "cli/pgo/flags.h"

#include <unistd.h>

/* The cache spares ThinLTO its code generation, which a link flag does not change. */
static const char *repeat_command(const struct ew_stage *stage, const struct ew_activity *link,
                                  const char *script, const char *output)
{
    struct ew_arena *arena = stage->arena;
    ew_strings words = {0};
    for (size_t i = 1; i < link->words.count; i++)
        EW_PUSH(arena, words, link->words.at[i]);
    if (link->facts & EW_LINKED_WITH_LTO)
        EW_PUSH_STRINGS(arena, words, "-Xlinker",
                        ew_format(arena, "--thinlto-cache-dir=%s/" EW_SHELF_DIRECTORY "/cache",
                                  stage->directory));
    EW_PUSH_STRINGS(arena, words, "-o", output);
    const char *text = ew_flags_for_driver(arena, words);
    if (ew_file_write(script, (struct ew_bytes){(const uint8_t *)text, strlen(text)},
                      stage->error) != 0)
        return NULL;
    return ew_format(arena, "cd %s && %s @%s", ew_word_for_shell(arena, link->directory),
                     ew_word_for_shell(arena, link->words.at[0]), ew_word_for_shell(arena, script));
}

static int link_again(const struct ew_relinker *relinker, const struct ew_activity *link,
                      struct ew_kept_file *file)
{
    struct ew_stage *stage = relinker->stage;
    const char *output = ew_stage_path(stage, EW_SHELF_DIRECTORY "/program");
    struct ew_step_request request = {
        .name = "link-candidate",
        .command = repeat_command(stage, link,
                                  ew_stage_path(stage, EW_SHELF_DIRECTORY "/arguments"), output),
        .may_fail = true,
        .limit_seconds = EW_MAX(relinker->deadline - ew_now_seconds(), 1e-3)};
    return !request.command || ew_stage_run(stage, request, &(struct ew_ending){0}) != 0
               ? -1
               : ew_shelf_keep(relinker->shelf, output, file);
}

int ew_relink(const struct ew_relinker *relinker, ew_strings flags, ew_snapshot *snapshot)
{
    ew_stage_set_flags(relinker->stage, flags, "discarded");
    *snapshot = (ew_snapshot){0};
    for (size_t i = 0; i < relinker->built.count; i++) {
        struct ew_kept_file file = relinker->built.at[i];
        if (relinker->links[i] && link_again(relinker, relinker->links[i], &file) != 0)
            return -1;
        EW_PUSH(relinker->stage->arena, *snapshot, file);
    }
    return 0;
}

/* A copy of a program has the link of its original. */
static void assign_link(struct ew_relinker *relinker, const struct ew_activity *link)
{
    const char *path = ew_activity_product(relinker->stage->arena, link);
    const ew_snapshot *built = &relinker->built;
    EW_EACH (original, *built) {
        if (!path || original->product.kind != EW_PROGRAM ||
            strcmp(original->product.path, path) != 0)
            continue;
        for (size_t i = 0; i < built->count; i++)
            if (built->at[i].hash == original->hash)
                relinker->links[i] = link;
    }
}

bool ew_relinker_prepare(struct ew_relinker *relinker, const struct ew_build_run *run,
                         ew_strings flags)
{
    relinker->links =
        EW_NEW(relinker->stage->arena, const struct ew_activity *, relinker->built.count);
    EW_EACH (activity, run->activities)
        assign_link(relinker, activity);
    for (size_t i = 0; i < relinker->built.count; i++)
        if (relinker->built.at[i].product.kind == EW_PROGRAM && !relinker->links[i])
            return false;
    ew_snapshot again;
    return ew_relink(relinker, flags, &again) == 0 && ew_snapshots_equal(again, relinker->built);
}
