#include "runtime/place.h"

#include "base/path.h"
#include "runtime/binary.h"
#include "runtime/peers.h"

#include <elf.h>

/* The C library's reserved names for these, which programs do not replace. */
extern char **__environ __attribute__((weak));
extern unsigned long __getauxval(unsigned long type) __attribute__((weak));
extern void *__libc_stack_end __attribute__((weak));

static char **environment(void)
{
    if (&__environ && __environ)
        return __environ;
    if (!&__libc_stack_end || !__libc_stack_end)
        return NULL;
    /* The C library has not started yet. The kernel left argc, argv, then the environment. */
    char **stack = (char **)__libc_stack_end;
    return stack + 2 + (size_t)stack[0];
}

/* NULL if it is unset or empty, and in a setuid program. */
static const char *variable(const char *name_and_sign)
{
    for (char **entry = environment(); entry && *entry; entry++) {
        const char *value = ew_text_after(*entry, name_and_sign);
        if (value)
            return *value && __getauxval && !__getauxval(AT_SECURE) ? value : NULL;
    }
    return NULL;
}

/* NULL if no flag named any. */
static const char *path_from_flags(void)
{
    const char *linked = ew_link_facts.directories;
    while (*linked++)
        ;
    if (*linked)
        return linked;
    for (const struct ew_module *module = ew_first_module; module != ew_modules_end; module++)
        if (module->directory)
            return module->directory;
    return NULL;
}

static struct ew_text origin;
static bool has_origin;

const char *ew_place_origin(void)
{
    return __atomic_load_n(&has_origin, __ATOMIC_ACQUIRE) ? origin.data : NULL;
}

/* The current directory. But a library may be loaded after the program has left for one that it
 * will delete, so it goes by the binaries that were loaded before it. */
static const char *find_origin(void)
{
    const char *earlier = ew_link_facts.is_library ? ew_peers_ask(EW_TELL_ORIGIN) : NULL;
    if (earlier) {
        ew_text_add(&origin, earlier);
    } else {
        long size = EW_SYS(SYS_getcwd, origin.data, sizeof origin.data);
        ew_text_cut(&origin, size > 0 && origin.data[0] == '/' ? (size_t)size - 1 : 0);
    }
    __atomic_store_n(&has_origin, true, __ATOMIC_RELEASE);
    return origin.data;
}

/* Starts a path that is to go on with `rest`: at `base`, or without one at the origin. */
static void start_path(struct ew_text *path, const char *base, const char *rest)
{
    if (rest[0] == '/')
        return;
    ew_text_add(path, base ? base : find_origin());
    ew_text_add(path, path->length > 0 ? "/" : "");
}

/* One directory serves all processes, hosts and binaries, so %p, %h and %m need tell none apart. */
static void add_pattern(struct ew_text *path, const char *pattern)
{
    for (const char *at = pattern; *at; at++) {
        if (*at != '%') {
            ew_text_add(path, (char[]){*at, '\0'});
            continue;
        }
        while (at[1] >= '0' && at[1] <= '9')
            at++;
        at += at[1] != '\0';
        ew_text_add(path, *at == 'c' ? "" : "0");
    }
}

/* A script for clang expects a file, which it may list, delete and hand to the merge. It gets a
 * link to a new hidden directory, so that deleting it starts the counts afresh. */
static void link_to_new_directory(struct ew_text *path)
{
    static struct ew_text target;
    size_t name = path->length;
    while (name > 0 && path->data[name - 1] != '/')
        name--;
    ew_sys_make_parents(path->data);
    ew_text_add(&target, path->data);
    ew_text_cut(&target, name);
    ew_text_add(&target, EW_LINKED_PREFIX);
    ew_text_add_number(&target, ew_sys_now_ns() ^ (uint64_t)EW_SYS(SYS_getpid) << 40, 16, 1);
    if (EW_SYS(SYS_mkdirat, AT_FDCWD, target.data, 0777) != 0)
        return;
    if (EW_SYS(SYS_symlinkat, target.data + name, AT_FDCWD, path->data) !=
        0) /* another was quicker */
        EW_SYS(SYS_unlinkat, AT_FDCWD, target.data, AT_REMOVEDIR);
}

static void place_as_clang(struct ew_text *path, const char *pattern)
{
    start_path(path, NULL, pattern);
    add_pattern(path, pattern);
    if (EW_SYS(SYS_faccessat, AT_FDCWD, path->data, 0) != 0)
        link_to_new_directory(path);
}

void ew_place_find(struct ew_text *directory)
{
    const char *ours = variable("EDGEWISE_PROFILE_DIR="), *flagged = path_from_flags();
    const char *clangs =
        ew_link_facts.naming == EW_NAMED_BY_US ? NULL : variable("LLVM_PROFILE_FILE=");
    if (!clangs && ew_link_facts.naming == EW_NAMED_AS_BY_CLANG)
        clangs = flagged ? flagged : "default.profraw";
    if (clangs && !ours) {
        place_as_clang(directory, clangs);
        return;
    }
    const char *chosen = ours ? ours : flagged ? flagged : "edgewise-profiles";
    start_path(directory, ours ? NULL : ew_link_facts.directories, chosen);
    ew_text_add(directory, chosen);
}
