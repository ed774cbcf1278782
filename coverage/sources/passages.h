/* Cuts C++ source into passages, and says what each could make a compiler branch on.
 *
 * gcc puts a statement's branches on any of its lines, and does not say which statement of a line
 * is meant. So a passage is the shortest run of whole lines that holds whole statements. The
 * heading of an `if`, a loop or a function, and each brace of a block, count as statements. Where
 * the text misleads, as #if can, passages come out longer, and less is known of them. */
#ifndef EW_COVERAGE_SOURCES_PASSAGES_H
#define EW_COVERAGE_SOURCES_PASSAGES_H

#include "base/bytes.h"

struct ew_passage {
    uint32_t first_line, last_line;
    struct ew_bytes text;
    uint32_t statements;
    bool is_cut; /* a lambda's body interrupts an expression that starts or ends here */
};
typedef EW_VECTOR(struct ew_passage) ew_passages;

/* `code` has had its comments blanked. The passages are in order, and point into it. */
ew_passages ew_passages_find(struct ew_arena *arena, struct ew_bytes code);

struct ew_passage_syntax {
    uint32_t decisions;    /* no fewer than its keywords and operators can need */
    uint32_t controls;     /* if, while, for, switch, else and goto */
    uint32_t conditionals; /* ?, && and || */
    uint32_t dynamic_casts;
    bool catches_type;       /* it has a `catch`, or a macro named so, and no ellipsis */
    bool closes_block;       /* it starts with a closing brace */
    bool starts_static;      /* it is one declaration of a static or a thread_local */
    bool starts_delete;      /* it is one delete expression */
    bool starts_control;     /* it starts with a heading, perhaps after `} else` */
    bool discards_condition; /* as in `ok && go();` */
    bool allocates;          /* it has a new or a delete */
    bool needs_tests;        /* that, or a static, a cast, `this`, or a coroutine's keyword */
};

struct ew_passage_syntax ew_passage_read(const struct ew_passage *passage);

bool ew_passage_has_words(const struct ew_passage *passage);

#endif
