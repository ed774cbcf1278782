#include "coverage/gcov/names.h"

#include "base/os/path.h"

#include <md5.h>
#include <string.h>
#include <sys/stat.h>

const char *ew_gcov_canonical_name(struct ew_arena *arena, const char *name)
{
    char *path = EW_NEW(arena, char, strlen(name) + 2);
    char *start = path + (name[0] == '/'), *end = start, *fixed = start;
    path[0] = name[0] == '/' ? '/' : '\0';
    for (const char *at = name + strspn(name, "/"); *at; at += strspn(at, "/")) {
        size_t length = strcspn(at, "/");
        bool up = length == 2 && at[0] == '.' && at[1] == '.';
        struct stat status;
        if (up && end > fixed && lstat(path, &status) == 0 && !S_ISLNK(status.st_mode)) {
            char *slash = memrchr(start, '/', (size_t)(end - start));
            end = slash ? slash : start;
        } else if (length > 1 || at[0] != '.') {
            if (end > start)
                *end++ = '/';
            end = mempcpy(end, at, length);
            fixed = up ? end : fixed;
        }
        *end = '\0';
        at += length;
    }
    return path;
}

static const char *without_extension(struct ew_arena *arena, const char *path)
{
    const char *dot = strrchr(ew_path_base(path), '.');
    return dot ? ew_copy(arena, path, (size_t)(dot - path)) : path;
}

const char *ew_gcov_input_stem(struct ew_arena *arena, const char *input,
                               const char *object_directory)
{
    if (object_directory && ew_is_directory(object_directory))
        input = ew_format(arena, "%s%s%s", object_directory,
                          ew_ends_with(object_directory, "/") ? "" : "/", ew_path_base(input));
    else if (object_directory && *object_directory)
        input = object_directory;
    return without_extension(arena, input);
}

/* "/" becomes "#", and ".." becomes "^". */
static const char *flatten(struct ew_arena *arena, const char *path)
{
    char *flat = EW_NEW(arena, char, strlen(path) + 1), *end = flat;
    for (const char *at = path; *at; at++) {
        bool up = (at == path || at[-1] == '/') && at[0] == '.' && at[1] == '.' &&
                  (at[2] == '/' || !at[2]);
        *end++ = (char)(up ? '^' : *at == '/' ? '#' : *at);
        at += up;
    }
    return flat;
}

static const char *hashed(struct ew_arena *arena, const char *name, const char *hashed_text,
                          const char *suffix)
{
    char digest[MD5_DIGEST_STRING_LENGTH];
    return ew_format(arena, "%s##%s%s", name,
                     MD5Data((const uint8_t *)hashed_text, strlen(hashed_text), digest), suffix);
}

const char *ew_gcov_text_name(struct ew_arena *arena, const struct ew_gcov_style *style,
                              const char *input, const char *source)
{
    const char *name = style->preserve_paths ? flatten(arena, source) : ew_path_base(source);
    if (style->hash_names)
        return hashed(arena, name, source, ".gcov");
    if (!style->long_names || strcmp(input, source) == 0)
        return ew_format(arena, "%s.gcov", name);
    return ew_format(arena, "%s##%s.gcov",
                     style->preserve_paths ? flatten(arena, input) : ew_path_base(input), name);
}

const char *ew_gcov_json_name(struct ew_arena *arena, const struct ew_gcov_style *style,
                              const char *input)
{
    static const char suffix[] = ".gcov.json.gz";
    const char *name = without_extension(arena, ew_path_base(input));
    if (style->hash_names)
        return hashed(arena, name, input, suffix);
    if (style->preserve_paths && ew_path_base(input) != input)
        return ew_format(arena, "%s##%s%s", name, flatten(arena, without_extension(arena, input)),
                         suffix);
    return ew_format(arena, "%s%s", name, suffix);
}
