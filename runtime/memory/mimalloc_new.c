/* C++'s throwing operators new, for a program with mimalloc. Its own abort where they should throw
 * std::bad_alloc, if it was built as C. */
#include <stddef.h>
#include <stdlib.h>

void *mi_malloc(size_t size);
void *mi_malloc_aligned(size_t size, size_t alignment);

/* Both C++ libraries have these, and a C program has neither. */
typedef void new_handler(void);
__attribute__((weak)) new_handler *get_new_handler(void) __asm__("_ZSt15get_new_handlerv");
__attribute__((weak)) void throw_bad_alloc(void) __asm__("_ZSt17__throw_bad_allocv");

__attribute__((cold, noinline)) static void handle_failure(void)
{
    new_handler *handler = get_new_handler ? get_new_handler() : NULL;
    if (handler)
        handler();
    else if (throw_bad_alloc)
        throw_bad_alloc();
    else
        abort();
}

void *_Znwm(size_t size)
{
    void *block;
    while (!(block = mi_malloc(size)))
        handle_failure();
    return block;
}

void *_ZnwmSt11align_val_t(size_t size, size_t alignment)
{
    void *block;
    while (!(block = mi_malloc_aligned(size, alignment)))
        handle_failure();
    return block;
}

void *_Znam(size_t size) __attribute__((alias("_Znwm")));
void *_ZnamSt11align_val_t(size_t size, size_t alignment)
    __attribute__((alias("_ZnwmSt11align_val_t")));
