/* The few calls into LLVM that its C API lacks. */
#ifndef EW_IR_HOST_H
#define EW_IR_HOST_H

#include "ir/pass.h"

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Fails the compilation. */
void ew_host_error(LLVMModuleRef module, const char *message);

/* Runs LLVM's passes, named as for opt, on one function or on the module. */
void ew_host_run_function_passes(struct ew_host *host, LLVMValueRef function, const char *passes);
void ew_host_run_module_passes(struct ew_host *host, LLVMModuleRef module, const char *passes);

/* Puts a new block on every edge from `terminator` to its `index`th successor. */
LLVMBasicBlockRef ew_host_split_edge(LLVMValueRef terminator, unsigned index);

/* Splits a block before `at` around a new one, which runs if `condition` holds. */
LLVMBasicBlockRef ew_host_insert_if(LLVMValueRef condition, LLVMValueRef at);

void ew_host_keep_global(LLVMValueRef global);
void ew_host_exempt_from_sanitizers(LLVMValueRef global);
void ew_host_erase_named_metadata(LLVMModuleRef module, const char *name);
bool ew_host_is_library_function(const struct ew_host *host, LLVMValueRef function);
bool ew_host_has_type_prefix(LLVMValueRef function);
/* The number by which LLVM's value profiles know a function, also after link-time renaming. */
uint64_t ew_host_profile_id(LLVMValueRef function);
bool ew_host_is_artificial(LLVMValueRef function);
/* The file of the compile unit, for a function that has source locations. */
LLVMMetadataRef ew_host_unit_file(LLVMValueRef function);
LLVMValueRef ew_host_clone_function(LLVMValueRef function);

/* A copy in which a function keeps its body only if `keep` says so. */
LLVMModuleRef ew_host_clone_module(LLVMModuleRef module,
                                   bool (*keep)(void *context, LLVMValueRef global), void *context);

/* Whether the back end will lay out blocks by itself, with no order or map asked of it. */
bool ew_host_can_order_blocks(const struct ew_host *host);

/* Receives a block address map: each function, its blocks in order, and each block's edges. */
struct ew_block_map_reader {
    void *context;
    void (*function)(void *context, const char *name, size_t name_length);
    void (*block)(void *context, uint32_t id, uint32_t size_bytes, bool is_landing_pad,
                  bool jumps_indirectly);
    void (*edge)(void *context, uint32_t successor_id, double probability);
};

/* Runs the compiler's own back end on `module`, silently, and reads the block address map
 * of the result. All its functions must be in one section. */
void ew_host_map_blocks(struct ew_host *host, LLVMModuleRef module,
                        const struct ew_block_map_reader *reader);

/* Makes the coming code generation obey `list`, as for -fbasic-block-sections=list=FILE. */
void ew_host_order_blocks(struct ew_host *host, const char *list);

#ifdef __cplusplus
}
#endif

#endif
