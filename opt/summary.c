#include "opt/summary.h"

static const char FLAG[] = "ProfileSummary";

bool ew_module_has_summary(LLVMModuleRef module)
{
    return ew_has_module_flag(module, FLAG);
}

static LLVMMetadataRef pair(struct ew_job *job, const char *key, LLVMMetadataRef value)
{
    return LLVMMDNodeInContext2(job->context,
                                (LLVMMetadataRef[]){ew_metadata_string(job, key), value}, 2);
}

static LLVMMetadataRef number(struct ew_job *job, unsigned bits, uint64_t value)
{
    return LLVMValueAsMetadata(ew_int(job, bits, bits == 32 ? EW_MIN(value, UINT32_MAX) : value));
}

void ew_module_set_summary(struct ew_job *job, const struct ew_summary *summary)
{
    LLVMMetadataRef rows[EW_CUTOFF_COUNT];
    for (int c = 0; c < EW_CUTOFF_COUNT; c++) {
        /* A profile of zeros must not make every count hot. */
        LLVMMetadataRef row[] = {number(job, 32, ew_cutoffs[c]),
                                 number(job, 64, EW_MAX(summary->at[c].least, 1)),
                                 number(job, 32, summary->at[c].counts)};
        rows[c] = LLVMMDNodeInContext2(job->context, row, EW_LENGTH(row));
    }
    LLVMMetadataRef fields[] = {
        pair(job, "ProfileFormat", ew_metadata_string(job, "InstrProf")),
        pair(job, "TotalCount", number(job, 64, summary->total)),
        pair(job, "MaxCount", number(job, 64, summary->largest)),
        pair(job, "MaxInternalCount", number(job, 64, summary->largest)),
        pair(job, "MaxFunctionCount", number(job, 64, summary->largest)),
        pair(job, "NumCounts", number(job, 64, summary->counts)),
        pair(job, "NumFunctions", number(job, 64, summary->functions)),
        pair(job, "DetailedSummary", LLVMMDNodeInContext2(job->context, rows, EW_CUTOFF_COUNT))};
    LLVMAddModuleFlag(job->module, LLVMModuleFlagBehaviorError, FLAG, sizeof FLAG - 1,
                      LLVMMDNodeInContext2(job->context, fields, EW_LENGTH(fields)));
}

uint64_t ew_module_threshold(struct ew_job *job, uint32_t cutoff)
{
    LLVMMetadataRef flag = LLVMGetModuleFlag(job->module, FLAG, sizeof FLAG - 1);
    unsigned count = 0, row_count, three;
    LLVMValueRef *fields =
        flag ? ew_metadata_operands(&job->arena, LLVMMetadataAsValue(job->context, flag), &count)
             : NULL;
    if (count == 0)
        return UINT64_MAX;
    LLVMValueRef *detail = ew_metadata_operands(&job->arena, fields[count - 1], &count);
    LLVMValueRef *rows = ew_metadata_operands(&job->arena, detail[1], &row_count);
    for (unsigned i = 0; i < row_count; i++) {
        LLVMValueRef *row = ew_metadata_operands(&job->arena, rows[i], &three);
        if (LLVMConstIntGetZExtValue(row[0]) >= cutoff)
            return LLVMConstIntGetZExtValue(row[1]);
    }
    return UINT64_MAX;
}

bool ew_has_counts(struct ew_job *job, LLVMValueRef function)
{
    return !LLVMIsDeclaration(function) && !ew_attribute_get(function, EW_OPT_NONE) &&
           ew_entry_count(job, function) > 0;
}
