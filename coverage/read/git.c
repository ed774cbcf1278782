#include "coverage/read/git.h"

#include "base/map.h"
#include "base/os/path.h"
#include "base/os/process.h"

#include <unistd.h>

static const char *repository_around(struct ew_arena *arena, const char *directory)
{
    while (access(ew_path_join(arena, directory, ".git"), F_OK) != 0) {
        if (!directory[1])
            return NULL;
        directory = ew_path_directory(arena, directory);
    }
    return directory;
}

const char *ew_git_repository(struct ew_arena *arena, ew_strings sources)
{
    const char *here = ew_path_real(arena, "."), *around = repository_around(arena, here);
    const char *best = NULL, *last_directory = "", *top = NULL;
    uint64_t best_rank = 0;
    struct ew_map counts = {0};
    EW_EACH (source, sources) {
        const char *directory = ew_path_directory(arena, *source);
        if (strcmp(directory, last_directory) != 0)
            top = repository_around(arena, last_directory = directory);
        if (!top)
            continue;
        if (around && strcmp(top, around) == 0)
            return around;
        uint64_t rank = ew_pair_key(!ew_path_within(here, top),
                                    ++*ew_map_slot(arena, &counts, ew_string_key(top)));
        if (!best || rank > best_rank) {
            best = top;
            best_rank = rank;
        }
    }
    return best;
}

bool ew_git_knows(struct ew_arena *arena, const char *repository, const char *revision)
{
    const char *const git[] = {"git",      "-C",      repository,         "rev-parse",
                               "--verify", "--quiet", "--end-of-options", revision,
                               NULL};
    return ew_process_output(arena, git, &(struct ew_bytes){0});
}

bool ew_git_is_range(const char *revision)
{
    return strstr(revision, "..") != NULL;
}

bool ew_git_diff(struct ew_arena *arena, const char *repository, const char *revision,
                 struct ew_bytes *diff)
{
    /* Settings reach the diffs of submodules, which most options do not. */
    static const char *const settings[] = {"diff.algorithm=myers",     "diff.indentHeuristic=true",
                                           "diff.renames=true",        "diff.renameLimit=0",
                                           "diff.orderFile=/dev/null", "diff.submodule=diff"};
    static const char *const options[] = {"diff",
                                          "-U0",
                                          "--text",
                                          "--no-color",
                                          "--no-ext-diff",
                                          "--no-textconv",
                                          "--relative",
                                          "--diff-algorithm=myers",
                                          "--ignore-cr-at-eol",
                                          "--ignore-submodules=untracked",
                                          "--src-prefix=a/",
                                          "--dst-prefix=b/"};
    ew_strings git = {0};
    EW_PUSH(arena, git, "git");
    EW_PUSH(arena, git, "-C");
    EW_PUSH(arena, git, repository);
    for (size_t i = 0; i < EW_LENGTH(settings); i++) {
        EW_PUSH(arena, git, "-c");
        EW_PUSH(arena, git, settings[i]);
    }
    for (size_t i = 0; i < EW_LENGTH(options); i++)
        EW_PUSH(arena, git, options[i]);
    if (!ew_git_is_range(revision))
        EW_PUSH(arena, git, "--merge-base");
    const char *const operands[] = {"--end-of-options", revision, "--", NULL};
    for (size_t i = 0; i < EW_LENGTH(operands); i++)
        EW_PUSH(arena, git, operands[i]);
    return ew_process_output(arena, git.at, diff);
}
