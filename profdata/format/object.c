#include "profdata/format/object.h"

#include "base/os/path.h"

#include <fcntl.h>
#include <gelf.h>
#include <pthread.h>
#include <stdalign.h>
#include <unistd.h>

bool ew_may_be_object(const char *name)
{
    static const char *const suffixes[] = {".o", ".a", ".so", ".out", ".exe", ".test", ".bin"};
    for (size_t i = 0; i < EW_LENGTH(suffixes); i++)
        if (ew_ends_with(name, suffixes[i]))
            return true;
    return !strchr(name, '.') || strstr(name, ".so.");
}

enum { SMALL_OBJECT_BYTES = 16 << 10 };

struct search {
    const char *name;
    size_t alignment;
    struct ew_writer found;
};

static void add_sections(void *context, Elf *elf)
{
    struct search *search = context;
    size_t names;
    if (elf_kind(elf) != ELF_K_ELF || elf_getshdrstrndx(elf, &names) != 0)
        return;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        GElf_Shdr header;
        const char *name =
            gelf_getshdr(section, &header) ? elf_strptr(elf, names, header.sh_name) : NULL;
        if (!name || strcmp(name, search->name) != 0 ||
            (header.sh_flags & SHF_COMPRESSED && elf_compress(section, 0, 0) < 0))
            continue;
        const Elf_Data *data = elf_getdata(section, NULL);
        if (data && data->d_buf)
            ew_put_raw(&search->found, data->d_buf, data->d_size);
        while (search->found.count % search->alignment != 0)
            ew_put_raw(&search->found, "", 1);
    }
}

static void start_libelf(void)
{
    elf_version(EV_CURRENT);
}

void ew_object_visit(const char *path, void (*visit)(void *context, Elf *elf), void *context)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOFOLLOW);
    if (fd < 0)
        return;
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start_libelf);
    /* If the object is small, this one read serves for libelf's several. */
    alignas(max_align_t) char start[SMALL_OBJECT_BYTES];
    ssize_t size = pread(fd, start, sizeof start, 0);
    bool is_small =
        size >= SELFMAG && size < SMALL_OBJECT_BYTES && memcmp(start, ELFMAG, SELFMAG) == 0;
    Elf *file = is_small ? elf_memory(start, (size_t)size) : elf_begin(fd, ELF_C_READ, NULL);
    if (elf_kind(file) == ELF_K_ELF)
        visit(context, file);
    Elf_Cmd next = elf_kind(file) == ELF_K_AR ? ELF_C_READ : ELF_C_NULL;
    for (Elf *member; (member = elf_begin(fd, next, file)); elf_end(member)) {
        visit(context, member);
        next = elf_next(member);
    }
    elf_end(file);
    close(fd);
}

struct ew_bytes ew_object_section(struct ew_arena *arena, const char *path, const char *name)
{
    return ew_object_padded_section(arena, path, name, 1);
}

struct ew_bytes ew_object_padded_section(struct ew_arena *arena, const char *path, const char *name,
                                         size_t alignment)
{
    struct search search = {name, alignment, {.arena = arena}};
    ew_object_visit(path, add_sections, &search);
    return ew_written(&search.found);
}
