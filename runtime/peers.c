#include "runtime/peers.h"

#include <link.h>
#include <stddef.h>
#include <stdint.h>

#pragma weak dl_iterate_phdr

struct note {
    ElfW(Nhdr) header;
    uint32_t name[3];
    int32_t serve_offset; /* from this field */
};

__asm__(".pushsection .note.edgewise, \"a\", %note\n"
        ".balign 4\n"
        ".long 9, 4, 1\n"
        ".asciz \"Edgewise\"\n"
        ".balign 4\n"
        ".long ew_serve - .\n"
        ".popsection");

struct question {
    enum ew_request request;
    const char *answer;
};

static void ask_notes(const char *at, size_t size_bytes, struct question *question)
{
    for (const char *end = at + size_bytes; end - at >= (long)sizeof(struct note);) {
        const struct note *note = (const struct note *)at;
        if (note->header.n_namesz == 9 && note->header.n_type == 1 &&
            note->name[0] == 0x65676445 /* "Edge" */ && note->name[1] == 0x65736977 /* "wise" */)
            question->answer = ((__typeof__(ew_serve) *)((uintptr_t)&note->serve_offset +
                                                         note->serve_offset))(question->request);
        at += sizeof note->header + ((note->header.n_namesz + 3) & ~3U) +
              ((note->header.n_descsz + 3) & ~3U);
    }
}

static int ask_binary(struct dl_phdr_info *binary, size_t size_bytes, void *context)
{
    struct question *question = context;
    (void)size_bytes;
    for (int i = 0; i < binary->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &binary->dlpi_phdr[i];
        if (segment->p_type == PT_NOTE && segment->p_align <= 4)
            ask_notes((const char *)(binary->dlpi_addr + segment->p_vaddr), segment->p_memsz,
                      question);
    }
    return question->answer != NULL;
}

const char *ew_peers_ask(enum ew_request request)
{
    if (!dl_iterate_phdr)
        return ew_serve(request);
    struct question question = {request, NULL};
    dl_iterate_phdr(ask_binary, &question);
    return question.answer;
}
