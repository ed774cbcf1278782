#include "runtime/linux/ancestry.h"

#include "base/hash.h"
#include "runtime/linux/syscall.h"
#include "runtime/linux/text.h"

#include <fcntl.h>

struct process {
    uint64_t pid, parent, session, start_ticks;
};

/* `buffer` is only for the path. */
static long open_in_proc(struct ew_text *buffer, uint64_t pid, const char *name)
{
    ew_text_cut(buffer, 0);
    ew_text_add(buffer, "/proc/");
    ew_text_add_number(buffer, pid, 10, 1);
    ew_text_add(buffer, name);
    return EW_SYS(SYS_openat, AT_FDCWD, buffer->data, O_RDONLY | O_CLOEXEC);
}

/* The fields are numbered as in proc(5). The second is a name in parentheses, with any bytes. */
static bool read_process(struct ew_text *buffer, uint64_t pid, struct process *process)
{
    enum { NAME = 2, PARENT = 4, SESSION = 6, START = 22 };
    uint64_t fields[START + 1] = {0};
    long fd = open_in_proc(buffer, pid, "/stat");
    if (fd < 0)
        return false;
    long size = EW_SYS(SYS_read, fd, buffer->data, sizeof buffer->data), at = size;
    EW_SYS(SYS_close, fd);
    while (at > 0 && buffer->data[at - 1] != ')')
        at--;
    int field = NAME;
    for (; at < size && (field += buffer->data[at] == ' ') <= START; at++)
        if (buffer->data[at] != ' ')
            fields[field] = 10 * fields[field] + (uint64_t)(buffer->data[at] - '0');
    *process = (struct process){pid, fields[PARENT], fields[SESSION], fields[START]};
    return field > START;
}

static bool was_started_with(struct ew_text *buffer, uint64_t pid, const char *name_and_sign,
                             const char *value)
{
    long fd = open_in_proc(buffer, pid, "/environ");
    if (fd < 0)
        return false;
    const char *expected = name_and_sign; /* NULL in a setting that is another */
    bool is_in_value = false, is_found = false;
    for (long size;
         !is_found && (size = EW_SYS(SYS_read, fd, buffer->data, sizeof buffer->data)) > 0;)
        for (const char *at = buffer->data; !is_found && at != buffer->data + size; at++) {
            is_found = is_in_value && expected && !*expected && !*at;
            is_in_value &= *at != '\0';
            expected = !*at ? name_and_sign : expected && *expected == *at ? expected + 1 : NULL;
            if (expected && !*expected && !is_in_value) {
                expected = value;
                is_in_value = true;
            }
        }
    EW_SYS(SYS_close, fd);
    return is_found;
}

/* An orphan goes to init, or to a reaper such as a service manager. A real parent shares its
 * session with the child, unless the child has begun one. */
static bool is_adopted(const struct process *child, const struct process *parent)
{
    return parent->pid == 1 || (child->session != parent->session && child->session != child->pid);
}

struct ew_launch ew_sys_launch(const char *name_and_sign, const char *value)
{
    struct ew_text buffer;
    struct process parent, top = {(uint64_t)EW_SYS(SYS_getpid), (uint64_t)EW_SYS(SYS_getppid),
                                  (uint64_t)EW_SYS(SYS_getsid, 0), 0};
    bool is_known;
    while ((is_known = read_process(&buffer, top.parent, &parent)) && value &&
           was_started_with(&buffer, parent.pid, name_and_sign, value))
        top = parent;
    uint64_t launcher =
        is_known && !is_adopted(&top, &parent)
            ? ew_hash(&parent.start_ticks, sizeof parent.start_ticks, parent.pid) | 1
            : 0;
    return (struct ew_launch){ew_hash(&top.pid, sizeof top.pid, launcher), launcher};
}

uint64_t ew_sys_program_number(void)
{
    struct ew_text path = {0};
    long size = EW_SYS(SYS_readlinkat, AT_FDCWD, "/proc/self/exe", path.data, sizeof path.data);
    return size > 0 ? ew_hash(path.data, (size_t)size, 0) : 0;
}
