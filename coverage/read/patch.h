/* The syntax of a unified diff. Nothing here looks at the files that it names. */
#ifndef EW_COVERAGE_READ_PATCH_H
#define EW_COVERAGE_READ_PATCH_H

#include "base/error.h"
#include "base/text/lines.h"

struct ew_patch_line {
    char kind;       /* ' ', '+' or '-' */
    uint32_t number; /* in the new file; for '-', of the line that follows */
    struct ew_bytes text;
};

enum ew_patch_kind {
    EW_PATCH_EDITS,
    EW_PATCH_ADDS,   /* a file or a directory, whose lines are not given */
    EW_PATCH_BINARY, /* its changes are not given as lines */
};

/* Whether a name starts with a made-up directory, such as "b/". Only git's diffs tell. */
enum ew_patch_prefix { EW_PREFIX_UNKNOWN, EW_PREFIX_NONE, EW_PREFIX_PRESENT };

/* The change to one file. */
struct ew_patch {
    const char *name;
    enum ew_patch_kind kind;
    enum ew_patch_prefix prefix;
    EW_VECTOR(struct ew_patch_line) lines;
};
typedef EW_VECTOR(struct ew_patch) ew_patches;

/* Refuses other formats, a diff that is cut short, and one that changes a file twice. Deleted files
 * are left out. `source` is for messages. */
int ew_patches_parse(struct ew_arena *arena, struct ew_bytes text, const char *source,
                     ew_patches *patches, struct ew_error *error);

/* The lines of a text as diff counts them: only LF ends one. A CR before it stays in the line. */
ew_lines ew_split_at_line_feeds(struct ew_arena *arena, struct ew_bytes text);

#endif
