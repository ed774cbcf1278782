/* The entries of named tests (profdata/abi/tests.h) from any number of inputs, with the notes that
 * give them meaning. It points into the inputs, and decodes nothing. A zeroed store is empty. */
#ifndef EW_PROFDATA_TESTS_STORE_H
#define EW_PROFDATA_TESTS_STORE_H

#include "base/map.h"
#include "profdata/abi/tests.h"
#include "profdata/format/frame.h"

struct ew_tested_binary {
    uint64_t id;
    const char *link_directory, *output;
    const char *path; /* for messages */
    EW_VECTOR(struct ew_frame) modules;
};

struct ew_stored_entry {
    const struct ew_test_entry *entry;
    uint32_t binary;
    const char *path;
};

struct ew_test_store {
    struct ew_arena arena;
    EW_VECTOR(struct ew_tested_binary) binaries;
    EW_VECTOR(struct ew_stored_entry) entries;
    EW_VECTOR(struct ew_bytes) mappings; /* unmapped when the store is freed */
    struct ew_map by_binary;
    unsigned losses; /* of the inputs; a set of ew_loss */
};

/* Adds the binary of a notes file, unless it is there already, and gives its index. */
int ew_test_store_add_notes(struct ew_test_store *store, struct ew_bytes file, const char *path,
                            uint32_t *binary, struct ew_error *error);

int ew_test_store_add_log(struct ew_test_store *store, uint32_t binary, struct ew_bytes file,
                          const char *path, struct ew_error *error);

/* Adds the part of a merged profile that follows its chunks. */
int ew_test_store_add_section(struct ew_test_store *store, struct ew_bytes section,
                              const char *path, struct ew_error *error);

/* Checks the entries from `first` on. Until then only their sizes may be trusted. */
int ew_test_store_verify(const struct ew_test_store *store, size_t first, struct ew_error *error);

/* Keeps one entry of each nonce, and puts them in the order in which they began. The result does
 * not depend on the order of the inputs. */
void ew_test_store_settle(struct ew_test_store *store);

/* The pieces of a section that holds a settled store; none if that is empty. */
ew_pieces ew_test_store_section(struct ew_test_store *store);

void ew_test_store_free(struct ew_test_store *store);

#endif
