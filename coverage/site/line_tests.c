#include "coverage/site/line_tests.h"

/* A file may have thousands of sets, each with thousands of tests. */
enum { MOST_NAMES = 100, MOST_NAME_BYTES = 300 };

struct ew_shown_tests ew_shown_tests_of(struct ew_arena *arena, const struct ew_report *report,
                                        const struct ew_covered_file *file, const char *prefix)
{
    if (!report->tests)
        return (struct ew_shown_tests){0};
    struct ew_file_tests of_file = ew_tests_of_file(arena, report->tests, file->path);
    return (struct ew_shown_tests){report->tests->roster.names, of_file,
                                   EW_NEW(arena, bool, of_file.sets.count), prefix};
}

void ew_write_tests_button(struct ew_writer *out, struct ew_shown_tests *tests, uint32_t line)
{
    uint32_t set = ew_set_of_line(&tests->of_file, line);
    if (set == EW_NONE)
        return;
    tests->is_used[set] = true;
    ew_text(out, "<button class=\"tests\" tabindex=\"-1\" title=\"Tests\" popovertarget=\"");
    ew_text(out, tests->prefix);
    ew_text_number(out, "T", set);
    ew_text(out, "\"></button>");
}

void ew_write_tests_panels(struct ew_writer *out, const struct ew_shown_tests *tests)
{
    for (size_t set = 0; set < tests->of_file.sets.count; set++) {
        if (!tests->is_used[set])
            continue;
        size_t count = ew_bits_count(tests->of_file.sets.at[set]), listed = 0;
        ew_text_format(out, "<aside popover id=\"%sT%zu\"><h4>Run by %zu test%s</h4>",
                       tests->prefix, set, count, count == 1 ? "" : "s");
        EW_EACH_BIT (test, tests->of_file.sets.at[set]) {
            if (listed++ == MOST_NAMES)
                break;
            ew_text(out, "<p>");
            ew_site_text(
                out, ew_excerpt(out->arena, ew_bytes_of(tests->names.at[test]), MOST_NAME_BYTES));
        }
        if (count > MOST_NAMES)
            ew_text_format(out, "<h4>and %zu more, which <code>edgewise tests</code> lists</h4>",
                           count - MOST_NAMES);
        ew_text(out, "</aside>\n");
    }
}
