#include "ir/embed.h"

#include "base/text/text.h"

/* Uses module-level assembly, because IR globals can only go in sections that are loaded or that
 * the linker discards. */
void ew_embed_unloaded(struct ew_job *job, const char *section, struct ew_bytes bytes)
{
    enum { BYTES_ON_A_LINE = 256 };
    struct ew_writer text = {.arena = &job->arena};
    ew_text_format(&text, ".pushsection %s,\"\",%%progbits", section);
    for (size_t i = 0; i < bytes.size; i++)
        ew_text_number(&text, i % BYTES_ON_A_LINE ? "," : "\n.byte ", bytes.data[i]);
    ew_text(&text, "\n.popsection\n");
    LLVMAppendModuleInlineAsm(job->module, (const char *)text.at, text.count);
}

void ew_embed_blob(struct ew_job *job, const char *name, struct ew_bytes bytes)
{
    LLVMMetadataRef text =
        LLVMMDStringInContext2(job->context, (const char *)bytes.data, bytes.size);
    LLVMAddNamedMetadataOperand(
        job->module, name,
        LLVMMetadataAsValue(job->context, LLVMMDNodeInContext2(job->context, &text, 1)));
}

ew_blobs ew_embedded_blobs(struct ew_job *job, const char *name)
{
    ew_blobs blobs = {0};
    unsigned count = LLVMGetNamedMetadataNumOperands(job->module, name);
    LLVMValueRef *nodes = EW_NEW(&job->arena, LLVMValueRef, count);
    LLVMGetNamedMetadataOperands(job->module, name, nodes);
    for (unsigned i = 0; i < count; i++) {
        unsigned length;
        const char *text =
            LLVMGetMDString(ew_metadata_operands(&job->arena, nodes[i], &length)[0], &length);
        EW_PUSH(&job->arena, blobs, (struct ew_bytes){(const uint8_t *)text, length});
    }
    return blobs;
}

ew_blobs ew_take_blobs(struct ew_job *job, const char *name)
{
    ew_blobs blobs = ew_embedded_blobs(job, name);
    if (blobs.count > 0)
        ew_host_erase_named_metadata(job->module, name);
    return blobs;
}
