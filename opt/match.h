/* Finds the records that a module's functions had when the profile was made.
 *
 * A function is looked for under its name. Among static functions of one name, those whose file
 * shares most of its path with ours are meant, or with a name that ours used to have. Records of
 * the same code are added up; failing any, the most alike of the other versions is taken.
 *
 * A function that is not found may have been renamed. Candidates are the functions that this file
 * no longer has and that had its body, its callees, or its place in a caller. */
#ifndef EW_OPT_MATCH_H
#define EW_OPT_MATCH_H

#include "cfg/infer.h"
#include "ir/outline.h"
#include "profdata/align.h"
#include "profdata/journal.h"
#include "profdata/lookup.h"

/* A record that gives a function its counts. */
struct ew_version {
    struct ew_record record;
    struct ew_function function;
    struct ew_alignment alignment; /* zeroed for the same code */
    double kept;                   /* the share of its counts in blocks that were recognized */
};

struct ew_match {
    enum ew_match_result result;
    EW_VECTOR(struct ew_version) versions;
    struct ew_graph_counts counts;
    ew_histogram *samples; /* by site */
    double *miss_rate;     /* by block: of its branch; NULL if none was watched */
};

/* A function of the module. */
struct ew_subject {
    struct ew_ir_graph graph;
    struct ew_outline outline;
    struct ew_match match;
};
typedef EW_VECTOR(struct ew_subject *) ew_subjects;

/* Sets each match's result and versions. */
void ew_match_subjects(struct ew_job *job, struct ew_lookup *lookup, ew_subjects subjects);

/* The key that the profile knows a function by. */
static inline const struct ew_function_key *ew_old_key(const struct ew_subject *subject)
{
    return subject->match.versions.count ? &subject->match.versions.at[0].record.key
                                         : &subject->outline.function.key;
}

#endif
