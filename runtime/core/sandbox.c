#include "runtime/core/sandbox.h"

#include "runtime/core/binary.h"
#include "runtime/core/peers.h"
#include "runtime/linux/text.h"

_Atomic bool ew_is_sandboxed;
static _Atomic bool loader_may_be_locked;

void ew_sandbox_start(void)
{
    ew_is_sandboxed = ew_link_facts.is_library && ew_peers_ask(EW_TELL_SANDBOX, NULL);
}

void ew_sandbox_follow_fork(void)
{
    if (ew_has_had_threads())
        loader_may_be_locked = true;
}

bool ew_may_ask_peers(void)
{
    return !loader_may_be_locked;
}

/* These are in most processes, and make their raw calls for futexes, random numbers and the like.
 */
static bool never_filters(const char *path)
{
    static const char *const libraries[] = {"libc.so",   "ld-linux",   "libstdc++.so",
                                            "libc++.so", "libc++abi.", "libgomp.so",
                                            "libomp.so", "libcrypto.", "libglib-2.0."};
    const char *name = path;
    for (const char *at = path; *at; at++)
        name = *at == '/' ? at + 1 : name;
    for (size_t i = 0; i < sizeof libraries / sizeof *libraries; i++)
        if (ew_text_after(name, libraries[i]))
            return true;
    return false;
}

static bool may_have_filtered(const struct dl_phdr_info *object, void *unused)
{
    static const char *const ways_in[] = {"prctl", "syscall", NULL};
    ew_server *serve = ew_server_of(object);
    return serve ? serve(EW_TELL_SANDBOX, unused)
                 : !never_filters(object->dlpi_name) && ew_object_imports(object, ways_in);
}

bool ew_may_use_files(void)
{
    return !ew_is_sandboxed && ew_may_ask_peers() && !ew_objects_visit(may_have_filtered, NULL);
}
