#include "profdata/model/value_kinds.h"

#include "profdata/abi/samples.h"

const struct ew_value_kind ew_value_kinds[EW_VALUE_KIND_COUNT] = {
    [EW_CALL_SITE] = {"call", "__edgewise_sample_target", .is_described = true, .is_function = true,
                      .llvm_kind = 0},
    [EW_SIZE_SITE] = {"size", "__edgewise_sample_size", .is_described = true,
                      .largest_value = EW_LARGE_SIZE, .llvm_kind = 1},
    [EW_BRANCH_SITE] = {"branch", "__edgewise_sample_branch", .is_described = false},
};
