/* Mappings. Those that fail give NULL. */
#ifndef EW_RUNTIME_LINUX_MEMORY_H
#define EW_RUNTIME_LINUX_MEMORY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* No kernel for the target has pages that are smaller, or larger. */
enum { EW_SMALLEST_PAGE_BYTES = 4096 };
#ifdef __aarch64__
enum { EW_LARGEST_PAGE_BYTES = 65536 };
#else
enum { EW_LARGEST_PAGE_BYTES = 4096 };
#endif

/* Each page that a short run touches costs it a microsecond or more. So the runtime's variables are
 * built into the initialized data, next to what the loader has written already. Those that are
 * large or rarely used are marked so. */
#define EW_SET_APART __attribute__((section(".bss.edgewise")))

/* Zeroed, and without cost until it is touched. */
void *ew_sys_map_private(size_t size_bytes);

/* The start of a file, shared. It may reach past the file's end. */
void *ew_sys_map_file(int fd, size_t size_bytes);

/* Another mapping of the file that is mapped at `start`, which takes no descriptor. Emulators such
 * as Valgrind refuse it. */
void *ew_sys_map_again(void *start, size_t size_bytes);

void ew_sys_unmap(void *start, size_t size_bytes);

/* Gives disk space to a range of a mapped file, so that a full disk cannot become SIGBUS later. */
bool ew_sys_reserve(volatile void *start, size_t size_bytes);

/* Has the kernel zero these whole pages in every child. Some emulators ignore it. */
void ew_sys_wipe_on_fork(void *start, size_t size_bytes);

bool ew_sys_is_readable(uintptr_t address);

/* Whether the file of exactly this mapping has lost its name. False if /proc cannot tell. */
bool ew_sys_maps_deleted_file(const void *start, size_t size_bytes);

/* Tells Helgrind and DRD, which cannot see how a slab passes from one thread to the next. */
void ew_hide_from_race_detectors(const volatile void *start, size_t size_bytes);

#endif
