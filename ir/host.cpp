// Registers our passes with LLVM, and wraps the calls that ir/host.h lists. No logic lives here.
#include "ir/host.h"

#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/CodeGen/MachineFunctionPass.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/DiagnosticHandler.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Module.h>
#include <llvm/Object/ELFObjectFile.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/ProfileData/InstrProf.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>
#if LLVM_VERSION_MAJOR >= 22
#include <llvm/Plugins/PassPlugin.h>
#else
#include <llvm/Passes/PassPlugin.h>
#endif

using namespace llvm;

struct ew_host {
    PassBuilder *builder;
    ModuleAnalysisManager *analyses;
    TargetMachine *target;
};

namespace
{

// NOLINTNEXTLINE(bugprone-throwing-static-initialization): LLVM's way; it does not throw
cl::list<std::string> options("edgewise", cl::desc("An Edgewise setting"),
                              cl::value_desc("name=value"));

// PassBuilder has no accessor for its target. An explicit instantiation may name a private member.
TargetMachine *target_of(PassBuilder &builder);
template <TargetMachine *PassBuilder::*member> struct TargetAccess {
    friend TargetMachine *target_of(PassBuilder &builder)
    {
        return builder.*member;
    }
};
template struct TargetAccess<&PassBuilder::TM>;

struct EdgewisePass : PassInfoMixin<EdgewisePass> {
    PassBuilder *builder;
    size_t index;
    bool by_name;

    PreservedAnalyses run(Module &module, ModuleAnalysisManager &analyses) const
    {
        std::vector<const char *> values;
        for (const std::string &option : options)
            values.push_back(option.c_str());
        ew_host host = {builder, &analyses, target_of(*builder)};
        bool ran = ew_pass_run(index, &host, wrap(&module), values.data(), values.size(), by_name);
        return ran ? PreservedAnalyses::none() : PreservedAnalyses::all();
    }

    static bool isRequired()
    {
        return true;
    }
};

void register_passes(PassBuilder &builder)
{
    auto at = [&builder](ew_point point) {
        return [&builder, point](ModulePassManager &passes, auto...) {
            for (size_t i = 0; ew_pass_name(i); i++)
                if (ew_pass_points(i) & point)
                    passes.addPass(EdgewisePass{{}, &builder, i, false});
        };
    };
    builder.registerPipelineStartEPCallback(at(EW_PIPELINE_START));
    builder.registerPipelineEarlySimplificationEPCallback(at(EW_EARLY_SIMPLIFICATION));
    builder.registerOptimizerEarlyEPCallback(at(EW_OPTIMIZER_EARLY));
    builder.registerOptimizerLastEPCallback(at(EW_OPTIMIZER_LAST));
    builder.registerFullLinkTimeOptimizationLastEPCallback(at(EW_FULL_LTO_LAST));
    builder.registerPipelineParsingCallback(
        [&builder](StringRef name, ModulePassManager &passes, auto) {
            for (size_t i = 0; ew_pass_name(i); i++) {
                if (name == ew_pass_name(i)) {
                    passes.addPass(EdgewisePass{{}, &builder, i, true});
                    return true;
                }
            }
            return false;
        });
}

FunctionAnalysisManager &function_analyses(const ew_host *host, Function &function)
{
    return host->analyses->getResult<FunctionAnalysisManagerModuleProxy>(*function.getParent())
        .getManager();
}

struct Silence : DiagnosticHandler {
    bool handleDiagnostics(const DiagnosticInfo &) override
    {
        return true;
    }
};

struct BlockReporter : MachineFunctionPass {
    static inline char id;
    ew_block_map *map;

    explicit BlockReporter(ew_block_map *receiver) : MachineFunctionPass(id), map(receiver)
    {
    }

    bool runOnMachineFunction(MachineFunction &function) override
    {
        auto has_code = [](auto &block) {
            return any_of(block, [](auto &at) { return !at.isMetaInstruction(); });
        };
        if (none_of(function, has_code)) // the address map leaves it out
            return false;
        ew_block_map_add_function(map, function.getName().str().c_str());
        for (const MachineBasicBlock &block : function) {
            auto located = find_if(block, [](auto &at) {
                return !at.isMetaInstruction() && at.getDebugLoc() && at.getDebugLoc().getLine();
            });
            auto is_unique = [](auto &at) {
                return at.isNotDuplicable() && !at.isCFIInstruction();
            };
            ew_machine_block facts = {};
            facts.id = block.getBBID()->BaseID;
            facts.line = located == block.end() ? 0 : located->getDebugLoc().getLine();
            facts.is_landing_pad = block.isEHPad();
            facts.jumps_indirectly = !block.empty() && block.back().isIndirectBranch();
            facts.can_be_copied = none_of(block, is_unique) &&
                                  !block.isMachineBlockAddressTaken() &&
                                  !block.isInlineAsmBrIndirectTarget();
            ew_block_map_add_block(map, &facts);
            for (auto next = block.succ_begin(); next != block.succ_end(); ++next)
                ew_block_map_add_edge(map, (*next)->getBBID()->BaseID,
                                      double(block.getSuccProbability(next).getNumerator()) /
                                          BranchProbability::getDenominator());
        }
        return false;
    }
};

// The back end's pipeline, with the reporter just before each function is freed.
struct ReportingPipeline : legacy::PassManager {
    ew_block_map *map = nullptr;

