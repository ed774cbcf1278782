// LLVM's demangler, which unlike libiberty's knows every name that this clang makes.
#include "ir/host.h"

#include <llvm/Demangle/Demangle.h>

char *ew_host_demangle(const char *name, bool only_context)
{
    llvm::ItaniumPartialDemangler demangler;
    if (demangler.partialDemangle(name))
        return nullptr;
    return only_context ? demangler.getFunctionDeclContextName(nullptr, nullptr)
                        : demangler.finishDemangle(nullptr, nullptr);
}
