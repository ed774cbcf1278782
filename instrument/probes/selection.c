#include "instrument/probes/selection.h"

#include "base/os/file.h"
#include "base/os/path.h"

#include <llvm-c/Core.h>
#include <stdlib.h>

enum verdict { UNLISTED, ALLOWED, LEFT_OUT };

static ew_strings split(struct ew_arena *arena, const char *text, const char *separators)
{
    ew_strings parts = {0};
    for (char *rest = text ? ew_format(arena, "%s", text) : NULL, *part;
         (part = strsep(&rest, separators));)
        if (*part)
            EW_PUSH(arena, parts, part);
    return parts;
}

static int compile_all(struct ew_job *job, const char *flag, const char *patterns,
                       ew_regexes *compiled)
{
    ew_strings parts = split(&job->arena, patterns, ";");
    EW_EACH (pattern, parts) {
        regex_t *regex = EW_NEW(&job->arena, regex_t, 1);
        if (regcomp(regex, *pattern, REG_EXTENDED | REG_NOSUB) != 0)
            return ew_fail(&job->error, "%s: '%s' is not a regular expression", flag, *pattern);
        EW_PUSH(&job->arena, *compiled, regex);
    }
    return 0;
}

static bool has_entry(const struct ew_selector *selector, const char *prefix, const char *text,
                      const char *category)
{
    const char *section = selector->selection->list_section;
    return ew_host_list_has(selector->list, section ? section : "llvm", prefix, text, category);
}

/* In the older syntax, to name any function or file is to leave out the others. */
static bool names_in_older_syntax(struct ew_arena *arena, ew_strings paths)
{
    EW_EACH (path, paths) {
        ew_strings lines =
            split(arena, (const char *)ew_file_read_if_regular(arena, *path).data, "\n");
        EW_EACH (line, lines) {
            const char *entry = *line + strspn(*line, " \t");
            if (ew_starts_with(entry, "fun:") || ew_starts_with(entry, "src:"))
                return true;
        }
    }
    return false;
}

static int open_lists(struct ew_job *job, struct ew_selector *selector)
{
    ew_strings paths = split(&job->arena, selector->selection->lists, "\n");
    if (paths.count == 0)
        return 0;
    if (!(selector->list = ew_host_list_open(paths.at, paths.count)))
        return ew_fail(&job->error, "-fprofile-list: %s%s is missing or malformed", paths.at[0],
                       paths.count > 1 ? " or another" : "");
    selector->allows_unlisted = has_entry(selector, "default", "allow", "") ||
                                !(has_entry(selector, "default", "skip", "") ||
                                  has_entry(selector, "default", "forbid", "") ||
                                  names_in_older_syntax(&job->arena, paths));
    return 0;
}

int ew_selector_open(struct ew_job *job, struct ew_selector *selector)
{
    const struct ew_selection *selection = &job->settings.selection;
    size_t length;
    *selector = (struct ew_selector){.selection = selection,
                                     .main_file = LLVMGetSourceFileName(job->module, &length)};
    if (compile_all(job, "-fprofile-filter-files", selection->only_files, &selector->only) != 0 ||
        compile_all(job, "-fprofile-exclude-files", selection->excluded_files,
                    &selector->excluded) != 0)
        return -1;
    return open_lists(job, selector);
}

void ew_selector_close(struct ew_selector *selector)
{
    ew_host_list_close(selector->list);
    EW_EACH (regex, selector->only)
        regfree(*regex);
    EW_EACH (regex, selector->excluded)
        regfree(*regex);
}

/* `prefixes` are the present one, and the older ones that leave out and that allow. */
static enum verdict look_up(const struct ew_selector *selector, const char *const prefixes[3],
                            const char *text)
{
    if (has_entry(selector, prefixes[0], text, "allow"))
        return ALLOWED;
    if (has_entry(selector, prefixes[0], text, "skip") ||
        has_entry(selector, prefixes[0], text, "forbid"))
        return LEFT_OUT;
    if (has_entry(selector, prefixes[0], text, ""))
        return ALLOWED;
    if (has_entry(selector, prefixes[1], text, ""))
        return LEFT_OUT;
    return has_entry(selector, prefixes[2], text, "") ? ALLOWED : UNLISTED;
}

/* Clang knows a header beside its includer as ./NAME, where we have dropped the dot. */
static bool is_allowed_by_list(struct ew_arena *arena, const struct ew_selector *selector,
                               const char *function, const char *path)
{
    const char *files[] = {path, path[0] == '/' ? path : ew_format(arena, "./%s", path),
                           selector->main_file};
    enum verdict verdict = look_up(selector, (const char *[]){"function", "!fun", "fun"}, function);
    for (size_t i = 0; i < EW_LENGTH(files) && verdict == UNLISTED; i++)
        verdict = look_up(selector, (const char *[]){"source", "!src", "src"}, files[i]);
    return verdict == UNLISTED ? selector->allows_unlisted : verdict == ALLOWED;
}

static bool any_matches(ew_regexes regexes, const char *text)
{
    EW_EACH (regex, regexes)
        if (regexec(*regex, text, 0, NULL, 0) == 0)
            return true;
    return false;
}

static bool passes_filters(struct ew_arena *arena, const struct ew_selector *selector,
                           const char *path)
{
    if (selector->only.count + selector->excluded.count == 0)
        return true;
    path = ew_path_real(arena, path);
    return (selector->only.count == 0 || any_matches(selector->only, path)) &&
           !any_matches(selector->excluded, path);
}

static bool is_in_group(const struct ew_selection *selection, const char *function)
{
    unsigned long groups = selection->groups ? strtoul(selection->groups, NULL, 10) : 0;
    return groups <= 1 || ew_host_crc32(function) % groups ==
                              (selection->group ? strtoul(selection->group, NULL, 10) : 0);
}

bool ew_is_selected(struct ew_arena *arena, const struct ew_selector *selector,
                    const char *function, const char *path)
{
    return is_in_group(selector->selection, function) && passes_filters(arena, selector, path) &&
           (!selector->list || is_allowed_by_list(arena, selector, function, path));
}
