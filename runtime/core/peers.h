/* Each instrumented binary in a process has its own copy of the runtime. The copies find each other
 * through an ELF note, which no visibility setting or version script can hide. */
#ifndef EW_RUNTIME_CORE_PEERS_H
#define EW_RUNTIME_CORE_PEERS_H

#include "runtime/linux/objects.h"

/* Changes with the requests, and with anything that their arguments point at. */
#define EW_PEER_PROTOCOL 3

enum ew_request {
    EW_DUMP,
    EW_RESET,
    EW_ENTER_SANDBOX,
    EW_SWITCH_TEST,  /* with a `struct ew_test_switch` */
    EW_TELL_TEST,    /* answered by a peer that has one, with its `struct ew_test_naming` */
    EW_TELL_SANDBOX, /* answered by a peer that has seen a filter go in */
    EW_TELL_ORIGIN,  /* answered with a copy of the peer's `struct ew_origin` */
    EW_NOTE_HOMELESS /* answered by a peer whose pool now records the loss: a pointer to its count
                      */
};

/* Returns whether it answered. Each runtime's note leads to one of these. */
typedef bool ew_server(enum ew_request request, void *answer);

/* Asks each peer, this one too, until one answers. See ew_objects_visit for when it may hang. */
bool ew_peers_ask(enum ew_request request, void *answer);

/* NULL if the object has no runtime. */
ew_server *ew_server_of(const struct dl_phdr_info *object);

#endif
