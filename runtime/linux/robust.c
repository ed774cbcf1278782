#include "runtime/linux/robust.h"

#include "runtime/linux/syscall.h"
#include "runtime/linux/tls.h"

#include <linux/futex.h>
#include <pthread.h>

enum { NEXT_OFFSET = offsetof(struct ew_slab, robust_links[1]) };
_Static_assert(NEXT_OFFSET == offsetof(pthread_mutex_t, __data.__list.__next) &&
                   offsetof(struct ew_slab, tag) == offsetof(pthread_mutex_t, __data.__kind) &&
                   EW_OWNER_DIED == FUTEX_OWNER_DIED,
               "a slab must look like a mutex to the kernel and to glibc");

/* No mutex has this kind. */
static const uint32_t SLAB_TAG = 0x4c535745;

/* glibc keeps a thread's id this far before the head of its list. ew_robust_start checks that. */
enum { THREAD_ID_DISTANCE = 16 };

static intptr_t head_offset; /* from the thread pointer; 0 if slabs cannot be watched */

static uint32_t thread_id(const struct robust_list_head *head)
{
    return *(const uint32_t *)((const char *)head - THREAD_ID_DISTANCE);
}

void ew_robust_start(void)
{
    enum { MOST_DISTANCE = 4096 }; /* a list that lies further off is not glibc's */
    struct robust_list_head *head = NULL;
    size_t size_bytes;
    if (EW_SYS(SYS_get_robust_list, 0, &head, &size_bytes) != 0 || !head)
        return;
    intptr_t offset = (intptr_t)head - (intptr_t)ew_thread_pointer();
    if (offset > -MOST_DISTANCE && offset < MOST_DISTANCE && head->futex_offset == -NEXT_OFFSET &&
        thread_id(head) == EW_SYS(SYS_gettid))
        head_offset = offset;
}

static struct robust_list_head *own_head(void)
{
    return (struct robust_list_head *)(ew_thread_pointer() + (uintptr_t)head_offset);
}

static struct robust_list *entry_of(struct ew_slab *slab)
{
    return (struct robust_list *)((char *)slab + NEXT_OFFSET);
}

/* The low bit of a link marks a mutex with priority inheritance. */
static bool is_slab(const struct robust_list *entry)
{
    return !((uintptr_t)entry & 1) &&
           ((const struct ew_slab *)((const char *)entry - NEXT_OFFSET))->tag == SLAB_TAG;
}

/* A signal handler may come in between and add a slab of its own. */
void ew_robust_watch(struct ew_slab *slab)
{
    struct robust_list_head *head = own_head();
    if (!head_offset || head->list_op_pending)
        return;
    struct robust_list *first = head->list.next;
    slab->tag = SLAB_TAG;
    do {
        if (!first || (first != &head->list && !is_slab(first)))
            return;
        entry_of(slab)->next = first;
    } while (!__atomic_compare_exchange_n(&head->list.next, &first, entry_of(slab), false,
                                          __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST));
    slab->owner = thread_id(head);
}

void ew_robust_unwatch(struct ew_slab *slab)
{
    if (atomic_exchange(&slab->owner, EW_OWNER_UNWATCHED) == EW_OWNER_UNWATCHED)
        return;
    struct robust_list *head = &own_head()->list, *before = head;
    for (int i = 0; i < ROBUST_LIST_LIMIT && before->next != head; i++) {
        if (before->next == entry_of(slab)) {
            before->next = entry_of(slab)->next;
            return;
        }
        before = (struct robust_list *)((uintptr_t)before->next & ~(uintptr_t)1);
    }
}
