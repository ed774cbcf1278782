/* Reading whole files, and writing them so that a failure loses nothing. */
#ifndef EW_BASE_OS_FILE_H
#define EW_BASE_OS_FILE_H

#include "base/bytes.h"
#include "base/error.h"

#include <stdio.h>

/* Reads a file or a pipe into `arena`; a NUL follows the data. On failure `errno` says why. */
int ew_file_read(struct ew_arena *arena, const char *path, struct ew_bytes *out,
                 struct ew_error *error);

/* Like ew_file_read, for an open file of about `size_hint` bytes. Returns false and sets `errno` on
 * failure. */
bool ew_file_read_all(struct ew_arena *arena, int fd, size_t size_hint, struct ew_bytes *out);

/* The content of a regular file, such as a source; `data` is NULL if it cannot be read. */
struct ew_bytes ew_file_read_if_regular(struct ew_arena *arena, const char *path);

/* A regular file's content and the hash that identifies it in notes, 0 if it cannot be read. */
struct ew_hashed_file {
    struct ew_bytes content;
    uint64_t hash;
};
uint64_t ew_content_hash(struct ew_bytes content);
struct ew_hashed_file ew_file_read_and_hash(struct ew_arena *arena, const char *path);

/* Maps a regular file, shared and read-only, so that it shows what others write. */
int ew_file_map(const char *path, struct ew_bytes *out, struct ew_error *error);
void ew_file_unmap(struct ew_bytes bytes);

/* Maps a regular file and reads any other. Afterwards unmap `mapping`, which may be empty. */
int ew_file_view(struct ew_arena *arena, const char *path, struct ew_bytes *out,
                 struct ew_bytes *mapping, struct ew_error *error);

/* Like ew_file_read_if_regular, for one quick pass: a large file is mapped, and has no NUL after
 * it. Afterwards unmap `mapping`, which may be empty. */
struct ew_bytes ew_file_glance(struct ew_arena *arena, const char *path, struct ew_bytes *mapping);

/* Output is written beside its destination and renamed when complete. A NULL
 * path or "-" is standard output; devices and pipes are written in place. */
struct ew_output {
    FILE *stream;
    bool is_borrowed;
    const char *path;
    char *destination, *temporary;
};

int ew_output_open(struct ew_output *output, const char *path, struct ew_error *error);
/* Committing and discarding both close the output. */
int ew_output_commit(struct ew_output *output, struct ew_error *error);
void ew_output_discard(struct ew_output *output);

int ew_file_write(const char *path, struct ew_bytes bytes, struct ew_error *error);

/* Creates a directory and any missing parents. */
int ew_make_directories(struct ew_arena *arena, const char *path, struct ew_error *error);

/* Removes a file, or a directory and all below it, if it exists. Follows no symbolic link. */
int ew_remove_tree(const char *path, struct ew_error *error);

#endif
