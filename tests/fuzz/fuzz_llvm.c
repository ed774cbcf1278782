/* LLVM's raw, indexed and text profiles. */
#include "profdata/llvm/formats.h"
#include "tests/fuzz/fuzz.h"

static bool reads(struct ew_llvm_profile *profile, struct ew_bytes file)
{
    struct ew_error error;
    return ew_llvm_read(
               &(struct ew_llvm_input){profile, &profile->arena, file, 2, "input", &error}) == 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size_bytes)
{
    struct ew_llvm_profile profile = {0}, again = {0};
    if (reads(&profile, (struct ew_bytes){data, size_bytes})) {
        struct ew_writer indexed = {.arena = &profile.arena}, text = indexed;
        ew_llvm_finish(&profile, false);
        ew_llvm_write_text(&text, &profile);
        ew_llvm_write_indexed(&indexed, &profile);
        assert(reads(&again, ew_written(&indexed)));
    }
    ew_llvm_free(&profile);
    ew_llvm_free(&again);
    return 0;
}
