/* The C and C++ texts of a project, in every version that matters, and what their directives say.
 * Each is taken apart only when it is needed. */
#ifndef EW_COVERAGE_IMPACT_PROJECT_H
#define EW_COVERAGE_IMPACT_PROJECT_H

#include "base/map.h"
#include "base/os/parallel.h"
#include "coverage/impact/items.h"

enum ew_text_kind {
    EW_TEXT_UNIT,
    EW_TEXT_HEADER,
    EW_TEXT_INPUT, /* C is made from it, as from a grammar; or it is assembly */
    EW_TEXT_NONE,
};

enum ew_text_kind ew_text_kind_of(const char *path);

/* One version of a file. */
struct ew_text_version {
    const char *name; /* relative to the repository, if it lies there */
    enum ew_text_kind kind;
    struct ew_bytes content;
    uint64_t hash;
    bool is_recorded; /* the records have code from just this version */
    bool is_ignored;
    struct ew_text_version *next; /* the versions of a file form a ring */

    ew_lexemes lexemes; /* these two after ew_text_parse */
    ew_items items;
    ew_strings includes; /* base names */
    bool renumbers_lines;
};

struct ew_macro {
    struct ew_text_version *text;
    struct ew_bytes line; /* from its #, with those that continue it */
    ew_lexemes lexemes;
    uint32_t namesake; /* the next, or EW_NONE */
};

struct ew_project {
    struct ew_arena *arena;
    EW_VECTOR(struct ew_text_version *) texts;
    struct ew_map by_name;
    bool has_cxx;
    struct ew_arena worker_arenas[EW_MOST_WORKERS];

    /* After ew_project_scan: */
    EW_VECTOR(struct ew_macro) macros;
    ew_ids pasting_macros;
    struct ew_map macro_by_name, included, expansions;
};

/* Returns the version that is there already, if it is the same. */
struct ew_text_version *ew_project_add(struct ew_project *project, const char *name,
                                       struct ew_bytes content);

/* Reads the directives of all texts. No text may be added afterwards. */
void ew_project_scan(struct ew_project *project);

void ew_text_parse(const struct ew_project *project, struct ew_text_version *text);
/* Whether the tests may have run code or macros of the text. */
static inline bool ew_text_may_run(const struct ew_text_version *text)
{
    return text->is_recorded || (text->kind == EW_TEXT_HEADER && !text->is_ignored);
}

/* Parses all such texts, in parallel. */
void ew_project_parse(struct ew_project *project);

/* Frees what does not lie in `arena`. */
void ew_project_free(struct ew_project *project);

/* From its # on. */
const struct ew_lexeme *ew_macro_lexemes(const struct ew_project *project, struct ew_macro *macro);

/* Whether the records have code from any version of its file. */
bool ew_file_is_recorded(const struct ew_text_version *text);

/* Whether some #include has its base name. */
bool ew_text_is_included(const struct ew_project *project, const struct ew_text_version *text);

/* A unit that is not in the records and includes the text, through any others; or NULL. */
const struct ew_text_version *ew_unrecorded_includer(const struct ew_project *project,
                                                     const struct ew_text_version *text);

static inline bool ew_is_macro(const struct ew_project *project, const struct ew_lexeme *word)
{
    return ew_map_has(&project->macro_by_name, word->key);
}

/* Whether a lexeme is one of `words`, or is a macro that may expand to one. Each has a space after
 * it, and may also be a brace, a semicolon or "##". The list must be a constant. */
bool ew_may_expand_to(struct ew_project *project, const struct ew_lexeme *lexeme,
                      const char *words);

/* The same for any lexeme of an extent. */
bool ew_any_may_expand_to(struct ew_project *project, const struct ew_text_version *text,
                          struct ew_extent extent, const char *words);

/* The lexemes that are this word. The text is parsed if it may have any. */
ew_ids ew_mentions_in(const struct ew_project *project, struct ew_text_version *text,
                      struct ew_token word);

#endif
