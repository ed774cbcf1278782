// Registers our passes with LLVM's pass builder.
#include "ir/llvm/host.hpp"
#include "opt/transform/guards.h"
#include "plugin/passes.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/ModRef.h>
#if LLVM_VERSION_MAJOR >= 22
#include <llvm/Plugins/PassPlugin.h>
#else
#include <llvm/Passes/PassPlugin.h>
#endif

using namespace llvm;

namespace
{

// NOLINTNEXTLINE(bugprone-throwing-static-initialization): LLVM's way; it does not throw
cl::list<std::string> options("edgewise", cl::desc("An Edgewise setting"),
                              cl::value_desc("name=value"));

// PassBuilder has no accessor for its target. An explicit instantiation may name a private member,
// and does not compile if that member goes.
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
    ew_request request;
    std::shared_ptr<unsigned> ran;

    PreservedAnalyses run(Module &module, ModuleAnalysisManager &analyses) const
    {
        std::vector<const char *> values;
        for (const std::string &option : options)
            values.push_back(option.c_str());
        ew_host host = {builder, &analyses, target_of(*builder)};
        bool changed =
            ew_request_run(request, &host, wrap(&module), values.data(), values.size(), ran.get());
        return changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
    }

    static bool isRequired()
    {
        return true;
    }
};

// LLVM has no extension point around its own loop rotation, but it reports each run of it.
void watch_rotation(PassInstrumentationCallbacks &callbacks)
{
    struct Watched {
        WeakVH preheader, test;
        LLVMValueRef weights = nullptr;
    };
    auto watched = std::make_shared<Watched>();
    callbacks.registerBeforeNonSkippedPassCallback([watched](StringRef pass, Any unit) {
        const Loop **loop = pass == "LoopRotatePass" ? any_cast<const Loop *>(&unit) : nullptr;
        if (!loop)
            return;
        SmallVector<BasicBlock *> exiting;
        (*loop)->getExitingBlocks(exiting);
        Instruction *test = (*loop)->getHeader()->getTerminator();
        if (LLVMValueRef weights = ew_weights_to_keep(wrap(test), exiting.size()))
            *watched = {(*loop)->getLoopPreheader(), test, weights};
    });
    callbacks.registerAfterPassCallback([watched](StringRef pass, auto &&...) {
        if (!watched->weights || pass != "LoopRotatePass")
            return;
        if (watched->preheader && watched->test)
            ew_weigh_guard(wrap(cast<BasicBlock>(watched->preheader)->getTerminator()),
                           wrap(static_cast<Value *>(watched->test)), watched->weights);
        *watched = {};
    });
}

void register_passes(PassBuilder &builder)
{
    if (MemoryEffects::inaccessibleMemOnly().toIntValue() != EW_TOUCHES_HIDDEN_MEMORY ||
        MemoryEffects::argMemOnly(ModRefInfo::Ref).toIntValue() != EW_READS_ARGUMENT_MEMORY)
        report_fatal_error("edgewise: this LLVM encodes the memory attribute in an unknown way");
    if (PassInstrumentationCallbacks *callbacks = builder.getPassInstrumentationCallbacks())
        watch_rotation(*callbacks);
    auto ran = std::make_shared<unsigned>(0);
    auto at = [&builder, ran](ew_point point) {
        return [&builder, ran, point](ModulePassManager &passes, auto...) {
            passes.addPass(EdgewisePass{{}, &builder, ew_request_at(point), ran});
        };
    };
    builder.registerPipelineStartEPCallback(at(EW_PIPELINE_START));
    builder.registerPipelineEarlySimplificationEPCallback(at(EW_EARLY_SIMPLIFICATION));
    builder.registerOptimizerEarlyEPCallback(at(EW_OPTIMIZER_EARLY));
    builder.registerOptimizerLastEPCallback(at(EW_OPTIMIZER_LAST));
    builder.registerFullLinkTimeOptimizationLastEPCallback(at(EW_FULL_LTO_LAST));
    builder.registerPipelineParsingCallback(
        [&builder, ran](StringRef name, ModulePassManager &passes, auto) {
            ew_request request = ew_request_named(name.str().c_str());
            if (request.passes)
                passes.addPass(EdgewisePass{{}, &builder, request, ran});
            return request.passes != 0;
        });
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
