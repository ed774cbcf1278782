/* A file as a row of items: functions, declarations, macros, and whatever else there is.
 *
 * It is no parser. What it is not sure of is "other", and a change to that is never followed. */
#ifndef EW_COVERAGE_IMPACT_ITEMS_H
#define EW_COVERAGE_IMPACT_ITEMS_H

#include "coverage/impact/lexemes.h"

enum ew_item_kind {
    EW_ITEM_FUNCTION,    /* a definition */
    EW_ITEM_DECLARATION, /* of one variable or function, outside any class */
    EW_ITEM_MACRO,       /* #define or #undef */
    EW_ITEM_DIRECTIVE,
    EW_ITEM_TYPE, /* or a part of one */
    EW_ITEM_OTHER,
};

struct ew_item {
    enum ew_item_kind kind;
    struct ew_extent extent;
    uint32_t body; /* a function's opening brace; for all others, `extent.end` */
    uint32_t name; /* the lexeme; EW_NONE for an operator, and for what a macro declares */
    bool is_member;
    uint64_t key; /* of its lexemes before `body` */
};

/* They cover all lexemes, in order. Namespaces and classes are opened up. */
typedef EW_VECTOR(struct ew_item) ew_items;
ew_items ew_items_of(struct ew_arena *arena, ew_lexemes lexemes);

const struct ew_item *ew_item_around(ew_items items, uint32_t lexeme);

/* For each of `a`, its equal by key in `b` or EW_NONE, so that those that match keep their order.
 */
uint32_t *ew_items_match(struct ew_arena *arena, ew_items a, ew_items b);

#endif
