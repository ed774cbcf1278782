// The trial run of the back end, and the block order for the real one.
#include "ir/llvm/host.hpp"

#include <llvm/CodeGen/MachineFunctionPass.h>
#include <llvm/CodeGen/Passes.h>
#include <llvm/IR/DiagnosticHandler.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/Object/ELFObjectFile.h>
#include <llvm/Target/TargetMachine.h>

using namespace llvm;

namespace
{

struct Silence : DiagnosticHandler {
    bool handleDiagnostics(const DiagnosticInfo &) override
    {
        return true;
    }
};

uint32_t id_of(const MachineBasicBlock &block)
{
    if (std::optional<UniqueBBID> id = block.getBBID())
        return id->BaseID;
    report_fatal_error("edgewise: this LLVM does not number blocks for the address map");
}

struct BlockReporter : MachineFunctionPass {
    static inline char id;
    ew_block_map *map;

    explicit BlockReporter(ew_block_map *receiver) : MachineFunctionPass(id), map(receiver)
    {
    }

    void report(const MachineBasicBlock &block) const
    {
        ew_block_map_add_block(map,
                               {id_of(block), block.isEHPad(), block.isMachineBlockAddressTaken(),
                                block.isInlineAsmBrIndirectTarget()});
        for (const MachineInstr &at : block)
            ew_block_map_add_instruction(map, {at.getDebugLoc() ? at.getDebugLoc().getLine() : 0,
                                               at.isMetaInstruction(), at.isCFIInstruction(),
                                               at.isNotDuplicable(), at.isIndirectBranch()});
        for (auto next = block.succ_begin(); next != block.succ_end(); ++next)
            ew_block_map_add_edge(map, id_of(**next),
                                  double(block.getSuccProbability(next).getNumerator()) /
                                      BranchProbability::getDenominator());
    }

    bool runOnMachineFunction(MachineFunction &function) override
    {
        ew_block_map_add_function(map, function.getName().str().c_str());
        for (const MachineBasicBlock &block : function)
            report(block);
        return false;
    }
};

// The back end's pipeline, with the reporter just before the pass that frees each function.
struct ReportingPipeline : legacy::PassManager {
    ew_block_map *map = nullptr;
    AnalysisID freeing = std::unique_ptr<Pass>(createFreeMachineFunctionPass())->getPassID();
    bool reports = false;

    void add(Pass *pass) override
    {
        if (pass->getPassID() == freeing) {
            legacy::PassManager::add(new BlockReporter(map));
            reports = true;
        }
        legacy::PassManager::add(pass);
    }
};

bool compile_with_map(TargetMachine *target, Module &module, ew_block_map *map,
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
    return pipeline.reports;
}

} // namespace

ew_back_end ew_host_back_end(const ew_host *host)
{
    const TargetMachine *target = host->target;
    return {target != nullptr, target && target->Options.BBSections != BasicBlockSection::None,
            target && target->Options.EnableMachineFunctionSplitter};
}

bool ew_host_map_blocks(ew_host *host, LLVMModuleRef module, ew_block_map *map)
{
    SmallString<0> bytes;
    raw_svector_ostream stream(bytes);
    if (!compile_with_map(host->target, *unwrap(module), map, stream))
        return false;
    auto file = expectedToOptional(object::ObjectFile::createELFObjectFile({bytes, ""}));
    if (!file)
        return true;
    auto functions = expectedToOptional(cast<object::ELFObjectFileBase>(**file).readBBAddrMap());
    for (size_t f = 0; functions && f < functions->size(); f++)
        for (const auto &block : (*functions)[f].getBBEntries())
            ew_block_map_add_size(map, block.ID, block.Size);
    return true;
}

void ew_host_order_blocks(ew_host *host, const char *list)
{
    host->target->Options.BBSections = BasicBlockSection::List;
    host->target->Options.BBSectionsFuncListBuf = MemoryBuffer::getMemBufferCopy(list, "edgewise");
}
