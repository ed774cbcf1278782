/* The flags of the optimized build, and the file beside the profile that keeps them. */
#ifndef EW_CLI_PGO_FLAGS_H
#define EW_CLI_PGO_FLAGS_H

#include "base/arena.h"
#include "base/error.h"

#define EW_FLAGS_SUFFIX ".flags"

struct ew_build_plan {
    const char *profile; /* absolute */
    bool has_lto, allows_losses, is_partly_trained;
    ew_strings choices; /* what tuning has kept */
};

/* `extra` is one more choice, or NULL. The project's own flags come later, and win. */
ew_strings ew_plan_flags(struct ew_arena *arena, const struct ew_build_plan *plan,
                         const char *extra);

/* Takes the choices from a file of flags, if that exists, and whether training was partial. */
int ew_plan_read(struct ew_arena *arena, const char *path, struct ew_build_plan *plan,
                 struct ew_error *error);

/* As a response file has them, one on a line. */
const char *ew_flags_for_driver(struct ew_arena *arena, ew_strings flags);

/* Each is quoted if it needs to be. */
const char *ew_word_for_shell(struct ew_arena *arena, const char *word);
const char *ew_words_for_shell(struct ew_arena *arena, ew_strings words);

#endif
