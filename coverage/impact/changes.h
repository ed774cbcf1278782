/* What differs between the sources that the tests ran, a git revision, and the working tree. */
#ifndef EW_COVERAGE_IMPACT_CHANGES_H
#define EW_COVERAGE_IMPACT_CHANGES_H

#include "coverage/impact/project.h"
#include "coverage/tests/index.h"

struct ew_change_request {
    const char *revision;
    ew_strings ignored;  /* patterns, as for the files of a report */
    ew_strings profiles; /* the paths that the records came from */
};

/* Two versions of a C or C++ file; or else `reason` says what became of the file. */
struct ew_change {
    const char *name, *reason;
    struct ew_text_version *versions[2];
};

/* A source of the records whose text is nowhere to be had. */
struct ew_lost_source {
    const char *name;
    uint64_t hash;
    bool was_edited, is_tracked; /* if not edited it is missing, as a generated one may be */
};

struct ew_changes {
    struct ew_project project; /* scanned */
    EW_VECTOR(struct ew_change) list;
    EW_VECTOR(struct ew_lost_source) lost;
};

/* The working tree is compared with its common ancestor with the revision. If the records are older
 * than that, the changes since they were made are listed too. */
int ew_changes_find(struct ew_arena *arena, const struct ew_test_index *index,
                    const struct ew_change_request *request, struct ew_changes *changes,
                    struct ew_error *error);

#endif
