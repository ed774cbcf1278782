#include "runtime/core/peers.h"

#include <stddef.h>

ew_server *ew_server_of(const struct dl_phdr_info *object)
{
    const int32_t *offset = ew_object_note(object, "Edgewise", EW_PEER_PROTOCOL);
    return offset ? (ew_server *)((uintptr_t)offset + (uintptr_t)*offset) : NULL;
}

struct question {
    enum ew_request request;
    void *answer;
};

static bool ask(const struct dl_phdr_info *object, void *context)
{
    const struct question *question = context;
    ew_server *serve = ew_server_of(object);
    return serve && serve(question->request, question->answer);
}

bool ew_peers_ask(enum ew_request request, void *answer)
{
    return ew_objects_visit(ask, &(struct question){request, answer});
}
