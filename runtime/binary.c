#include "runtime/binary.h"

#include "profdata/checksum.h"
#include "runtime/place.h"

struct ew_link_facts ew_link_facts = {.directories = EW_LINK_MARK};
struct ew_binary ew_binary;
static struct ew_text directory;

void ew_binary_survey(void)
{
    for (const struct ew_module *module = ew_first_module; module != ew_modules_end; module++) {
        ew_binary.id = ew_binary_id_extend(ew_binary.id, module->notes_checksum);
        ew_binary.counter_count += module->counter_count;
    }
    ew_binary.slab_bytes =
        sizeof(struct ew_slab_header) + ew_binary.counter_count * sizeof(uint64_t);
    ew_place_find(&directory);
}

static struct ew_text *next_buffer(void)
{
    static struct ew_text buffers[2];
    static unsigned turn;
    struct ew_text *text = &buffers[turn++ % 2];
    ew_text_cut(text, 0);
    return text;
}

char *ew_binary_path(unsigned index, const char *suffix)
{
    struct ew_text *path = next_buffer();
    ew_text_add(path, directory.data);
    ew_text_add(path, "/");
    ew_text_add_number(path, ew_binary.id, 16, EW_ID_DIGITS);
    if (index != EW_NO_INDEX) {
        ew_text_add(path, ".");
        ew_text_add_number(path, index, 10, 1);
    }
    ew_text_add(path, suffix);
    return path->data;
}

const char *ew_binary_directory(void)
{
    return directory.data;
}

static const char *explain(int error)
{
    switch (-error) {
    case ENOSPC:
    case EDQUOT:
        return "the disk is full; free some space";
    case EACCES:
    case EPERM:
    case EROFS:
        return "the directory is not writable; set EDGEWISE_PROFILE_DIR to one that is";
    case ENOENT:
        return "the directory, or a file in it, was deleted";
    case ENOTDIR:
    case ELOOP:
    case ENAMETOOLONG:
        return "the path is not a usable directory; set EDGEWISE_PROFILE_DIR";
    case EFBIG:
        return "the file size limit is too low; raise it with ulimit -f";
    case EMFILE:
    case ENFILE:
        return "no file descriptors are left; raise the limit with ulimit -n";
    case ENOMEM:
        return "out of memory";
    case ENODEV:
    case ENOLCK:
        return "its file system cannot map or lock files; set EDGEWISE_PROFILE_DIR";
    default:
        return "system error ";
    }
}

void ew_binary_complain(int error)
{
    static bool complained;
    if (complained)
        return;
    complained = true;
    struct ew_text *line = next_buffer();
    ew_text_add(line, "edgewise: counts are missing from ");
    ew_text_add(line, directory.data);
    ew_text_add(line, ": ");
    ew_text_add(line, explain(error));
    if (line->data[line->length - 1] == ' ')
        ew_text_add_number(line, (uint64_t)-error, 10, 1);
    ew_text_add(line, "\n");
    ew_sys_write(2, line->data, line->length);
}
