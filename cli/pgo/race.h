/* Finds out whether one of several builds is faster than the first, on a noisy machine.
 *
 * A heat runs all of them in turn, in a new order each round, and keeps halving the field (Karnin,
 * Koren and Somekh, 2013). The best of many looks better than it is, so the heat decides nothing:
 * its winner meets the first build in a final of fresh pairs of runs. That is a one-sided t-test on
 * the trimmed mean of their log ratios (Tukey and McLaughlin, 1963), which a few disturbed runs do
 * not sway. It is taken at fixed numbers of pairs, each at a level of 0.1%.
 *
 * Limit: a build that is no faster wins at most 6 races in 1,000, if pairs are independent. */
#ifndef EW_CLI_PGO_RACE_H
#define EW_CLI_PGO_RACE_H

#include "base/arena.h"

struct ew_race {
    size_t count; /* of entrants; number 0 is the one to beat */
    /* Runs an entrant, and returns its time. If that is not above 0, the entrant is out, and for
     * number 0 the race is over. */
    double (*run)(void *context, size_t entrant);
    double (*seconds_left)(void *context);
    void (*show)(void *context, const char *part, size_t round, size_t entrants); /* or NULL */
    void *context;
};

struct ew_race_result {
    size_t winner;   /* 0 if none is faster beyond noise */
    double ratio;    /* the winner's time over that of number 0, in the final */
    double error;    /* of that ratio: twice its standard error */
    size_t pairs;    /* in the final */
    double *in_heat; /* each entrant's ratio there; 0 if it is out or never ran */
    bool lacked_time;
};

/* A gain of less than this share is not worth a change. */
#define EW_LEAST_GAIN 0.01

struct ew_race_result ew_race_run(struct ew_arena *arena, const struct ew_race *race);

#endif
