/* What one C++ file shows about names: above all, which are not macros.
 *
 * The notes do not list a unit's headers, so a name that no #define was seen for may still be a
 * macro. It is taken not to be one only where its declaration is seen. */
#ifndef EW_COVERAGE_SOURCES_DECLARED_H
#define EW_COVERAGE_SOURCES_DECLARED_H

#include "base/map.h"
#include "coverage/sources/tokens.h"

enum ew_name_fact {
    EW_NAME_PLAIN = 1,    /* declared, or a macro for a constant */
    EW_NAME_CALLABLE = 2, /* a variable says nothing about a macro that takes arguments */
    EW_NAME_POINTER = 4,
    EW_NAME_MAY_DECIDE =
        8, /* any other macro, or a function with a default argument that decides */
};

struct ew_declared {
    struct ew_map facts; /* by ew_token_key */
    ew_strings includes;
};

/* `code` is `source` with its comments blanked. */
struct ew_declared ew_declared_find(struct ew_arena *arena, struct ew_bytes source,
                                    struct ew_bytes code);

/* Whether a name is a type by its place and spelling alone, as in `Shape *shape`. */
bool ew_names_a_type(struct ew_token name, struct ew_reader rest);

#endif
