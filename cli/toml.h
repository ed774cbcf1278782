/* Reads a TOML file of tables of settings. toml++ parses it, since Debian has no library for C. */
#ifndef EW_CLI_TOML_H
#define EW_CLI_TOML_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* One value, or one element of an array. The strings last only for the call that gets them. */
struct ew_toml_value {
    /* NOLINTNEXTLINE(performance-enum-size): C has no smaller one. */
    enum { EW_TOML_TEXT, EW_TOML_TRUE, EW_TOML_FALSE, EW_TOML_OTHER, EW_TOML_MALFORMED } kind;
    const char *table, *key; /* the table is "" at the top */
    const char *text;        /* of a string or a number; for a malformed file, the reason */
    unsigned line, index;    /* the index is within its array */
};

/* Calls `take` for each value, or once for the fault of a malformed file. */
void ew_toml_read(const char *text, size_t size,
                  void (*take)(void *context, struct ew_toml_value value), void *context);

#ifdef __cplusplus
}
#endif

#endif
