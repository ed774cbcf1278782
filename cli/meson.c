#include "cli/meson.h"

#include "base/os/path.h"
#include "profdata/abi/tests.h"

#include <errno.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *list_in(struct ew_arena *arena, const char *directory)
{
    return ew_format(arena, "%s/meson-info/intro-tests.json", directory);
}

bool ew_is_meson_build(struct ew_arena *arena, const char *directory)
{
    return ew_is_regular_file(list_in(arena, directory));
}

static const char *text_of(const json_t *value)
{
    return json_is_string(value) ? json_string_value(value) : "";
}

static json_t *load_tests(struct ew_arena *arena, const char *directory, struct ew_error *error)
{
    json_error_t reason = {.text = "it is no list"};
    json_t *tests = json_load_file(list_in(arena, directory), 0, &reason);
    if (json_is_array(tests))
        return tests;
    json_decref(tests);
    ew_error_set(error,
                 "%s: cannot read Meson's tests: %s; name a directory that 'meson setup' has made",
                 list_in(arena, directory), reason.text);
    return NULL;
}

int ew_meson_test_names(struct ew_arena *arena, const char *directory, ew_strings *names,
                        struct ew_error *error)
{
    json_t *tests = load_tests(arena, directory, error);
    if (!tests)
        return -1;
    for (size_t i = 0; i < json_array_size(tests); i++)
        EW_PUSH(arena, *names,
                ew_format(arena, "%s", text_of(json_object_get(json_array_get(tests, i), "name"))));
    json_decref(tests);
    return 0;
}

/* 0 if it is not this test. Meson may add arguments, and may add to a variable. Of the tests that
 * fit, the one that says most about itself fits best. */
static size_t fit_of(struct ew_arena *arena, const json_t *test, ew_strings command)
{
    enum { FOR_A_WORD = 1 << 16 };
    const json_t *words = json_object_get(test, "cmd");
    const char *key, *place = text_of(json_object_get(test, "workdir"));
    size_t fit = FOR_A_WORD * json_array_size(words) + (*place != '\0');
    for (size_t i = 0; i < json_array_size(words); i++)
        if (i >= command.count || strcmp(command.at[i], text_of(json_array_get(words, i))) != 0)
            return 0;
    json_t *value;
    json_object_foreach(json_object_get(test, "env"), key, value)
    {
        const char *present = getenv(key);
        if (!present || !strstr(present, text_of(value)))
            return 0;
        fit += 1 + (strcmp(present, text_of(value)) == 0);
    }
    return !*place || strcmp(ew_path_real(arena, place), ew_path_real(arena, ".")) == 0 ? fit : 0;
}

int ew_meson_run_test(struct ew_arena *arena, const char *directory, ew_strings command,
                      struct ew_error *error)
{
    json_t *tests = load_tests(arena, directory, error);
    if (!tests)
        return -1;
    size_t best = 0;
    for (size_t i = 0; i < json_array_size(tests); i++) {
        size_t fit = fit_of(arena, json_array_get(tests, i), command);
        if (fit > best)
            setenv(EW_TEST_VARIABLE, text_of(json_object_get(json_array_get(tests, i), "name")),
                   true);
        best = EW_MAX(best, fit);
    }
    json_decref(tests);
    if (best == 0)
        ew_warn("%s: lists no test with this command, so it gets no record",
                list_in(arena, directory));
    EW_PUSH(arena, command, NULL);
    execvp(command.at[0], (char *const *)command.at);
    return ew_fail(error, "%s: cannot run: %s", command.at[0], strerror(errno));
}
