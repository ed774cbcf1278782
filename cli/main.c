/* edgewise: picks the command, and prints its error if it fails. */
#include "base/text/suggest.h"
#include "cli/command.h"

#include <stdio.h>
#include <stdlib.h>

static const struct {
    const char *name, *summary;
    ew_command_main *run;
} commands[] = {
    {"report", "report coverage as a table, HTML, LCOV, Cobertura or JSON", ew_report_main},
    {"tests", "say which tests ran a line, and which a change needs", ew_tests_main},
    {"export", "write coverage as .gcno and .gcda files", ew_export_main},
    {"pgo", "build, train and build again with the profile", ew_pgo_main},
    {"explain", "show what the optimizer did to a function", ew_explain_main},
    {"merge", "add profiles together into one file", ew_merge_main},
    {"import", "make a profile from the samples of perf record", ew_import_main},
    {"show", "print what a profile holds", ew_show_main},
    {"overlap", "say how alike two profiles are", ew_overlap_main},
    {"snapshot", "read the counts of a running program", ew_snapshot_main},
    {"reset", "start the counts afresh, also of running programs", ew_reset_main},
};

enum { EXIT_USAGE = 2 };

static void print_usage(FILE *out)
{
    fputs("Usage: edgewise COMMAND [OPTION...] [FILE...]\n\n"
          "Works on the profiles of programs built with edgewise-cc or edgewise-c++.\n\n",
          out);
    for (size_t i = 0; i < EW_LENGTH(commands); i++)
        fprintf(out, "  %-10s %s\n", commands[i].name, commands[i].summary);
    fputs("\n'edgewise COMMAND --help' describes a command.\n\nExample: edgewise report --format "
          "html -o coverage\n",
          out);
}

int main(int argc, char **argv)
{
    static struct ew_arena arena; /* lasts until exit */
    const char *name = argc > 1 ? argv[1] : "";
    argp_err_exit_status = EXIT_USAGE;
    for (size_t i = 0; i < EW_LENGTH(commands); i++) {
        if (strcmp(name, commands[i].name) != 0)
            continue;
        struct ew_error error;
        argv[1] = ew_format(&arena, "edgewise %s", name);
        int status = commands[i].run(&arena, argc - 1, argv + 1, &error);
        if (status < 0)
            ew_print_error("edgewise", &error);
        return status < 0 ? EXIT_FAILURE : status;
    }
    if (strcmp(name, "--version") == 0) {
        puts("edgewise " PACKAGE_VERSION);
        return EXIT_SUCCESS;
    }
    if (strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0 || strcmp(name, "help") == 0) {
        print_usage(stdout);
        return EXIT_SUCCESS;
    }
    const char *names[EW_LENGTH(commands)];
    for (size_t i = 0; i < EW_LENGTH(commands); i++)
        names[i] = commands[i].name;
    struct ew_error error;
    if (argc > 1 && ew_find_name(names, EW_LENGTH(names), "command", name, &error) < 0)
        ew_print_error("edgewise", &error);
    else
        print_usage(stderr);
    return EXIT_USAGE;
}
