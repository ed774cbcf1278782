/* Each instrumented binary in the process has its own runtime. They find each other through an ELF
 * note, which no visibility setting or version script can hide. */
#ifndef EW_RUNTIME_PEERS_H
#define EW_RUNTIME_PEERS_H

enum ew_request { EW_DUMP, EW_RESET, EW_FOLLOW_FORK, EW_TELL_ORIGIN };

/* Asks each in the order of loading, this one too, until one answers. NULL if none does. */
const char *ew_peers_ask(enum ew_request request);

/* What this one does when asked; runtime/entry.c has it. */
const char *ew_serve(enum ew_request request);

#endif
