/* Amalgamations, such as duktape.c, whose #line directives name files that do not exist.
 *
 * gcc records only those names, and not the file that it compiled. So that file is sought among the
 * unit's other sources, in the object's debug information, and by the name of the notes. It is
 * taken only if its directives give every counted line of a missing file exactly one place. */
#ifndef EW_COVERAGE_READ_AMALGAMS_H
#define EW_COVERAGE_READ_AMALGAMS_H

#include "coverage/read/unhashed.h"

/* `files` has, for each of a unit's `names`, the file that holds its counts, or NULL. The missing
 * ones must be the unit's own. Their counts move to the amalgamation, or else to the files of their
 * paths in the origin's coverage; `files` is updated to say where. */
void ew_place_missing_files(struct ew_arena *scratch, const struct ew_unhashed_origin *origin,
                            const char *notes, ew_strings names, struct ew_covered_file **files);

#endif
