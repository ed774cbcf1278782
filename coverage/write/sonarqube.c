/* SonarQube's generic test coverage. */
#include "coverage/write/format.h"

static void write_head(struct ew_writer *out, const struct ew_report *report)
{
    (void)report;
    ew_text(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<coverage version=\"1\">\n");
}

static void write_file(struct ew_writer *out, const struct ew_report *report, size_t index)
{
    const struct ew_covered_file *file = report->coverage.files.at[index];
    ew_text(out, "<file path=\"");
    ew_text_markup(out, ew_bytes_of(ew_project_name(report, file)));
    ew_text(out, "\">\n");
    struct ew_line_cursor cursor = {0};
    EW_EACH (line, file->lines) {
        ew_line_cursor_move(&cursor, file, line->line);
        ew_text_number(out, "<lineToCover lineNumber=\"", line->line);
        ew_text(out, line->count > 0 ? "\" covered=\"true" : "\" covered=\"false");
        if (cursor.branches.total > 0) {
            ew_text_number(out, "\" branchesToCover=\"", cursor.branches.total);
            ew_text_number(out, "\" coveredBranches=\"", cursor.branches.hit);
        }
        ew_text(out, "\"/>\n");
    }
    ew_text(out, "</file>\n");
}

static void write_tail(struct ew_writer *out, const struct ew_report *report)
{
    (void)report;
    ew_text(out, "</coverage>\n");
}

const struct ew_format ew_sonarqube_format = {write_head, write_file, write_tail, NULL};
