/* One invocation of gcov: reads the inputs, writes the files and prints the summaries. */
#ifndef EW_COVERAGE_GCOV_RUN_H
#define EW_COVERAGE_GCOV_RUN_H

#include "coverage/gcov/session.h"

/* The gcov version that we report. The tools that call gcov choose their parser by it. */
#define EW_GCOV_VERSION "12.2.0"
/* The one that JSON format 2 names. */
#define EW_GCOV_14_VERSION "14.4.0"

struct ew_gcov_request {
    struct ew_gcov_style style;
    const char *object_directory;
    bool json, to_stdout, no_files, function_summaries, progress;
    ew_strings inputs;
};

/* Prints its own errors and goes on to the next input, as gcov does. Returns gcov's exit status. */
int ew_gcov_run(const struct ew_gcov_request *request);

#endif
