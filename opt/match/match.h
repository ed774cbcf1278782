/* Finds the records that a module's functions had when the profile was made.
 *
 * A function is looked up by name. Among static functions of one name, those are chosen whose file
 * path best matches the module's current or former path. Records of the same code are added up; if
 * there are none, the most similar other version is used.
 *
 * A function that is not found may have been renamed. Candidates are the functions that this file
 * no longer has and that had its body, its callees, or its place in a caller. */
#ifndef EW_OPT_MATCH_MATCH_H
#define EW_OPT_MATCH_MATCH_H

#include "cfg/infer.h"
#include "opt/match/align.h"
#include "profdata/format/journal.h"
#include "profdata/io/lookup.h"

/* The least likeness at which a function takes the counts of one with another name or file. */
#define EW_LEAST_LIKENESS 0.6

/* A record that gives a function its counts. */
struct ew_version {
    struct ew_record record;
    struct ew_function function;
    struct ew_alignment alignment; /* zeroed for the same code */
    double kept;                   /* the share of its counts in blocks that were recognized */
};

/* What can be said of a function's code without its own counts. */
struct ew_guess {
    double *probability; /* by edge */
    uint64_t *most_runs; /* by block: as often as its callees ran; UINT64_MAX if not known */
};

/* A function of the module, and what the profile has for it. */
struct ew_match {
    /* Set by the caller. */
    const struct ew_function *function;
    const struct ew_cycles *cycles;
    const char *former_name; /* to look for in place of its own, or NULL */
    bool is_sole_definition; /* no other file can define it */
    struct ew_guess guess;   /* only an edited or a new function needs it */

    enum ew_match_result result;
    EW_VECTOR(struct ew_version) versions;

    /* Set by ew_transfer (opt/match/transfer.h). */
    struct ew_graph_counts counts;
    ew_histogram *samples; /* by site */
    double *miss_rate;     /* by block: of its branch; NULL if no branch's pattern was sampled */
};
typedef EW_VECTOR(struct ew_match *) ew_matches;

/* The module whose functions are to be matched. */
struct ew_match_scope {
    const char *source_file;
    bool recovers; /* may take the counts of edited, moved and renamed functions */
    /* Whether the module defines or declares a function. */
    bool (*has_function)(void *module, const char *name);
    void *module;
};

/* Sets each match's result and versions. */
void ew_match_functions(struct ew_arena *arena, struct ew_lookup *lookup,
                        const struct ew_match_scope *scope, ew_matches matches);

static inline const char *ew_sought_name(const struct ew_match *match)
{
    return match->former_name ? match->former_name : match->function->key.name;
}

/* Whether all of its counts come from samples of the program counter. */
static inline bool ew_is_sampled(const struct ew_match *match)
{
    EW_EACH (version, match->versions)
        if (version->record.key.purpose != EW_SAMPLING)
            return false;
    return match->versions.count > 0;
}

/* The function's key in the profile, which differs from its own if it was renamed or moved. */
static inline const struct ew_function_key *ew_old_key(const struct ew_match *match)
{
    return match->versions.count ? &match->versions.at[0].record.key : &match->function->key;
}

#endif
