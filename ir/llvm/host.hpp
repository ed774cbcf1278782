// The compiler that is running us, as the C++ wrappers see it.
#ifndef EW_IR_LLVM_HOST_HPP
#define EW_IR_LLVM_HOST_HPP

#include "ir/host.h"

#include <llvm/IR/Module.h>
#include <llvm/IR/PassManager.h>

namespace llvm
{
class PassBuilder;
class TargetMachine;
} // namespace llvm

struct ew_host {
    llvm::PassBuilder *builder;
    llvm::ModuleAnalysisManager *analyses;
    llvm::TargetMachine *target; // null if opt was given no triple

    llvm::FunctionAnalysisManager &function_analyses(llvm::Function &function) const
    {
        return analyses->getResult<llvm::FunctionAnalysisManagerModuleProxy>(*function.getParent())
            .getManager();
    }
};

#endif
