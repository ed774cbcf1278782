#include "coverage/report/markers.h"

#include "base/os/file.h"
#include "base/os/path.h"
#include "base/text/lines.h"

#include <ctype.h>

static const char INFIX[] = "_EXCL_";

enum scope { EVERYTHING, BRANCHES, SCOPE_COUNT };
enum { LINE = 1, START = 2, STOP = 4, FUNCTION = 8 };

static bool has_tool_name(const uint8_t *start, const uint8_t *infix)
{
    static const char *const tools[] = {"LCOV", "GCOV", "GCOVR"};
    for (size_t i = 0; i < EW_LENGTH(tools); i++) {
        size_t length = strlen(tools[i]);
        if ((size_t)(infix - start) >= length && memcmp(infix - length, tools[i], length) == 0)
            return true;
    }
    return false;
}

/* `line` must point into NUL-terminated text, since matching may read past its end. */
static void find_markers(struct ew_bytes line, unsigned found[SCOPE_COUNT])
{
    static const char *const words[] = {"LINE", "START", "STOP", "FUNCTION"};
    const uint8_t *end = line.data + line.size;
    for (const uint8_t *at = line.data; (at = memmem(at, (size_t)(end - at), INFIX, strlen(INFIX)));
         at++) {
        const char *word = (const char *)at + strlen(INFIX);
        enum scope scope = ew_starts_with(word, "BR_") ? BRANCHES : EVERYTHING;
        word += scope == BRANCHES ? strlen("BR_") : 0;
        for (size_t i = 0; i < EW_LENGTH(words) && has_tool_name(line.data, at); i++)
            if (ew_starts_with(word, words[i]) && !isalnum((unsigned char)word[strlen(words[i])]))
                found[scope] |= 1U << i;
    }
}

struct exclusions {
    size_t line_count;
    bool *excluded[SCOPE_COUNT]; /* by line number */
};

static void exclude_function(const struct ew_covered_file *file, uint32_t line,
                             struct exclusions *out)
{
    const struct ew_covered_function *innermost = NULL;
    EW_EACH (function, file->functions)
        if (function->line <= line && line <= function->end_line)
            innermost = function;
    for (size_t l = innermost ? innermost->line : 1;
         innermost && l <= innermost->end_line && l <= out->line_count; l++)
        out->excluded[EVERYTHING][l] = true;
}

static int read_markers(const struct ew_covered_file *file, ew_lines lines, struct exclusions *out,
                        struct ew_error *error)
{
    static const char *const prefix[] = {"", "BR_"};
    uint32_t opened_at[SCOPE_COUNT] = {0};
    for (uint32_t number = 1; number <= lines.count; number++) {
        unsigned found[SCOPE_COUNT] = {0};
        find_markers(lines.at[number - 1], found);
        for (int scope = 0; scope < SCOPE_COUNT; scope++) {
            if (found[scope] & START && !opened_at[scope])
                opened_at[scope] = number;
            if (found[scope] & STOP && !opened_at[scope])
                ew_warn("%s:%u: EXCL_%sSTOP closes no range", file->path, number, prefix[scope]);
            if (found[scope] & STOP)
                opened_at[scope] = 0;
            out->excluded[scope][number] |= opened_at[scope] || found[scope] & (LINE | START);
        }
        if (found[EVERYTHING] & FUNCTION)
            exclude_function(file, number, out);
    }
    for (int scope = 0; scope < SCOPE_COUNT; scope++)
        if (opened_at[scope])
            return ew_fail(error,
                           "%s:%u: EXCL_%sSTART is never closed; add the matching EXCL_%sSTOP",
                           file->path, opened_at[scope], prefix[scope], prefix[scope]);
    return 0;
}

static bool is_excluded(const struct exclusions *exclusions, uint32_t line, enum scope scope)
{
    return line <= exclusions->line_count &&
           (exclusions->excluded[EVERYTHING][line] || exclusions->excluded[scope][line]);
}

/* Every source is searched, and to look for the infix's rare X is several times faster than memmem.
 */
static bool may_have_markers(struct ew_arena *scratch, const char *path)
{
    struct ew_bytes mapping, text = ew_file_glance(scratch, path, &mapping);
    size_t length = strlen(INFIX), rare = strcspn(INFIX, "X");
    bool found = false;
    for (size_t at = 0; !found && at + length <= text.size; at++) {
        const uint8_t *x = memchr(text.data + at + rare, 'X', text.size - at - length + 1);
        at = x ? (size_t)(x - text.data) - rare : text.size;
        found = x && memcmp(text.data + at, INFIX, length) == 0;
    }
    ew_file_unmap(mapping);
    return found;
}

int ew_apply_markers(struct ew_arena *scratch, struct ew_covered_file *file, bool obeys_markers,
                     const struct ew_patterns *patterns, struct ew_error *error)
{
    bool has_markers = obeys_markers && may_have_markers(scratch, file->path);
    if (!has_markers && patterns->texts.count == 0)
        return 0;
    ew_lines lines = ew_split_lines(scratch, ew_file_read_if_regular(scratch, file->path));
    struct exclusions exclusions = {
        lines.count,
        {EW_NEW(scratch, bool, lines.count + 1), EW_NEW(scratch, bool, lines.count + 1)}};
    if (has_markers && read_markers(file, lines, &exclusions, error) != 0)
        return -1;
    for (size_t i = 0; patterns->texts.count > 0 && i < lines.count; i++)
        exclusions.excluded[EVERYTHING][i + 1] |=
            ew_patterns_search(patterns, ew_copy(scratch, lines.at[i].data, lines.at[i].size));
    EW_REMOVE(line, file->lines, is_excluded(&exclusions, line->line, EVERYTHING));
    EW_REMOVE(region, file->regions, is_excluded(&exclusions, region->line, EVERYTHING));
    EW_REMOVE(function, file->functions, is_excluded(&exclusions, function->line, EVERYTHING));
    EW_REMOVE(branch, file->branches,
              is_excluded(&exclusions, branch->line, BRANCHES) ||
                  (ew_is_label(branch) && is_excluded(&exclusions, branch->outcome, BRANCHES)));
    EW_REMOVE(condition, file->conditions, is_excluded(&exclusions, condition->line, BRANCHES));
    return 0;
}
