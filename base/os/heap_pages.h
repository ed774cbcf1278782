/* Page faults take half the time of a command that fills some megabytes once and exits. */
#ifndef EW_BASE_OS_HEAP_PAGES_H
#define EW_BASE_OS_HEAP_PAGES_H

/* Has malloc keep what is freed, and asks for huge pages for the start of its heap. Call it before
 * any thread starts. Where the system has no huge pages, or no room, it does no harm. */
void ew_prefer_huge_pages(void);

#endif
