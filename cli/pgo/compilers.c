#include "cli/pgo/compilers.h"

#include "base/os/file.h"
#include "base/os/path.h"
#include "base/os/process.h"
#include "base/text/text.h"
#include "cli/pgo/flags.h"
#include "pipeline/settings.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LANGUAGES = 2, NAMES = 4 };
static const char *const VARIABLES[LANGUAGES] = {"CC", "CXX"};
static const char *const COMPILERS[LANGUAGES][NAMES] = {{"edgewise-cc", "cc", "gcc", "clang"},
                                                        {"edgewise-c++", "c++", "g++", "clang++"}};

static const char *driver_path(const struct ew_stage *stage, int language)
{
    return ew_path_join(stage->arena, ew_path_real(stage->arena, "/proc/self/exe"),
                        ew_format(stage->arena, "../%s", COMPILERS[language][0]));
}

static const char *in_bin(const struct ew_stage *stage, const char *name)
{
    return ew_format(stage->arena, "%s/bin/%s", stage->directory, name);
}

static int add_link(const struct ew_stage *stage, const char *target, const char *name)
{
    if (symlink(target, in_bin(stage, name)) == 0)
        return 0;
    return ew_fail(stage->error, "%s: cannot make the link: %s", in_bin(stage, name),
                   strerror(errno));
}

const char *ew_compilers_tool(const struct ew_stage *stage, const char *name)
{
    const char *ask[] = {driver_path(stage, 0),
                         ew_format(stage->arena, "-print-prog-name=%s", name), NULL};
    struct ew_bytes answer;
    return ew_process_output(stage->arena, ask, &answer) && answer.size > 0 && answer.data[0] == '/'
               ? ew_copy(stage->arena, answer.data, answer.size - 1)
               : NULL;
}

/* CMake looks for these beside the compiler and then in PATH, where an older LLVM's could not read
 * the bitcode of an LTO build. */
static int link_archivers(const struct ew_stage *stage)
{
    static const char *const tools[] = {"llvm-ar", "llvm-ranlib", "llvm-nm"};
    for (size_t i = 0; i < EW_LENGTH(tools); i++) {
        const char *path = ew_compilers_tool(stage, tools[i]);
        if (path && add_link(stage, path, tools[i]) != 0)
            return -1;
    }
    return 0;
}

static bool is_on_path(struct ew_arena *arena, const char *path, const char *name)
{
    for (char *rest = ew_format(arena, "%s", path); rest;)
        if (access(ew_format(arena, "%s/%s", strsep(&rest, ":"), name), X_OK) == 0)
            return true;
    return false;
}

/* A project keeps this value, and runs it again to install. A bare name is best, since some
 * projects install it too. But it must then be found without us. */
static const char *lasting_name(const struct ew_stage *stage, const char *path, const char *name)
{
    const char *full = in_bin(stage, name);
    return is_on_path(stage->arena, path, name) || ew_word_for_shell(stage->arena, full) != full
               ? name
               : full;
}

int ew_compilers_prepare(const struct ew_stage *stage)
{
    const char *bin = ew_stage_path(stage, "bin"), *path = getenv("PATH");
    path = ew_format(stage->arena, "%s", path ? path : "/usr/bin:/bin");
    if (strchr(bin, ':'))
        return ew_fail(stage->error,
                       "%s: cannot go on PATH, since it has a colon; work in another directory",
                       bin);
    unsetenv(EW_FLAGS_VARIABLE);
    if (ew_remove_tree(bin, stage->error) != 0 ||
        ew_make_directories(stage->arena, bin, stage->error) != 0)
        return -1;
    for (int language = 0; language < LANGUAGES; language++) {
        const char *driver = driver_path(stage, language);
        if (access(driver, X_OK) != 0)
            return ew_fail(stage->error,
                           "%s: is missing; install an Edgewise that was configured with LLVM",
                           driver);
        setenv(VARIABLES[language], lasting_name(stage, path, COMPILERS[language][0]), true);
        for (int i = 0; i < NAMES; i++)
            if (add_link(stage, driver, COMPILERS[language][i]) != 0)
                return -1;
    }
    setenv("PATH", ew_format(stage->arena, "%s:%s", bin, path), true);
    setenv("CCACHE_DISABLE", "1", true); /* ccache cannot see flags in the environment */
    return link_archivers(stage);
}

int ew_compilers_settle(const struct ew_stage *stage, ew_strings flags)
{
    struct ew_arena *arena = stage->arena;
    for (int language = 0; language < LANGUAGES; language++) {
        const char *script =
            ew_format(arena, "#!/bin/sh\nexport " EW_FLAGS_VARIABLE "=%s\nexec %s \"$@\"\n",
                      ew_word_for_shell(arena, ew_flags_for_driver(arena, flags)),
                      ew_word_for_shell(arena, driver_path(stage, language)));
        for (int i = 0; i < NAMES; i++) {
            const char *path = in_bin(stage, COMPILERS[language][i]);
            /* The link goes first, or the script would be written through it. */
            if (ew_remove_tree(path, stage->error) != 0 ||
                ew_file_write(path, ew_bytes_of(script), stage->error) != 0)
                return -1;
            if (chmod(path, 0755) != 0)
                return ew_fail(stage->error, "%s: cannot change: %s", path, strerror(errno));
        }
    }
    return 0;
}

const char *ew_compilers_try(const struct ew_stage *stage, ew_strings flags)
{
    struct ew_arena *arena = stage->arena;
    const char *source = ew_stage_path(stage, "trial.c"), *program = ew_stage_path(stage, "trial");
    if (ew_file_write(source, ew_bytes_of("int main(void) { return 0; }\n"), stage->error) != 0)
        return ew_format(arena, "%s", stage->error->message);
    ew_strings words = {0};
    EW_PUSH_STRINGS(arena, words, "env", "-u", EW_FLAGS_VARIABLE, "-u", EW_PROGRESS_VARIABLE,
                    COMPILERS[0][0], "-w");
    EW_EACH (flag, flags)
        EW_PUSH(arena, words, *flag);
    EW_PUSH_STRINGS(arena, words, source, "-o", program, NULL);
    struct ew_bytes said = {0};
    bool works = ew_process_all_output(arena, words.at, &said);
    unlink(source);
    unlink(program);
    const char *text = ew_copy(arena, said.data, said.size), *fault = strstr(text, "error: ");
    text = fault ? fault + strlen("error: ") : text;
    return works ? NULL : ew_copy(arena, text, strcspn(text, "\n"));
}
