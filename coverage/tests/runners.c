#include "coverage/tests/runners.h"

#include "base/error.h"
#include "base/text/lines.h"
#include "base/text/text.h"

/* Linux takes 128 KiB in one argument, and xargs in all. CTest's expressions compile to at most 32
 * KiB. */
enum { MOST_ARGUMENT_BYTES = 124 << 10, MOST_CTEST_BYTES = 32000 };

static const char ESCAPED[] = "\n\r\\\"", ESCAPES[] = "nr\\\"";

/* A name with a line break, or that starts with a quote, is written as a string is in C. */
static void write_lines(struct ew_writer *out, ew_strings names)
{
    EW_EACH (name, names) {
        bool is_quoted = strpbrk(*name, "\n\r") || **name == '"';
        ew_text(out, is_quoted ? "\"" : "");
        for (const char *at = *name; *at; at++) {
            const char *special = is_quoted ? strchr(ESCAPED, *at) : NULL;
            ew_text(out, special ? "\\" : "");
            ew_put_raw(out, special ? ESCAPES + (special - ESCAPED) : at, 1);
        }
        ew_text(out, is_quoted ? "\"\n" : "\n");
    }
}

ew_strings ew_test_names_parse(struct ew_arena *arena, struct ew_bytes text)
{
    ew_strings names = {0};
    ew_lines lines = ew_split_lines(arena, text);
    EW_EACH (line, lines) {
        bool is_quoted =
            line->size >= 2 && line->data[0] == '"' && line->data[line->size - 1] == '"';
        char *name = ew_copy(arena, line->data + is_quoted, line->size - (is_quoted ? 2 : 0)),
             *to = name;
        for (const char *at = name; *at; at++) {
            const char *special = is_quoted && *at == '\\' && at[1] ? strchr(ESCAPES, at[1]) : NULL;
            *to++ = *(special ? ESCAPED + (special - ESCAPES) : at);
            at += special != NULL;
        }
        *to = '\0';
        if (*name)
            EW_PUSH(arena, names, name);
    }
    return names;
}

static void write_chosen(struct ew_writer *out, const struct ew_test_choice *choice)
{
    write_lines(out, choice->chosen);
}

static void write_skipped(struct ew_writer *out, const struct ew_test_choice *choice)
{
    write_lines(out, choice->skipped);
}

static void write_with_nuls(struct ew_writer *out, const struct ew_test_choice *choice)
{
    EW_EACH (name, choice->chosen)
        ew_put_string(out, *name);
}

/* In a way that both xargs and the shell read. Neither way has room for a line break. */
static void write_word(struct ew_writer *out, struct ew_bytes word)
{
    ew_text(out, "'");
    for (size_t i = 0; i < word.size; i++)
        ew_put_raw(out, word.data[i] == '\'' ? "'\\''" : (const char *)word.data + i,
                   word.data[i] == '\'' ? 4 : 1);
    ew_text(out, "'");
}

static void warn_of_extra(size_t count, const char *runner)
{
    if (count > 0)
        ew_warn("%zu more test%s will run, since %s cannot be told to skip such names, or so many",
                count, count == 1 ? "" : "s", runner);
}

/* The expression ends in one that matches no name, since an empty one would match all. */
static void write_ctest(struct ew_writer *out, const struct ew_test_choice *choice)
{
    enum { BRANCH_BYTES = 7 }; /* two nodes and a NUL */
    struct ew_writer expression = {.arena = out->arena};
    size_t compiled_bytes = 0, extra = 0;
    ew_text(&expression, choice->skipped.count > 0 ? "^(" : "^$");
    EW_EACH (name, choice->skipped) {
        size_t size_bytes = BRANCH_BYTES + strlen(*name);
        for (const char *at = *name; (at = strpbrk(at, "^$.[]()|?+*\\")); at++)
            size_bytes += (size_t)2 * BRANCH_BYTES;
        if (strchr(*name, '\n') || compiled_bytes + size_bytes > MOST_CTEST_BYTES) {
            extra++;
            continue;
        }
        ew_text(&expression, compiled_bytes > 0 ? "|" : "");
        for (const char *at = *name; *at; at++) {
            ew_text(&expression, strchr("^$.[]()|?+*\\", *at) ? "\\" : "");
            ew_put_raw(&expression, at, 1);
        }
        compiled_bytes += size_bytes;
    }
    ew_text(&expression, choice->skipped.count > 0 ? ")$" : "");
    ew_text(out, "-E ");
    write_word(out, ew_written(&expression));
    ew_text(out, "\n");
    warn_of_extra(extra, "CTest");
}

static void write_gtest(struct ew_writer *out, const struct ew_test_choice *choice)
{
    struct ew_writer filter = {.arena = out->arena};
    size_t extra = 0;
    const char *separator = "-";
    ew_text(&filter, "--gtest_filter=*");
    EW_EACH (name, choice->skipped) {
        if (strpbrk(*name, "\n:*?") || filter.count + strlen(*name) > MOST_ARGUMENT_BYTES) {
            extra++;
            continue;
        }
        ew_text(&filter, separator);
        ew_text(&filter, *name);
        separator = ":";
    }
    write_word(out, ew_written(&filter));
    ew_text(out, "\n");
    warn_of_extra(extra, "GoogleTest");
}

/* A colon keeps a name from being an option. From version 1.2 on, brackets are a pattern. */
static void write_meson(struct ew_writer *out, const struct ew_test_choice *choice)
{
    size_t size_bytes = 0;
    bool can_name_all = true;
    EW_EACH (name, choice->chosen) {
        can_name_all &= !strpbrk(*name, "\n[");
        size_bytes += strlen(*name) + 2;
    }
    if (choice->chosen.count == 0) {
        ew_text(out, "--suite=edgewise-chose-no-test");
    } else if (!can_name_all || size_bytes > MOST_ARGUMENT_BYTES || choice->skipped.count == 0) {
        warn_of_extra(choice->skipped.count, "Meson");
    } else {
        EW_EACH (name, choice->chosen) {
            ew_text(out, name == choice->chosen.at ? "" : " ");
            write_word(out,
                       ew_bytes_of(ew_format(out->arena, "%s%s", **name == '-' ? ":" : "", *name)));
        }
    }
    ew_text(out, "\n");
}

const struct ew_runner ew_runners[EW_RUNNER_COUNT] = {
    {"names", write_chosen, false},    {"null", write_with_nuls, false},
    {"skipped", write_skipped, false}, {"ctest", write_ctest, false},
    {"gtest", write_gtest, false},     {"meson", write_meson, true}};
