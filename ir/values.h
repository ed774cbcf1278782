/* Small conveniences over LLVM's C API: walking, attributes and metadata. */
#ifndef EW_IR_VALUES_H
#define EW_IR_VALUES_H

#include "base/map.h"
#include "ir/job.h"

#include <llvm-c/Core.h>

#define EW_EACH_FUNCTION(function, module)                                                         \
    for (LLVMValueRef function = LLVMGetFirstFunction(module); (function);                         \
         (function) = LLVMGetNextFunction(function))
#define EW_EACH_BLOCK(block, function)                                                             \
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); (block);                      \
         (block) = LLVMGetNextBasicBlock(block))
#define EW_EACH_INSTRUCTION(instruction, block)                                                    \
    for (LLVMValueRef instruction = LLVMGetFirstInstruction(block); (instruction);                 \
         (instruction) = LLVMGetNextInstruction(instruction))
#define EW_EACH_PHI(phi, block)                                                                    \
    for (LLVMValueRef phi = LLVMGetFirstInstruction(block); LLVMIsAPHINode(phi);                   \
         (phi) = LLVMGetNextInstruction(phi))

typedef EW_VECTOR(LLVMValueRef) ew_values;

const char *ew_name_of(LLVMValueRef value);
bool ew_has_local_linkage(LLVMValueRef global);
bool ew_has_address_taken(LLVMValueRef function);
bool ew_is_call(LLVMValueRef value); /* call, invoke or callbr */

/* The function that a call names, or NULL if it is indirect or is assembly. */
LLVMValueRef ew_callee_of(LLVMValueRef call);
bool ew_calls_intrinsic(LLVMValueRef call);
/* Whether any value is a plain call of a function whose name starts so. */
bool ew_calls_named(LLVMValueRef value, const char *prefix);

/* Function attributes, of a function or of one call site. */
enum ew_attribute {
    EW_COLD,
    EW_HOT,
    EW_INLINE_HINT,
    EW_MEMORY,
    EW_NAKED,
    EW_NO_CALLBACK,
    EW_NO_FREE,
    EW_NO_INLINE,
    EW_NO_LAZY_BINDING,
    EW_NO_MERGE,
    EW_NO_PROFILE,
    EW_NO_RETURN,
    EW_NO_SYNC,
    EW_NO_UNWIND,
    EW_OPT_NONE,
    EW_RETURNS_TWICE,
    EW_SPECULATABLE,
    EW_UNSPLIT_COROUTINE,
    EW_WILL_RETURN,
    EW_ATTRIBUTE_COUNT
};

LLVMAttributeRef ew_attribute_get(LLVMValueRef holder, enum ew_attribute attribute);
void ew_attribute_set(LLVMValueRef holder, enum ew_attribute attribute, uint64_t value);
void ew_attribute_remove(LLVMValueRef holder, enum ew_attribute attribute);
/* The value of one of a function's named attributes; NULL if it has none. It lasts as long as the
 * context. */
const char *ew_string_attribute(LLVMValueRef function, const char *name);
/* Whether a call site or its callee has the attribute. */
bool ew_call_has(LLVMValueRef call, enum ew_attribute attribute);

/* The function of this name, declared if the module lacks it. */
LLVMValueRef ew_declare(struct ew_job *job, const char *name, LLVMTypeRef result,
                        LLVMTypeRef *parameters, unsigned parameter_count);
LLVMValueRef ew_build_call(struct ew_job *job, LLVMValueRef function, LLVMValueRef *arguments);

/* Calls an intrinsic that is overloaded on the type of its first argument. */
LLVMValueRef ew_build_intrinsic(struct ew_job *job, const char *name, LLVMValueRef *arguments);

/* What is built next goes before `instruction`, and belongs to no source line. */
void ew_build_before(struct ew_job *job, LLVMValueRef instruction);

/* Puts an empty phi first in the block, ahead of any debug records, which must not precede it. */
LLVMValueRef ew_build_phi(struct ew_job *job, LLVMBasicBlockRef block, LLVMTypeRef type);

/* The first instruction of a block before which others may be put. */
LLVMValueRef ew_block_start(LLVMBasicBlockRef block);

/* `block` is one of the phi's. */
LLVMValueRef ew_incoming_from(LLVMValueRef phi, LLVMBasicBlockRef block);

/* Makes the edges from one block to `old` go to `target`. No phi changes. */
void ew_redirect(LLVMBasicBlockRef from, LLVMBasicBlockRef old, LLVMBasicBlockRef target);

/* 0 without debug information. */
uint32_t ew_first_line(LLVMBasicBlockRef block);

LLVMValueRef ew_int(struct ew_job *job, unsigned bits, uint64_t value);

unsigned ew_metadata_kind(LLVMContextRef context, const char *name);
LLVMMetadataRef ew_metadata_string(struct ew_job *job, const char *text);
/* !{!"tag", iBITS value, ...} */
LLVMMetadataRef ew_tagged_numbers(struct ew_job *job, const char *tag, unsigned bits,
                                  const uint64_t *values, size_t count);
void ew_set_metadata(struct ew_job *job, LLVMValueRef instruction, const char *kind,
                     LLVMMetadataRef node);
LLVMValueRef *ew_metadata_operands(struct ew_arena *arena, LLVMValueRef node, unsigned *count);
/* Whether a node's first operand is this string. */
bool ew_metadata_has_tag(const LLVMValueRef *operands, unsigned count, const char *tag);
bool ew_has_module_flag(LLVMModuleRef module, const char *name);

void ew_set_entry_count(struct ew_job *job, LLVMValueRef function, uint64_t count);
/* 0 if the function has none. */
uint64_t ew_entry_count(struct ew_job *job, LLVMValueRef function);

#endif
