#include "profdata/perf/binary.h"

#include "base/os/path.h"
#include "base/text/text.h"
#include "profdata/format/object.h"
#include "profdata/perf/table.h"

#include <gelf.h>

struct reading {
    struct ew_arena *arena;
    struct ew_sampled_binary *binary;
    ew_symbols symbols;
};

static void read_build_id(struct reading *r, Elf_Data *data)
{
    GElf_Nhdr note;
    for (size_t at = 0, name, content; (at = gelf_getnote(data, at, &note, &name, &content)) > 0;) {
        const uint8_t *bytes = data->d_buf;
        if (note.n_type != NT_GNU_BUILD_ID || note.n_namesz != sizeof ELF_NOTE_GNU ||
            memcmp(bytes + name, ELF_NOTE_GNU, sizeof ELF_NOTE_GNU) != 0)
            continue;
        struct ew_writer hex = {.arena = r->arena};
        for (size_t i = 0; i < note.n_descsz; i++)
            ew_text_format(&hex, "%02x", bytes[content + i]);
        r->binary->build_id = ew_copy(r->arena, hex.at, hex.count);
    }
}

static void read_symbols(struct reading *r, Elf *elf, const GElf_Shdr *header, Elf_Data *data)
{
    const char *file = "";
    GElf_Sym symbol;
    for (int i = 0; gelf_getsym(data, i, &symbol); i++) {
        const char *name = elf_strptr(elf, header->sh_link, symbol.st_name);
        if (name && GELF_ST_TYPE(symbol.st_info) == STT_FILE)
            file = ew_format(r->arena, "%s", ew_path_base(name));
        else if (name && GELF_ST_TYPE(symbol.st_info) == STT_FUNC && symbol.st_size > 0)
            EW_PUSH(r->arena, r->symbols,
                    ew_symbol_for(name, GELF_ST_BIND(symbol.st_info) == STB_LOCAL ? file : "",
                                  symbol.st_value, symbol.st_size));
    }
}

static void read_elf(void *context, Elf *elf)
{
    struct reading *r = context;
    GElf_Phdr segment;
    for (int i = 0; gelf_getphdr(elf, i, &segment); i++)
        if (segment.p_type == PT_LOAD && segment.p_flags & PF_X)
            EW_PUSH(r->arena, r->binary->segments,
                    (struct ew_segment){segment.p_offset, segment.p_vaddr, segment.p_memsz,
                                        segment.p_filesz < segment.p_memsz ? segment.p_align : 0});
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        GElf_Shdr header;
        if (!gelf_getshdr(section, &header) ||
            (header.sh_type != SHT_NOTE && header.sh_type != SHT_SYMTAB))
            continue;
        Elf_Data *data = elf_getdata(section, NULL);
        if (data && header.sh_type == SHT_NOTE)
            read_build_id(r, data);
        else if (data)
            read_symbols(r, elf, &header, data);
    }
}

static int read_modules(struct ew_arena *arena, struct ew_sampled_binary *binary,
                        struct ew_error *error)
{
    for (struct ew_reader in =
             ew_read(ew_object_section(arena, binary->path, EW_SAMPLE_NOTES_SECTION));
         ew_left(&in) > 0;) {
        struct ew_marked_module module;
        struct ew_frame graphs;
        if (ew_frame_next(&in, EW_FRAME_MODULE, &module.notes, binary->path, error) != 0 ||
            ew_frame_next(&in, EW_FRAME_GRAPHS, &graphs, binary->path, error) != 0 ||
            ew_frame_unpack(arena, &graphs, &module.graphs, binary->path, error) != 0)
            return -1;
        struct ew_reader content = ew_read(module.graphs);
        module.owner = module.notes.header.checksum ^ graphs.header.checksum;
        module.file = ew_path_base(ew_get_string(&content));
        module.graphs = ew_get_raw(&content, ew_left(&content));
        EW_PUSH(arena, binary->modules, module);
    }
    return 0;
}

bool ew_is_built_for_sampling(struct ew_arena *arena, const char *path)
{
    return ew_object_section(arena, ew_path_real(arena, path), EW_SAMPLE_NOTES_SECTION).size > 0;
}

const char *ew_build_id_of(struct ew_arena *arena, const char *path)
{
    struct ew_sampled_binary binary = {.build_id = ""};
    ew_object_visit(ew_path_real(arena, path), read_elf,
                    &(struct reading){.arena = arena, .binary = &binary});
    return binary.build_id;
}

int ew_binary_read(struct ew_arena *arena, const char *path, struct ew_sampled_binary *binary,
                   struct ew_error *error)
{
    *binary = (struct ew_sampled_binary){.path = ew_path_real(arena, path), .build_id = ""};
    struct reading r = {.arena = arena, .binary = binary};
    ew_object_visit(binary->path, read_elf, &r);
    if (read_modules(arena, binary, error) != 0)
        return -1;
    if (binary->modules.count == 0 || binary->segments.count == 0)
        return ew_fail(
            error, "%s: is no program or library that was built with -fedgewise-sampling", path);
    if (binary->segments.count > 1 && binary->segments.at[0].alignment)
        return ew_fail(error,
                       "%s: is a debug file for several segments of code, and cannot tell where "
                       "each was; name the copy that was not stripped",
                       path);
    if (r.symbols.count == 0)
        return ew_fail(error, "%s: has no symbols; name the copy that was not stripped", path);
    if (!ew_table_read(arena, ew_object_section(arena, binary->path, ".pseudo_probe"), r.symbols,
                       binary))
        return ew_fail(error, "%s: its table of marks is missing or malformed; link it again",
                       path);
    return 0;
}
