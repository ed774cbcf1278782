/* The source files of a Coveralls job. The uploader adds the token and the facts of the build. */
#include "base/os/file.h"
#include "base/text/json.h"
#include "coverage/write/format.h"

#include <md5.h>

/* A bound on the array of a file whose source is missing. */
enum { MOST_LINES = 1 << 24 };

static void write_head(struct ew_writer *out, const struct ew_report *report)
{
    (void)report;
    ew_text(out, "{\"source_files\":[");
}

static void write_lines(struct ew_json *json, const struct ew_covered_file *file, size_t line_count)
{
    ew_json_open(json, "coverage", "[");
    for (size_t number = 1, at = 0;
         (number <= line_count || at < file->lines.count) && number <= MOST_LINES; number++) {
        while (at < file->lines.count && file->lines.at[at].line < number)
            at++;
        if (at < file->lines.count && file->lines.at[at].line == number) {
            ew_json_number(json, NULL, file->lines.at[at++].count);
        } else {
            ew_json_key(json, NULL);
            ew_text(json->out, "null");
        }
    }
    ew_json_close(json, "]");
}

static void write_file(struct ew_writer *out, const struct ew_report *report, size_t index)
{
    const struct ew_covered_file *file = report->coverage.files.at[index];
    struct ew_bytes source = ew_file_read_if_regular(out->arena, file->path);
    char digest[MD5_DIGEST_STRING_LENGTH];
    struct ew_json json = {.out = out, .follows_value = index > 0};
    ew_json_new_line(&json);
    ew_json_open(&json, NULL, "{");
    ew_json_string(&json, "name", ew_project_name(report, file));
    ew_json_string(&json, "source_digest", MD5Data(source.data, source.size, digest));
    write_lines(&json, file, ew_split_lines(out->arena, source).count);
    ew_json_open(&json, "branches", "[");
    struct ew_branch_number number = {0};
    EW_EACH (branch, file->branches) {
        ew_number_branch(&number, file, branch);
        const uint64_t fields[] = {branch->line, number.block, number.index, branch->count};
        for (size_t i = 0; i < EW_LENGTH(fields); i++)
            ew_json_number(&json, NULL, fields[i]);
    }
    ew_json_close(&json, "]");
    ew_json_close(&json, "}");
}

static void write_tail(struct ew_writer *out, const struct ew_report *report)
{
    (void)report;
    ew_text(out, "\n]}\n");
}

const struct ew_format ew_coveralls_format = {write_head, write_file, write_tail, NULL};
