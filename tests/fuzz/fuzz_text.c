/* A text profile. What is accepted can be written, and then reads and writes as the same text. */
#include "base/text/text.h"
#include "profdata/text/text_profile.h"
#include "tests/fuzz/fuzz.h"

static bool rewrite(struct ew_bytes text, struct ew_writer *out)
{
    struct ew_profile profile = {0};
    struct ew_error error;
    bool is_sound = ew_text_profile_add(&profile, text, 1, "text", &error) == 0;
    ew_text_profile_write_head(out, &profile);
    EW_EACH (record, profile.records)
        assert(ew_text_profile_write_record(out, record, &error) == 0);
    ew_text(out, EW_TEXT_PROFILE_END);
    ew_profile_free(&profile);
    return is_sound;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size_bytes)
{
    struct ew_arena arena = {0};
    struct ew_writer first = {.arena = &arena}, second = {.arena = &arena};
    if (rewrite((struct ew_bytes){data, size_bytes}, &first)) {
        assert(rewrite(ew_written(&first), &second));
        assert(first.count == second.count && memcmp(first.at, second.at, first.count) == 0);
    }
    ew_arena_free(&arena);
    return 0;
}
