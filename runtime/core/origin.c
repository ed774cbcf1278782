#include "runtime/core/origin.h"

#include "runtime/core/binary.h"
#include "runtime/core/peers.h"
#include "runtime/linux/memory.h"
#include "runtime/linux/process.h"

#include <stdatomic.h>
#include <sys/stat.h>

enum { STANDARD_ERROR = 2 };

struct ew_origin ew_origin;
EW_SET_APART static struct ew_text first_directory, line;

void ew_origin_start(bool program_is_starting)
{
    if (ew_link_facts.is_library && ew_peers_ask(EW_TELL_ORIGIN, &ew_origin)) {
        if (ew_origin.directory) { /* the peer may be unloaded before this binary is */
            ew_text_add(&first_directory, ew_origin.directory);
            ew_origin.directory = first_directory.data;
        }
        return;
    }
    ew_origin.root = ew_sys_facts_at("/");
    struct ew_file_facts stream = ew_sys_facts_of(STANDARD_ERROR);
    /* Later on, a file or a socket under that number may hold the program's data. */
    if (program_is_starting || S_ISCHR(stream.mode) || S_ISFIFO(stream.mode))
        ew_origin.standard_error = stream;
}

const char *ew_origin_directory(void)
{
    if (!ew_origin.directory)
        ew_sys_current_directory(&first_directory);
    return ew_origin.directory = first_directory.data;
}

bool ew_root_has_changed(void)
{
    return !ew_is_same_file(ew_origin.root, ew_sys_facts_at("/"));
}

static const char *explain(int error)
{
    switch (error) {
    case -ENOSPC:
    case -EDQUOT:
        return "the disk is full; free some space";
    case -EACCES:
    case -EPERM:
    case -EROFS:
        return "the directory is not writable; set EDGEWISE_PROFILE_DIR to one that is";
    case -ENOENT:
        return "the directory, or a file in it, was deleted; use 'edgewise reset' instead";
    case -ENOTDIR:
    case -ELOOP:
    case -ENAMETOOLONG:
        return "the path is not a usable directory; set EDGEWISE_PROFILE_DIR";
    case -EFBIG:
        return "the file size limit is too low; raise it with ulimit -f";
    case -EMFILE:
    case -ENFILE:
        return "no file descriptors are left; raise the limit with ulimit -n";
    case -ENOMEM:
        return "out of memory";
    case -ENODEV:
    case -ENOLCK:
        return "its file system cannot map or lock files; set EDGEWISE_PROFILE_DIR";
    case EW_ROOT_CHANGED:
        return "a library was loaded after chroot; load it before";
    case EW_POOL_FULL:
        return "too many threads and processes are alive at once";
    default:
        return "system error ";
    }
}

void ew_warn_of_loss(const char *directory, int error)
{
    static atomic_bool warned;
    if (atomic_exchange(&warned, true) ||
        !ew_is_same_file(ew_origin.standard_error, ew_sys_facts_of(STANDARD_ERROR)))
        return;
    ew_text_add(&line, EW_LOSS_WARNING);
    ew_text_add(&line, directory);
    ew_text_add(&line, ": ");
    ew_text_add(&line, explain(error));
    if (line.data[line.length - 1] == ' ')
        ew_text_add_number(&line, (uint64_t)-error, 10, 1);
    ew_text_add(&line, "\n");
    uint64_t signals = ew_sys_block_signals();
    ew_sys_write(STANDARD_ERROR, line.data, line.length);
    ew_sys_restore_signals(signals);
}
