#include "plugin/options.h"

#include "base/text/text.h"
#include "ir/embed.h"

static const char SETTINGS[] = "edgewise.settings";

/* With -ffat-lto-objects, the bitcode for the linker is put aside midway. The rest of the pipeline
 * makes machine code, for a link without LTO. */
static bool has_put_bitcode_aside(LLVMModuleRef module)
{
    for (LLVMValueRef global = LLVMGetLastGlobal(module); global;
         global = LLVMGetPreviousGlobal(global))
        if (LLVMGetSection(global) && strcmp(LLVMGetSection(global), ".llvm.lto") == 0)
            return true;
    return false;
}

int ew_read_settings(struct ew_job *job, const char *const *options, size_t option_count)
{
    ew_blobs embedded = option_count == 0 ? ew_embedded_blobs(job, SETTINGS) : (ew_blobs){0};
    int status = 0;
    for (size_t i = 0; i < option_count + embedded.count && status == 0; i++)
        status = ew_settings_parse(
            &job->settings,
            i < embedded.count ? ew_copy(&job->arena, embedded.at[i].data, embedded.at[i].size)
                               : options[i],
            &job->error);
    if (job->settings.stage == EW_BEFORE_LINK && has_put_bitcode_aside(job->module))
        job->settings.stage = EW_AT_LINK;
    return status;
}

enum ew_outcome ew_embed_settings(struct ew_job *job)
{
    struct ew_settings later = job->settings;
    later.stage = EW_AT_LINK;
    later.profile = NULL;
    ew_strings options = ew_settings_format(&job->arena, &later);
    EW_EACH (option, options)
        ew_embed_blob(job, SETTINGS, ew_bytes_of(*option));
    return EW_CHANGED;
}
