// Runs LLVM's own passes and analyses.
#include "ir/llvm/host.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Passes/PassBuilder.h>

using namespace llvm;

namespace
{

// A pass that LLVM has renamed fails the compilation.
template <typename Manager> Manager parse(ew_host *host, const Module &module, const char *passes)
{
    Manager manager;
    if (Error error = host->builder->parsePassPipeline(manager, passes))
        module.getContext().emitError("edgewise: " + toString(std::move(error)));
    return manager;
}

} // namespace

bool ew_host_run_function_passes(ew_host *host, LLVMValueRef function, const char *passes)
{
    Function &body = *unwrap<Function>(function);
    FunctionAnalysisManager &analyses = host->function_analyses(body);
    analyses.invalidate(body, PreservedAnalyses::none());
    return !parse<FunctionPassManager>(host, *body.getParent(), passes)
                .run(body, analyses)
                .areAllPreserved();
}

bool ew_host_run_module_passes(ew_host *host, LLVMModuleRef module, const char *passes)
{
    ew_host_forget_analyses(host, module);
    return !parse<ModulePassManager>(host, *unwrap(module), passes)
                .run(*unwrap(module), *host->analyses)
                .areAllPreserved();
}

void ew_host_forget_analyses(ew_host *host, LLVMModuleRef module)
{
    host->analyses->invalidate(*unwrap(module), PreservedAnalyses::none());
}

bool ew_host_is_library_function(const ew_host *host, LLVMValueRef function)
{
    Function &declared = *unwrap<Function>(function);
    LibFunc known;
    const TargetLibraryInfo &library =
        host->function_analyses(declared).getResult<TargetLibraryAnalysis>(declared);
    return library.getLibFunc(declared, known) && library.has(known);
}

uint64_t ew_host_most_trips(const ew_host *host, LLVMBasicBlockRef header)
{
    Function &function = *unwrap(header)->getParent();
    FunctionAnalysisManager &analyses = host->function_analyses(function);
    const Loop *loop = analyses.getResult<LoopAnalysis>(function).getLoopFor(unwrap(header));
    ScalarEvolution &evolution = analyses.getResult<ScalarEvolutionAnalysis>(function);
    const auto *most = dyn_cast<SCEVConstant>(evolution.getConstantMaxBackedgeTakenCount(loop));
    return most ? most->getAPInt().getLimitedValue(UINT64_MAX - 1) + 1 : UINT64_MAX;
}
