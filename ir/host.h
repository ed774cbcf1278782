/* The calls into LLVM that its C API lacks. ir/llvm/ wraps them, and decides nothing. */
#ifndef EW_IR_HOST_H
#define EW_IR_HOST_H

#include "cfg/block_map.h"

#include <llvm-c/Types.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The compiler that is running us: its pass builder, analyses and target. */
struct ew_host;

/* The value of LLVM's `memory` attribute for "reads and writes only memory that the module cannot
 * reach". The encoding is private to LLVM, so the plugin checks it when it is loaded. */
#define EW_TOUCHES_HIDDEN_MEMORY (3u << 2)

/* The same for "only reads what its arguments point to". */
#define EW_READS_ARGUMENT_MEMORY 1u

/* Fails the compilation. */
void ew_host_error(LLVMModuleRef module, const char *message);

/* Runs LLVM's passes, named as for opt, on one function or on the module. Returns whether they
 * changed it. */
bool ew_host_run_function_passes(struct ew_host *host, LLVMValueRef function, const char *passes);
bool ew_host_run_module_passes(struct ew_host *host, LLVMModuleRef module, const char *passes);

/* Drops what LLVM has cached about the module, after a change to it. */
void ew_host_forget_analyses(struct ew_host *host, LLVMModuleRef module);

/* Puts a new block on every edge from `terminator` to its `index`th successor. */
LLVMBasicBlockRef ew_host_split_edge(LLVMValueRef terminator, unsigned index);

/* Splits a block before `at` around a new one, which runs if `condition` holds. */
LLVMBasicBlockRef ew_host_insert_if(LLVMValueRef condition, LLVMValueRef at);

/* The same with two new blocks: the first runs if `condition` holds, and the second if not. */
void ew_host_insert_if_else(LLVMValueRef condition, LLVMValueRef at, LLVMBasicBlockRef arms[2]);

/* Copies blocks within their function. The copies refer to each other where the originals do. */
void ew_host_copy_blocks(const LLVMBasicBlockRef *blocks, size_t count, LLVMBasicBlockRef *copies);

/* Moves all of a block but its terminator, less what held only on the way through that block. */
void ew_host_hoist_block(LLVMBasicBlockRef block, LLVMValueRef before);

/* Has each debug record that uses `value` use what `replacement` gives for the record's block. */
void ew_host_rewrite_debug_uses(LLVMValueRef value,
                                LLVMValueRef (*replacement)(void *context, LLVMBasicBlockRef block),
                                void *context);

/* What an instruction gives for these constant operands; NULL if LLVM cannot tell. */
LLVMValueRef ew_host_fold(LLVMValueRef instruction, LLVMValueRef *operands);

/* Whether two instructions differ at most in their operands, flags and alignment. */
bool ew_host_same_operation(LLVMValueRef a, LLVMValueRef b);

/* Removes the flags, attributes and metadata that make a result poison or undefined. */
void ew_host_drop_assumptions(LLVMValueRef instruction);

/* The value for which a switch goes to its `index`th successor; that must not be the default. */
LLVMValueRef ew_host_case_value(LLVMValueRef choice, unsigned index);

void ew_host_remove_incoming(LLVMValueRef phi, unsigned index);
/* Of an `indirectbr`. Its last destination takes the place of the one removed. */
void ew_host_remove_destination(LLVMValueRef branch, unsigned index);
void ew_host_remove_dead_blocks(LLVMValueRef function);
bool ew_host_has_address_taken(LLVMBasicBlockRef block);
bool ew_host_is_interposable(LLVMValueRef function);
/* As -fno-plt does for the calls that the back end itself makes. */
void ew_host_bind_runtime_calls(LLVMModuleRef module);

void ew_host_keep_global(LLVMValueRef global);
/* Erases the variables that `is_unwanted` picks. Only the list of those to keep may still use them.
 */
void ew_host_erase_globals(LLVMModuleRef module, bool (*is_unwanted)(LLVMValueRef global));
void ew_host_exempt_from_sanitizers(LLVMValueRef global);
void ew_host_erase_named_metadata(LLVMModuleRef module, const char *name);
bool ew_host_is_library_function(const struct ew_host *host, LLVMValueRef function);
/* The most times that a loop's header can run for one entry, as far as LLVM can prove; else
 * UINT64_MAX. The function must not have changed since LLVM last analysed it. */
uint64_t ew_host_most_trips(const struct ew_host *host, LLVMBasicBlockRef header);
bool ew_host_has_metadata(LLVMValueRef global, const char *kind);
/* The number by which LLVM's value profiles know a function, also after link-time renaming. */
uint64_t ew_host_profile_id(LLVMValueRef function);
/* The same for a function of another module, given as NAME, or as FILE;NAME if it is static. */
uint64_t ew_host_profile_id_of_name(const char *name);
/* A C++ name as the source has it, or only the class or namespace of the function that it names.
 * NULL if it is no such name; else the caller frees it. */
char *ew_host_demangle(const char *name, bool only_context);
bool ew_host_is_artificial(LLVMValueRef function);
/* The file of the compile unit, for a function that has source locations. */
LLVMMetadataRef ew_host_unit_file(LLVMValueRef function);
LLVMValueRef ew_host_clone_function(LLVMValueRef function);

/* A copy in which a function keeps its body only if `keep` says so. */
LLVMModuleRef ew_host_clone_module(LLVMModuleRef module,
                                   bool (*keep)(void *context, LLVMValueRef global), void *context);

/* A special case list, read from several files; NULL if one is missing or malformed. */
struct ew_host_list *ew_host_list_open(const char *const *paths, size_t count);
void ew_host_list_close(struct ew_host_list *list);
/* Whether a line PREFIX:PATTERN=CATEGORY in the section has a pattern that matches `text`. */
bool ew_host_list_has(const struct ew_host_list *list, const char *section, const char *prefix,
                      const char *text, const char *category);

uint32_t ew_host_crc32(const char *text);

bool ew_host_targets_elf(LLVMModuleRef module);

struct ew_back_end {
    bool exists;
    bool has_block_sections; /* -fbasic-block-sections */
    bool splits_functions;   /* -fsplit-machine-functions */
};
struct ew_back_end ew_host_back_end(const struct ew_host *host);

/* Runs the compiler's own back end on `module`, silently, and reports its machine blocks. All its
 * functions must be in one section. False if the back end has no place to report from. */
bool ew_host_map_blocks(struct ew_host *host, LLVMModuleRef module, struct ew_block_map *map);

/* Makes the coming code generation obey `list`, as for -fbasic-block-sections=list=FILE. */
void ew_host_order_blocks(struct ew_host *host, const char *list);

#ifdef __cplusplus
}
#endif

#endif
