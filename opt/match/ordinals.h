/* The serial numbers in the names that clang makes up for lambdas, unnamed types and outlined code.
 * An edit that adds or removes one of these renumbers those after it. */
#ifndef EW_OPT_MATCH_ORDINALS_H
#define EW_OPT_MATCH_ORDINALS_H

#include "base/arena.h"

enum ew_spelling {
    EW_LOCAL_TYPE,  /* 3$_0, 3$_1: a lambda or unnamed type that only its file can name */
    EW_SHARED_TYPE, /* UlvE_, UlvE0_, Ut_, Ut0_: one that other files may name too */
    EW_SUFFIX,      /* f.omp_outlined, f.omp_outlined.1 */
    EW_BLOCK,       /* __f_block_invoke, __f_block_invoke_2 */
};

struct ew_ordinal {
    enum ew_spelling spelling;
    size_t start, end; /* the bytes of the name that change with the value */
    uint32_t value;
};
typedef EW_VECTOR(struct ew_ordinal) ew_ordinals;

/* From left to right. The name is not parsed, so some may be other text that looks alike. */
ew_ordinals ew_ordinals_find(struct ew_arena *arena, const char *name);

/* The name with another value for one ordinal. Ordinals to its left keep their places. */
const char *ew_ordinal_replace(struct ew_arena *arena, const char *name, struct ew_ordinal ordinal,
                               uint32_t value);

#endif
