/* What every pass is given: the module, the settings and the compiler around it. */
#ifndef EW_IR_JOB_H
#define EW_IR_JOB_H

#include "base/bytes.h"
#include "ir/host.h"
#include "pipeline/settings.h"

struct ew_job {
    struct ew_host *host;
    LLVMModuleRef module;
    LLVMContextRef context;
    LLVMBuilderRef builder;
    struct ew_settings settings;
    bool checks;              /* checking mode: passes also verify their own invariants */
    struct ew_arena arena;    /* freed when the pass ends */
    struct ew_writer remarks; /* see opt/journal.h */
    struct ew_error error;
};

/* What a pass returns. After a failure, the job's `error` says why. */
enum ew_outcome { EW_FAILED = -1, EW_UNCHANGED, EW_CHANGED };

#endif
