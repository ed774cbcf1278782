/* What a pass is. plugin/passes.c holds the one table; ir/host.cpp hands it to LLVM. */
#ifndef EW_IR_PASS_H
#define EW_IR_PASS_H

#include <llvm-c/Types.h>
#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The compiler that is running us: its pass builder, analyses and target. */
struct ew_host;

/* Places in the compiler's pipeline, in order. */
enum ew_point { // NOLINT(performance-enum-size): C11 has no smaller enum
    EW_PIPELINE_START = 1,
    EW_EARLY_SIMPLIFICATION = 2,
    EW_OPTIMIZER_EARLY = 4, /* after inlining */
    EW_OPTIMIZER_LAST = 8,
    EW_FULL_LTO_LAST = 16, /* that link has none of the others */
};

/* The table's names, NULL past its end; and the places of each. */
const char *ew_pass_name(size_t index);
unsigned ew_pass_points(size_t index);

/* `options` are the values of -edgewise=. A pass in the compiler's pipeline runs only if they
 * call for it; one that was asked for `by_name` always runs. Returns whether it ran. */
bool ew_pass_run(size_t index, struct ew_host *host, LLVMModuleRef module,
                 const char *const *options, size_t option_count, bool by_name);

#ifdef __cplusplus
}
#endif

#endif
