// Registers our passes with LLVM, and wraps the calls that ir/host.h lists. No logic lives here.
#include "ir/host.h"

#include <llvm-c/TargetMachine.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/DiagnosticHandler.h>
#include <llvm/IR/Module.h>
#include <llvm/Object/ELFObjectFile.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/ProfileData/InstrProf.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>
#if LLVM_VERSION_MAJOR >= 22
#include <llvm/Plugins/PassPlugin.h>
#else
#include <llvm/Passes/PassPlugin.h>
#endif

#include <map>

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
                if (ew_pass_point(i) == point)
                    passes.addPass(EdgewisePass{{}, &builder, i, false});
        };
    };
    builder.registerPipelineStartEPCallback(at(EW_PIPELINE_START));
    builder.registerPipelineEarlySimplificationEPCallback(at(EW_EARLY_SIMPLIFICATION));
    builder.registerOptimizerEarlyEPCallback(at(EW_OPTIMIZER_EARLY));
    builder.registerOptimizerLastEPCallback(at(EW_OPTIMIZER_LAST));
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

std::unique_ptr<MemoryBuffer> compile_with_map(TargetMachine *target, Module *module)
{
    LLVMContext &context = module->getContext();
    std::unique_ptr<DiagnosticHandler> handler = context.getDiagnosticHandler();
    context.setDiagnosticHandler(std::make_unique<Silence>());
    TargetOptions saved = target->Options;
    target->Options.BBAddrMap = true;
    target->Options.MCOptions.SplitDwarfFile.clear();
    cl::Option *features = cl::getRegisteredOptions()["pgo-analysis-map"];
    features->addOccurrence(0, "", "br-prob");

    char *message = nullptr;
    LLVMMemoryBufferRef object = nullptr;
    LLVMTargetMachineEmitToMemoryBuffer(reinterpret_cast<LLVMTargetMachineRef>(target),
                                        wrap(module), LLVMObjectFile, &message, &object);
    free(message);

    features->reset();
    target->Options = saved;
    context.setDiagnosticHandler(std::move(handler));
    return std::unique_ptr<MemoryBuffer>(unwrap(object));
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
           !target->Options.BBAddrMap && !target->Options.EnableMachineFunctionSplitter;
}

void ew_host_map_blocks(ew_host *host, LLVMModuleRef module, const ew_block_map_reader *reader)
{
    std::unique_ptr<MemoryBuffer> bytes = compile_with_map(host->target, unwrap(module));
    auto file = expectedToOptional(object::ObjectFile::createELFObjectFile(*bytes));
    if (!file)
        return;
    const auto &elf = cast<object::ELFObjectFileBase>(**file);
    std::map<uint64_t, StringRef> names;
    for (const object::ELFSymbolRef &symbol : elf.symbols()) {
        StringRef name = cantFail(symbol.getName());
        if (symbol.getELFType() == ELF::STT_FUNC && symbol.getSize() > 0 &&
            unwrap(module)->getFunction(name))
            names[cantFail(symbol.getValue())] = name;
    }
    std::vector<object::PGOAnalysisMap> analyses;
    auto maps = expectedToOptional(elf.readBBAddrMap(std::nullopt, &analyses));
    for (size_t f = 0; maps && f < maps->size(); f++) {
        StringRef name = names[(*maps)[f].getFunctionAddress()];
        reader->function(reader->context, name.data(), name.size());
        for (auto [block, analysis] : zip((*maps)[f].getBBEntries(), analyses[f].BBEntries)) {
            reader->block(reader->context, block.ID, block.Size, block.isEHPad(),
                          block.hasIndirectBranch());
            for (const auto &next : analysis.Successors)
                reader->edge(reader->context, next.ID,
                             double(next.Prob.getNumerator()) /
                                 BranchProbability::getDenominator());
        }
    }
}

void ew_host_order_blocks(ew_host *host, const char *list)
{
    host->target->Options.BBSections = BasicBlockSection::List;
    host->target->Options.BBSectionsFuncListBuf = MemoryBuffer::getMemBufferCopy(list, "edgewise");
}