    void add(Pass *pass) override
    {
        if (pass->getPassName() == "Free MachineFunction")
            legacy::PassManager::add(new BlockReporter(map));
        legacy::PassManager::add(pass);
    }
};

void compile_with_map(TargetMachine *target, Module &module, ew_block_map *map,
                      raw_pwrite_stream &object)
{
    LLVMContext &context = module.getContext();
    std::unique_ptr<DiagnosticHandler> handler = context.getDiagnosticHandler();
    context.setDiagnosticHandler(std::make_unique<Silence>());
    TargetOptions saved = target->Options;
    target->Options.BBAddrMap = true;
    target->Options.MCOptions.SplitDwarfFile.clear();
    ReportingPipeline pipeline;
    pipeline.map = map;
    if (!target->addPassesToEmitFile(pipeline, object, nullptr, CodeGenFileType::ObjectFile))
        pipeline.run(module);
    target->Options = saved;
    context.setDiagnosticHandler(std::move(handler), /*RespectFilters=*/true);
}

} // namespace

extern "C" __attribute__((visibility("default"))) PassPluginLibraryInfo llvmGetPassPluginInfo()
{
    PassPluginLibraryInfo info = {};
    info.APIVersion = LLVM_PLUGIN_API_VERSION;
    info.PluginName = "edgewise";
    info.PluginVersion = PACKAGE_VERSION;
    info.RegisterPassBuilderCallbacks = register_passes;
    return info;
}

void ew_host_error(LLVMModuleRef module, const char *message)
{
    unwrap(module)->getContext().emitError(message);
}

void ew_host_run_function_passes(ew_host *host, LLVMValueRef function, const char *passes)
{
    Function &body = *unwrap<Function>(function);
    FunctionAnalysisManager &analyses = function_analyses(host, body);
    FunctionPassManager manager;
    cantFail(host->builder->parsePassPipeline(manager, passes));
    analyses.invalidate(body, PreservedAnalyses::none());
    manager.run(body, analyses);
}

void ew_host_run_module_passes(ew_host *host, LLVMModuleRef module, const char *passes)
{
    ModulePassManager manager;
    cantFail(host->builder->parsePassPipeline(manager, passes));
    host->analyses->invalidate(*unwrap(module), PreservedAnalyses::none());
    manager.run(*unwrap(module), *host->analyses);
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

void ew_host_remove_incoming(LLVMValueRef phi, unsigned index)
{
    unwrap<PHINode>(phi)->removeIncomingValue(index, false);
}

void ew_host_remove_dead_blocks(LLVMValueRef function)
{
    EliminateUnreachableBlocks(*unwrap<Function>(function), nullptr, true);
}

bool ew_host_has_address_taken(LLVMBasicBlockRef block)
{
    return unwrap(block)->hasAddressTaken();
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

void ew_host_exempt_from_sanitizers(LLVMValueRef global)
{
    unwrap<GlobalValue>(global)->setNoSanitizeMetadata();
}

void ew_host_erase_named_metadata(LLVMModuleRef module, const char *name)
{
    unwrap(module)->getNamedMetadata(name)->eraseFromParent();
}

bool ew_host_is_library_function(const ew_host *host, LLVMValueRef function)
{
    Function &declared = *unwrap<Function>(function);
    LibFunc known;
    const TargetLibraryInfo &library =
        function_analyses(host, declared).getResult<TargetLibraryAnalysis>(declared);
    return library.getLibFunc(declared, known) && library.has(known);
}

bool ew_host_has_type_prefix(LLVMValueRef function)
{
    return unwrap<Function>(function)->hasMetadata(LLVMContext::MD_func_sanitize) ||
           unwrap<Function>(function)->hasMetadata(LLVMContext::MD_kcfi_type);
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

bool ew_host_can_order_blocks(const ew_host *host)
{
    const TargetMachine *target = host->target;
    return target && target->Options.BBSections == BasicBlockSection::None &&
           !target->Options.EnableMachineFunctionSplitter;
}

void ew_host_map_blocks(ew_host *host, LLVMModuleRef module, ew_block_map *map)
{
    SmallString<0> bytes;
    raw_svector_ostream stream(bytes);
    compile_with_map(host->target, *unwrap(module), map, stream);
    auto file = expectedToOptional(object::ObjectFile::createELFObjectFile({bytes, ""}));
    if (!file)
        return;
    auto functions = expectedToOptional(cast<object::ELFObjectFileBase>(**file).readBBAddrMap());
    for (size_t f = 0; functions && f < functions->size(); f++)
        for (const auto &block : (*functions)[f].getBBEntries())
            ew_block_map_add_size(map, block.ID, block.Size);
}

void ew_host_order_blocks(ew_host *host, const char *list)
{
    host->target->Options.BBSections = BasicBlockSection::List;
    host->target->Options.BBSectionsFuncListBuf = MemoryBuffer::getMemBufferCopy(list, "edgewise");
}
