// Edits and queries of the IR that LLVM's C API lacks.
#include "ir/host.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/ProfileData/InstrProf.h>
#include <llvm/TargetParser/Triple.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

using namespace llvm;

void ew_host_error(LLVMModuleRef module, const char *message)
{
    unwrap(module)->getContext().emitError(message);
}

LLVMBasicBlockRef ew_host_split_edge(LLVMValueRef terminator, unsigned index)
{
    return wrap(SplitKnownCriticalEdge(
        unwrap<Instruction>(terminator), index,
        CriticalEdgeSplittingOptions().setMergeIdenticalEdges().setKeepOneInputPHIs()));
}

LLVMBasicBlockRef ew_host_insert_if(LLVMValueRef condition, LLVMValueRef at)
{
    return wrap(
        SplitBlockAndInsertIfThen(unwrap(condition), unwrap<Instruction>(at)->getIterator(), false)
            ->getParent());
}

void ew_host_insert_if_else(LLVMValueRef condition, LLVMValueRef at, LLVMBasicBlockRef arms[2])
{
    Instruction *ends[2];
    SplitBlockAndInsertIfThenElse(unwrap(condition), unwrap<Instruction>(at)->getIterator(),
                                  &ends[0], &ends[1]);
    arms[0] = wrap(ends[0]->getParent());
    arms[1] = wrap(ends[1]->getParent());
}

void ew_host_copy_blocks(const LLVMBasicBlockRef *blocks, size_t count, LLVMBasicBlockRef *copies)
{
    ValueToValueMapTy map;
    SmallVector<BasicBlock *> made;
    for (size_t i = 0; i < count; i++) {
        made.push_back(CloneBasicBlock(unwrap(blocks[i]), map, "", unwrap(blocks[i])->getParent()));
        map[unwrap(blocks[i])] = made.back();
        copies[i] = wrap(made.back());
    }
    remapInstructionsInBlocks(made, map);
}

void ew_host_hoist_block(LLVMBasicBlockRef block, LLVMValueRef before)
{
    Instruction *at = unwrap<Instruction>(before);
    hoistAllInstructionsInto(at->getParent(), at, unwrap(block));
}

void ew_host_rewrite_debug_uses(LLVMValueRef value,
                                LLVMValueRef (*replacement)(void *, LLVMBasicBlockRef),
                                void *context)
{
    LocalAsMetadata *used = LocalAsMetadata::getIfExists(unwrap(value));
    if (!used)
        return;
    SmallSetVector<DbgVariableRecord *, 4> records;
    for (DbgVariableRecord *record : used->getAllDbgVariableRecordUsers())
        records.insert(record);
    for (Metadata *list : used->getAllArgListUsers())
        for (DbgVariableRecord *record : cast<DIArgList>(list)->getAllDbgVariableRecordUsers())
            records.insert(record);
    for (DbgVariableRecord *record : records)
        record->replaceVariableLocationOp(unwrap(value),
                                          unwrap(replacement(context, wrap(record->getParent()))));
}

LLVMValueRef ew_host_fold(LLVMValueRef instruction, LLVMValueRef *operands)
{
    Instruction *folded = unwrap<Instruction>(instruction);
    unsigned count = folded->getNumOperands();
    return wrap(ConstantFoldInstOperands(folded, {unwrap<Constant>(operands, count), count},
                                         folded->getModule()->getDataLayout()));
}

bool ew_host_same_operation(LLVMValueRef a, LLVMValueRef b)
{
    return unwrap<Instruction>(a)->isSameOperationAs(unwrap<Instruction>(b),
                                                     Instruction::CompareIgnoringAlignment);
}

void ew_host_drop_assumptions(LLVMValueRef instruction)
{
    unwrap<Instruction>(instruction)->dropPoisonGeneratingAnnotations();
    unwrap<Instruction>(instruction)->dropUBImplyingAttrsAndMetadata();
}

