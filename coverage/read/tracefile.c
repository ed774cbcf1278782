#include "coverage/read/tracefile.h"

#include "base/os/file.h"
#include "base/text/lines.h"

#include <ctype.h>
#include <stdlib.h>

static bool take_prefix(struct ew_bytes *line, const char *prefix)
{
    size_t length = strlen(prefix);
    if (line->size < length || memcmp(line->data, prefix, length) != 0)
        return false;
    *line = (struct ew_bytes){line->data + length, line->size - length};
    return true;
}

static struct ew_bytes trim(struct ew_bytes line)
{
    while (line.size > 0 && isblank(line.data[line.size - 1]))
        line.size--;
    while (line.size > 0 && isblank(line.data[0]))
        line = (struct ew_bytes){line.data + 1, line.size - 1};
    return line;
}

/* Parses "LINE,COUNT[,CHECKSUM]". The file's text ends in a NUL, so strtoull cannot overrun it. */
static bool read_line_count(struct ew_bytes text, struct ew_covered_line *line)
{
    char *end;
    unsigned long long number = strtoull((const char *)text.data, &end, 10);
    if (text.size == 0 || !isdigit(text.data[0]) || number > UINT32_MAX || end[0] != ',' ||
        !(isdigit((unsigned char)end[1]) || end[1] == '-'))
        return false;
    *line =
        (struct ew_covered_line){(uint32_t)number, end[1] == '-' ? 0 : strtoull(end + 1, NULL, 10)};
    return true;
}

int ew_tracefile_parse(struct ew_coverage *coverage, struct ew_bytes text, const char *path,
                       struct ew_error *error)
{
    struct ew_arena *arena = &coverage->arena;
    struct ew_covered_file *file = NULL;
    ew_lines lines = ew_split_lines(arena, text);
    for (size_t i = 0; i < lines.count; i++) {
        struct ew_bytes line = trim(lines.at[i]);
        struct ew_covered_line counted;
        if (take_prefix(&line, "SF:")) {
            file = ew_coverage_file(coverage, ew_copy(arena, line.data, line.size));
        } else if (take_prefix(&line, "end_of_record")) {
            file = NULL;
        } else if (take_prefix(&line, "DA:")) {
            if (!file || !read_line_count(line, &counted))
                return ew_fail(error, "%s:%zu: malformed LCOV record; make the baseline again",
                               path, i + 1);
            EW_PUSH(arena, file->lines, counted);
        }
    }
    if (file || coverage->files.count == 0)
        return ew_fail(error, "%s: %s; make the baseline with 'edgewise report --format lcov'",
                       path, file ? "the tracefile is cut short" : "not an LCOV tracefile");
    EW_EACH (each, coverage->files)
        ew_covered_file_settle(*each);
    return 0;
}

int ew_tracefile_read(struct ew_coverage *coverage, const char *path, struct ew_error *error)
{
    struct ew_bytes text;
    return ew_file_read(&coverage->arena, path, &text, error) != 0
               ? -1
               : ew_tracefile_parse(coverage, text, path, error);
}
