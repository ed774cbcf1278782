/* edgewise-gcov: stands in for gcov, on the files of gcc 9 to 16 and of clang. */
#include "base/text/suggest.h"
#include "coverage/gcov/run.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>

#include <libiberty/libiberty.h>

static struct ew_gcov_request request;

/* This does not use argp, because lcov and gcovr detect features by parsing --help, and expect one
 * option on each line. */
static const struct flag {
    char letter;
    const char *name, *help;
    bool *sets;
    const char **takes;
} flags[] = {
    {'a', "all-blocks", "Show a count for each basic block", &request.style.all_blocks, NULL},
    {'b', "branch-probabilities", "Show branches and calls", &request.style.branches, NULL},
    {'c', "branch-counts", "Show them as counts, not percentages", &request.style.counts, NULL},
    {'d', "display-progress", "Say which input is being read", &request.progress, NULL},
    {'f', "function-summaries", "Print a summary for each function", &request.function_summaries,
     NULL},
    {'g', "conditions", "Show condition coverage, and print as gcov 14 does",
     &request.style.conditions, NULL},
    {'h', "help", "Print this help", NULL, NULL},
    {'j', "json-format", "Write JSON, to a .gcov.json.gz file", &request.json, NULL},
    {'i', "intermediate-format", "The same", &request.json, NULL},
    {'H', "human-readable", "Shorten large counts, as in 24.6k", &request.style.human, NULL},
    {'k', "use-colors", "Colour the counts", &request.style.colours, NULL},
    {'l', "long-file-names", "Put the input's name before an included file's",
     &request.style.long_names, NULL},
    {'m', "demangled-names", "Demangle function names", &request.style.demangle, NULL},
    {'n', "no-output", "Write no files", &request.no_files, NULL},
    {'o', "object-directory", "Look for the .gcno here, or beside this object", NULL,
     &request.object_directory},
    {'o', "object-file", "The same", NULL, &request.object_directory},
    {'p', "preserve-paths", "Keep directories in the names of output files",
     &request.style.preserve_paths, NULL},
    {'q', "use-hotness-colors", "Colour the numbers of hot lines", &request.style.hotness, NULL},
    {'r', "relative-only", "Leave out sources with absolute names", &request.style.relative_only,
     NULL},
    {'s', "source-prefix", "Take this directory off the front of source names", NULL,
     &request.style.source_prefix},
    {'t', "stdout", "Write to standard output", &request.to_stdout, NULL},
    {'u', "unconditional-branches", "Show unconditional branches too", &request.style.unconditional,
     NULL},
    {'v', "version", "Print the version", NULL, NULL},
    {'w', "verbose", "Show block numbers", &request.style.verbose, NULL},
    {'x', "hash-filenames", "Put a hash of the path in the names of output files",
     &request.style.hash_names, NULL},
};

static int print_help(FILE *out, int status)
{
    fputs("Usage: edgewise-gcov [OPTION...] SOURCE|OBJECT...\n\n"
          "Prints coverage as gcov 12 does, from the files of gcc 9 to 16 and of clang.\n\n",
          out);
    for (const struct flag *flag = flags; flag < flags + EW_LENGTH(flags); flag++) {
        int width =
            fprintf(out, "  -%c, --%s%s", flag->letter, flag->name, flag->takes ? " PATH" : "");
        fprintf(out, "%*s%s\n", 32 - width, "", flag->help);
    }
    fputs("\nExample: edgewise-gcov -b main.c\n", out);
    return status;
}

/* Returns whether an unknown long option is like one of ours. */
static bool suggest(struct ew_arena *arena, const char *typed)
{
    const char *names[EW_LENGTH(flags)];
    for (size_t i = 0; i < EW_LENGTH(flags); i++)
        names[i] = ew_format(arena, "--%s", flags[i].name);
    const char *meant =
        ew_suggest(names, EW_LENGTH(names), ew_copy(arena, typed, strcspn(typed, "=")));
    if (meant)
        fprintf(stderr, "edgewise-gcov: did you mean '%s'?\n", meant);
    return meant != NULL;
}

int main(int argc, char **argv)
{
    static struct ew_arena arena;
    struct option options[EW_LENGTH(flags) + 1] = {0};
    const char *letters = "";
    for (size_t i = 0; i < EW_LENGTH(flags); i++) {
        options[i] = (struct option){flags[i].name, flags[i].takes != NULL, NULL, flags[i].letter};
        letters = ew_format(&arena, "%s%c%s", letters, flags[i].letter, flags[i].takes ? ":" : "");
    }
    expandargv(&argc, &argv);
    for (int letter; (letter = getopt_long(argc, argv, letters, options, NULL)) != -1;) {
        if (letter == 'h')
            return print_help(stdout, EXIT_SUCCESS);
        if (letter == '?')
            return optopt == 0 && suggest(&arena, argv[optind - 1])
                       ? EXIT_FAILURE
                       : print_help(stderr, EXIT_FAILURE);
        if (letter == 'v') {
            /* Callers parse the first version printed as gcov's. gcovr asks for JSON, and so for
             * conditions, only if it finds the second line. */
            puts("gcov (Edgewise) " EW_GCOV_VERSION
                 "\nJSON format version: 2\nEdgewise " PACKAGE_VERSION);
            return EXIT_SUCCESS;
        }
        const struct flag *flag = flags;
        while (flag->letter != letter)
            flag++;
        if (flag->takes)
            *flag->takes = optarg;
        else
            *flag->sets = true;
    }
    for (int i = optind; i < argc; i++)
        EW_PUSH(&arena, request.inputs, argv[i]);
    return request.inputs.count > 0 ? ew_gcov_run(&request) : print_help(stderr, EXIT_FAILURE);
}
