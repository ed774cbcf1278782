/* Runs the passes of pipeline/passes.def, for plugin/register.cpp. */
#ifndef EW_PLUGIN_PASSES_H
#define EW_PLUGIN_PASSES_H

#include "ir/host.h"
#include "pipeline/points.h"

#ifdef __cplusplus
extern "C" {
#endif

/* One entry of a pipeline. In the compiler's own, each pass runs only if the settings call for it.
 * Under opt, it is asked for by name and always runs. */
struct ew_request {
    unsigned passes; /* a bit for each */
    bool by_name;
    int step; /* if the name is a step's, then the other steps are off; else -1 */
};

struct ew_request ew_request_at(enum ew_point point);

/* It has no passes unless the name is edgewise-PASS or edgewise-STEP. */
struct ew_request ew_request_named(const char *name);

/* `options` are the values of -edgewise=. `ran` has a bit for each pass that this pipeline has run,
 * and is updated. Returns whether the module changed. */
bool ew_request_run(struct ew_request request, struct ew_host *host, LLVMModuleRef module,
                    const char *const *options, size_t option_count, unsigned *ran);

#ifdef __cplusplus
}
#endif

#endif
