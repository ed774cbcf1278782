#include "runtime/linux/objects.h"

#include "runtime/linux/memory.h"
#include "runtime/linux/text.h"

#include <sys/single_threaded.h>

#pragma weak _r_debug /* it is the loader's, not the C library's */

/* From glibc 2.35, `_r_debug` has version 2 once there is a second namespace, and then this shape.
 */
struct link_namespace {
    struct r_debug debug;
    const struct link_namespace *next;
};

extern unsigned long __getauxval(unsigned long type);

struct walk {
    ew_object_visitor *visit;
    void *context;
    bool seen_other_namespaces, stopped;
};

static bool holds_us(const struct link_map *map)
{
    extern ElfW(Dyn) _DYNAMIC[] __attribute__((weak, visibility("hidden")));
    for (; map; map = map->l_next)
        if (map->l_ld == _DYNAMIC)
            return true;
    return false;
}

/* A link map does not give the program headers, but a library's file starts at its base address. */
static bool visit_link_map(const struct walk *walk, const struct link_map *map)
{
    struct dl_phdr_info object = {.dlpi_addr = map->l_addr, .dlpi_name = map->l_name};
    const ElfW(Ehdr) *file = (const ElfW(Ehdr) *)map->l_addr;
    if (map == _r_debug.r_map) {
        object.dlpi_phdr = (const ElfW(Phdr) *)__getauxval(AT_PHDR);
        object.dlpi_phnum = (ElfW(Half))__getauxval(AT_PHNUM);
    } else if (ew_sys_is_readable(map->l_addr) &&
               ew_text_after((const char *)file->e_ident, ELFMAG)) {
        object.dlpi_phdr = (const ElfW(Phdr) *)(map->l_addr + file->e_phoff);
        object.dlpi_phnum = file->e_phnum;
    }
    return walk->visit(&object, walk->context);
}

/* dl_iterate_phdr lists only its caller's namespace. */
static bool visit_other_namespaces(const struct walk *walk)
{
    if (!&_r_debug || _r_debug.r_version < 2)
        return false;
    for (const struct link_namespace *space = (const void *)&_r_debug; space; space = space->next)
        for (const struct link_map *map = holds_us(space->debug.r_map) ? NULL : space->debug.r_map;
             map; map = map->l_next)
            if (visit_link_map(walk, map))
                return true;
    return false;
}

static int visit_under_lock(struct dl_phdr_info *object, size_t size_bytes, void *context)
{
    struct walk *walk = context;
    (void)size_bytes;
    walk->stopped = (!walk->seen_other_namespaces && visit_other_namespaces(walk)) ||
                    walk->visit(object, walk->context);
    walk->seen_other_namespaces = true;
    return walk->stopped;
}

bool ew_objects_visit(ew_object_visitor *visit, void *context)
{
    struct walk walk = {.visit = visit, .context = context};
    dl_iterate_phdr(visit_under_lock, &walk);
    return walk.stopped;
}

bool ew_has_had_threads(void)
{
    return !__libc_single_threaded;
}

static size_t padded(size_t size_bytes)
{
    return (size_bytes + 3) & ~(size_t)3;
}

const void *ew_object_note(const struct dl_phdr_info *object, const char *name, uint32_t type)
{
    for (const ElfW(Phdr) *segment = object->dlpi_phdr;
         segment != object->dlpi_phdr + object->dlpi_phnum; segment++) {
        if (segment->p_type != PT_NOTE || segment->p_align > 4)
            continue;
        const char *at = (const char *)(object->dlpi_addr + segment->p_vaddr);
        for (const char *end = at + segment->p_memsz; end - at > (long)sizeof(ElfW(Nhdr));) {
            const ElfW(Nhdr) *note = (const ElfW(Nhdr) *)at;
            at += sizeof *note + padded(note->n_namesz);
            if (note->n_type == type && ew_text_equals((const char *)(note + 1), name))
                return at;
            at += padded(note->n_descsz);
        }
    }
    return NULL;
}

/* 0 if the object has no such entry. */
static uintptr_t dynamic_value(const struct dl_phdr_info *object, ElfW(Sxword) tag)
{
    for (const ElfW(Phdr) *segment = object->dlpi_phdr;
         segment != object->dlpi_phdr + object->dlpi_phnum; segment++) {
        if (segment->p_type != PT_DYNAMIC)
            continue;
        for (const ElfW(Dyn) *entry = (const ElfW(Dyn) *)(object->dlpi_addr + segment->p_vaddr);
             entry->d_tag != DT_NULL; entry++)
            if (entry->d_tag == tag)
                return entry->d_un.d_val;
    }
    return 0;
}

/* The loader has made the address absolute, unless the dynamic section is read-only. */
static const void *dynamic_table(const struct dl_phdr_info *object, ElfW(Sxword) tag)
{
    uintptr_t address = dynamic_value(object, tag);
    return (const void *)(address && address < object->dlpi_addr ? address + object->dlpi_addr
                                                                 : address);
}

static bool relocates_any(const struct dl_phdr_info *object, const ElfW(Rela) * relocations,
                          size_t first, size_t size_bytes, const char *const *wanted)
{
    const ElfW(Sym) *symbols = dynamic_table(object, DT_SYMTAB);
    const char *names = dynamic_table(object, DT_STRTAB);
    for (size_t i = first; relocations && i < size_bytes / sizeof *relocations; i++) {
        const ElfW(Sym) *symbol = &symbols[ELF64_R_SYM(relocations[i].r_info)];
        for (const char *const *name = wanted; symbol->st_shndx == SHN_UNDEF && *name; name++)
            if (ew_text_equals(names + symbol->st_name, *name))
                return true;
    }
    return false;
}

bool ew_object_imports(const struct dl_phdr_info *object, const char *const *symbols)
{
    return relocates_any(object, dynamic_table(object, DT_JMPREL), 0,
                         dynamic_value(object, DT_PLTRELSZ), symbols) ||
           relocates_any(object, dynamic_table(object, DT_RELA),
                         dynamic_value(object, DT_RELACOUNT), dynamic_value(object, DT_RELASZ),
                         symbols);
}
