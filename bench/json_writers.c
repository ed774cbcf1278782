/* Writes the lines of a JSON report, as gcov's format has them, with the writer that is named. */
#include "base/text/json.h"

#include <jansson.h>
#include <stdio.h>
#include <yajl/yajl_gen.h>

enum { FILES = 1000, LINES = 1000 };
static const char FUNCTION[] = "_PyEval_EvalFrameDefault";

static void with_ours(void)
{
    struct ew_arena arena = {0};
    struct ew_writer out = {.arena = &arena};
    struct ew_json json = {.out = &out};
    ew_json_open(&json, NULL, "[");
    for (uint64_t line = 0; line < LINES; line++) {
        ew_json_open(&json, NULL, "{");
        ew_json_number(&json, "count", line * line);
        ew_json_number(&json, "line_number", line);
        ew_json_bool(&json, "unexecuted_block", line % 2);
        ew_json_string(&json, "function_name", FUNCTION);
        ew_json_close(&json, "}");
    }
    ew_json_close(&json, "]");
    fwrite(out.at, 1, out.count, stdout);
    ew_arena_free(&arena);
}

static void yajl_text(yajl_gen json, const char *text)
{
    yajl_gen_string(json, (const unsigned char *)text, strlen(text));
}

static void with_yajl(void)
{
    yajl_gen json = yajl_gen_alloc(NULL);
    yajl_gen_array_open(json);
    for (long long line = 0; line < LINES; line++) {
        yajl_gen_map_open(json);
        yajl_text(json, "count");
        yajl_gen_integer(json, line * line);
        yajl_text(json, "line_number");
        yajl_gen_integer(json, line);
        yajl_text(json, "unexecuted_block");
        yajl_gen_bool(json, line % 2 != 0);
        yajl_text(json, "function_name");
        yajl_text(json, FUNCTION);
        yajl_gen_map_close(json);
    }
    yajl_gen_array_close(json);
    const unsigned char *text;
    size_t length;
    yajl_gen_get_buf(json, &text, &length);
    fwrite(text, 1, length, stdout);
    yajl_gen_free(json);
}

static void with_jansson(void)
{
    json_t *lines = json_array();
    for (json_int_t line = 0; line < LINES; line++)
        json_array_append_new(lines, json_pack("{sIsIsbss}", "count", line * line, "line_number",
                                               line, "unexecuted_block", line % 2 != 0,
                                               "function_name", FUNCTION));
    json_dumpf(lines, stdout, JSON_COMPACT);
    json_decref(lines);
}

int main(int argc, char **argv)
{
    const char *name = argc > 1 ? argv[1] : "";
    for (int file = 0; file < FILES; file++)
        (strcmp(name, "yajl") == 0      ? with_yajl
         : strcmp(name, "jansson") == 0 ? with_jansson
                                        : with_ours)();
    return 0;
}
