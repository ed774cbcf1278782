#include "runtime/core/directory.h"

#include "base/os/path.h"
#include "runtime/core/binary.h"
#include "runtime/core/origin.h"
#include "runtime/linux/memory.h"
#include "runtime/linux/process.h"

/* The default directory's name is put together only when it is asked for, which saves a page. */
EW_SET_APART static struct ew_text directory;
static bool is_default;
static bool is_named_as_by_clang;

/* NULL if no flag named any. */
static const char *path_from_flags(void)
{
    const char *linked = ew_text_next(ew_text_next(ew_link_facts.paths));
    if (*linked)
        return linked;
    for (const struct ew_module *module = ew_first_module; module != ew_modules_end; module++)
        if (module->directory)
            return module->directory;
    return NULL;
}

/* Starts a path that is to go on with `rest`: at `base`, or without one where the process began. */
static void start_path(const char *base, const char *rest)
{
    if (rest[0] == '/')
        return;
    ew_text_add(&directory, base ? base : ew_origin_directory());
    ew_text_add(&directory, directory.length > 0 ? "/" : "");
}

/* One directory serves all processes, hosts and binaries, so %p, %h and %m need tell none apart. */
static void add_pattern(const char *pattern)
{
    for (const char *at = pattern; *at; at++) {
        if (*at != '%') {
            ew_text_add(&directory, (char[]){*at, '\0'});
            continue;
        }
        while (at[1] >= '0' && at[1] <= '9')
            at++;
        at += at[1] != '\0';
        ew_text_add(&directory, *at == 'c' ? "" : "0");
    }
}

void ew_directory_start(void)
{
    const char *ours = ew_sys_variable("EDGEWISE_PROFILE_DIR="), *flagged = path_from_flags();
    const char *clangs =
        ew_link_facts.naming == EW_NAMED_BY_US ? NULL : ew_sys_variable("LLVM_PROFILE_FILE=");
    if (!clangs && ew_link_facts.naming == EW_NAMED_AS_BY_CLANG)
        clangs = flagged ? flagged : "default.profraw";
    is_named_as_by_clang = clangs && !ours;
    if (is_named_as_by_clang) {
        start_path(NULL, clangs);
        add_pattern(clangs);
        return;
    }
    const char *chosen = ours ? ours : flagged;
    is_default = !chosen;
    if (is_default)
        return;
    start_path(ours ? NULL : ew_link_facts.paths, chosen);
    ew_text_add(&directory, chosen);
}

static void start_with_directory(struct ew_text *path)
{
    ew_text_cut(path, 0);
    ew_text_add(path, is_default ? ew_link_facts.paths : directory.data);
    ew_text_add(path, is_default ? "/" EW_DEFAULT_DIRECTORY : "");
}

const char *ew_directory(void)
{
    if (directory.length == 0)
        start_with_directory(&directory);
    return directory.data;
}

/* A script for clang expects a file, which it may list, delete and hand to the merge. It gets a
 * link to a new hidden directory, so that deleting it starts the counts afresh. */
static void link_to_new_directory(struct ew_text *target)
{
    size_t name = target->length;
    while (name > 0 && target->data[name - 1] != '/')
        name--;
    ew_sys_make_parents(target->data);
    ew_text_cut(target, name);
    ew_text_add(target, EW_LINKED_PREFIX);
    ew_text_add_number(target, ew_sys_unique_number(), 16, 1);
    ew_sys_link_new_directory(target->data, target->data + name, directory.data);
}

int ew_directory_make(void)
{
    struct ew_text path;
    start_with_directory(&path);
    if (is_named_as_by_clang && !ew_sys_exists(path.data)) {
        link_to_new_directory(&path);
        start_with_directory(&path);
    }
    ew_text_add(&path, "/");
    return ew_sys_make_parents(path.data);
}

const char *ew_directory_path(struct ew_text *path, uint64_t pool_number, const char *suffix)
{
    start_with_directory(path);
    ew_text_add(path, "/");
    ew_text_add_number(path, ew_binary.id, 16, EW_ID_DIGITS);
    if (pool_number != 0) {
        ew_text_add(path, "-");
        ew_text_add_number(path, pool_number, 16, 1);
    }
    ew_text_add(path, suffix);
    return path->data;
}
