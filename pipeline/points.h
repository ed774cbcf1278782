/* The places in the compiler's pipeline where our passes can run, in order. */
#ifndef EW_PIPELINE_POINTS_H
#define EW_PIPELINE_POINTS_H

enum ew_point { // NOLINT(performance-enum-size): C11 has no smaller enum
    EW_PIPELINE_START = 1,
    EW_EARLY_SIMPLIFICATION = 2,
    EW_OPTIMIZER_EARLY = 4, /* after inlining */
    EW_OPTIMIZER_LAST = 8,
    EW_FULL_LTO_LAST = 16, /* a link with full LTO has none of the others */
};

#endif
