/* Finds the optimizer's journals (profdata/format/journal.h) in what a build has left. */
#ifndef EW_PROFDATA_IO_JOURNALS_H
#define EW_PROFDATA_IO_JOURNALS_H

#include "profdata/format/journal.h"

#include <time.h>

/* The journal of one file. A frame found in several files, such as an object and the program linked
 * from it, is listed only for the first. */
struct ew_found_journal {
    const char *path;
    struct ew_journal journal;
};
typedef EW_VECTOR(struct ew_found_journal) ew_found_journals;

/* Searches files and directories, skipping files last changed before `since`. Finding none is an
 * error. */
int ew_journals_find(struct ew_arena *arena, ew_strings paths, time_t since,
                     ew_found_journals *found, struct ew_error *error);

#endif
