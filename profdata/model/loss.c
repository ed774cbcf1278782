#include "profdata/model/loss.h"

#include "base/error.h"
#include "profdata/abi/layout.h"

/* One phrase for each cause, with how to fix it. */
static ew_strings causes_of(struct ew_arena *arena, unsigned losses)
{
    static const struct {
        enum ew_loss loss;
        const char *phrase;
    } causes[] = {
        {EW_LOST_POOL_FULL, "a pool had no slab left and could not grow (raise ulimit -f, or have "
                            "fewer threads and processes alive at once)"},
        {EW_LOST_DISK_FULL, "the disk was full (free some space)"},
        {EW_LOST_LIBRARY, "a library was loaded where it could not write to its profile directory "
                          "(load it before rights are dropped, or make the directory writable)"},
        {EW_LOST_TO_DELETION,
         "the profile directory was deleted during a run (use 'edgewise reset' instead)"},
        {EW_LOST_NO_POOL, "a program could not write to the profile directory (make that writable "
                          "for each user that training runs as)"}};
    ew_strings phrases = {0};
    for (size_t i = 0; i < EW_LENGTH(causes); i++)
        if (losses & causes[i].loss)
            EW_PUSH(arena, phrases, causes[i].phrase);
    if (losses && phrases.count == 0)
        EW_PUSH(arena, phrases, "the cause is unknown");
    return phrases;
}

const char *ew_loss_sentence(struct ew_arena *arena, unsigned losses)
{
    const char *sentence = "counts are missing";
    ew_strings phrases = causes_of(arena, losses);
    EW_EACH (phrase, phrases)
        sentence = ew_format(arena, "%s%s %s", sentence, phrase == phrases.at ? ":" : ";", *phrase);
    return sentence;
}

void ew_losses_json(struct ew_json *json, unsigned losses)
{
    if (!losses)
        return;
    ew_strings phrases = causes_of(json->out->arena, losses);
    ew_json_open(json, "lost", "[");
    EW_EACH (phrase, phrases)
        ew_json_string(json, NULL, *phrase);
    ew_json_close(json, "]");
}

void ew_warn_of_losses(unsigned losses)
{
    struct ew_arena arena = {0};
    if (losses)
        ew_warn("%s", ew_loss_sentence(&arena, losses));
    ew_arena_free(&arena);
}