LLVMValueRef ew_host_case_value(LLVMValueRef choice, unsigned index)
{
    return wrap(
        SwitchInst::CaseIt::fromSuccessorIndex(unwrap<SwitchInst>(choice), index)->getCaseValue());
}

void ew_host_remove_incoming(LLVMValueRef phi, unsigned index)
{
    unwrap<PHINode>(phi)->removeIncomingValue(index, false);
}

void ew_host_remove_destination(LLVMValueRef branch, unsigned index)
{
    IndirectBrInst *jump = unwrap<IndirectBrInst>(branch);
    jump->getDestination(index)->removePredecessor(jump->getParent(), /*KeepOneInputPHIs=*/true);
    jump->removeDestination(index);
}

void ew_host_remove_dead_blocks(LLVMValueRef function)
{
    EliminateUnreachableBlocks(*unwrap<Function>(function), nullptr, true);
}

bool ew_host_has_address_taken(LLVMBasicBlockRef block)
{
    return unwrap(block)->hasAddressTaken();
}

bool ew_host_targets_elf(LLVMModuleRef module)
{
    return Triple(unwrap(module)->getTargetTriple()).isOSBinFormatELF();
}

bool ew_host_is_interposable(LLVMValueRef function)
{
    return unwrap<Function>(function)->isInterposable();
}

void ew_host_bind_runtime_calls(LLVMModuleRef module)
{
    if (!unwrap(module)->getRtLibUseGOT())
        unwrap(module)->setRtLibUseGOT();
}

void ew_host_keep_global(LLVMValueRef global)
{
    appendToUsed(*unwrap<GlobalValue>(global)->getParent(), {unwrap<GlobalValue>(global)});
}

void ew_host_erase_globals(LLVMModuleRef module, bool (*is_unwanted)(LLVMValueRef))
{
    removeFromUsedLists(*unwrap(module), [=](Constant *used) { return is_unwanted(wrap(used)); });
    for (GlobalVariable &global : make_early_inc_range(unwrap(module)->globals())) {
        if (!is_unwanted(wrap(&global)))
            continue;
        Comdat *group = global.getComdat();
        global.removeDeadConstantUsers();
        global.eraseFromParent();
        if (group && group->getUsers().empty())
            unwrap(module)->getComdatSymbolTable().erase(group->getName());
    }
}

void ew_host_exempt_from_sanitizers(LLVMValueRef global)
{
    unwrap<GlobalValue>(global)->setNoSanitizeMetadata();
}

void ew_host_erase_named_metadata(LLVMModuleRef module, const char *name)
{
    unwrap(module)->getNamedMetadata(name)->eraseFromParent();
}

bool ew_host_has_metadata(LLVMValueRef global, const char *kind)
{
    return unwrap<GlobalObject>(global)->hasMetadata(kind);
}

uint64_t ew_host_profile_id(LLVMValueRef function)
{
    std::string name = getIRPGOFuncName(*unwrap<Function>(function));
    createPGOFuncNameMetadata(*unwrap<Function>(function), name);
    return IndexedInstrProf::ComputeHash(name);
}

uint64_t ew_host_profile_id_of_name(const char *name)
{
    return IndexedInstrProf::ComputeHash(name);
}

bool ew_host_is_artificial(LLVMValueRef function)
{
    const DISubprogram *source = unwrap<Function>(function)->getSubprogram();
    return source && source->isArtificial();
}

LLVMMetadataRef ew_host_unit_file(LLVMValueRef function)
{
    return wrap(unwrap<Function>(function)->getSubprogram()->getUnit()->getFile());
}

LLVMValueRef ew_host_clone_function(LLVMValueRef function)
{
    ValueToValueMapTy map;
    return wrap(CloneFunction(unwrap<Function>(function), map));
}

LLVMModuleRef ew_host_clone_module(LLVMModuleRef module, bool (*keep)(void *, LLVMValueRef),
                                   void *context)
{
    ValueToValueMapTy map;
    auto keeps = [=](const GlobalValue *global) { return keep(context, wrap(global)); };
    return wrap(CloneModule(*unwrap(module), map, keeps).release());
}
