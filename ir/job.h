/* What every pass is given: the module, the settings and the compiler around it. */
#ifndef EW_IR_JOB_H
#define EW_IR_JOB_H

#include "base/arena.h"
#include "base/settings.h"
#include "ir/host.h"

struct ew_job {
    struct ew_host *host;
    LLVMModuleRef module;
    LLVMContextRef context;
    LLVMBuilderRef builder;
    struct ew_settings settings;
    struct ew_arena arena; /* freed when the pass ends */
    struct ew_error error;
};

#endif
