/* The kinds of value that a training build samples. A new kind needs a row in this table, code in
 * ir/sites.c to find its sites, a sampler in runtime/core/sample.c, and a pass that uses it. */
#ifndef EW_PROFDATA_MODEL_VALUE_KINDS_H
#define EW_PROFDATA_MODEL_VALUE_KINDS_H

#include <stdbool.h>
#include <stdint.h>

/* The numbers are stored in profiles. */
enum ew_site_kind { EW_CALL_SITE, EW_SIZE_SITE, EW_BRANCH_SITE, EW_VALUE_KIND_COUNT };

struct ew_value_kind {
    const char *name;    /* in `edgewise show` and in text profiles */
    const char *sampler; /* the runtime's function */
    /* Whether a function's description lists these sites. If not, they are chosen after inlining
     * and identified by a probe, and each inlined copy is sampled separately. */
    bool is_described;
    bool is_function;       /* a value is the ew_target_id of a function */
    uint32_t largest_value; /* larger values are clamped to this; 0 if unbounded */
    unsigned llvm_kind;     /* its number in LLVM's "VP" metadata, if it is described */
};

extern const struct ew_value_kind ew_value_kinds[EW_VALUE_KIND_COUNT];

#endif
