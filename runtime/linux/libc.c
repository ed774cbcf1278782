/* What zlib and the compiler expect of a C library. The build makes these names local
 * to the runtime, so that it never reaches the program's own versions. */
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

typedef uint64_t word __attribute__((aligned(1), may_alias));

void *memcpy(void *restrict dest, const void *restrict src, size_t n)
{
    size_t i = 0;
    for (; i + sizeof(word) <= n; i += sizeof(word))
        *(word *)((char *)dest + i) = *(const word *)((const char *)src + i);
    for (; i < n; i++)
        ((char *)dest)[i] = ((const char *)src)[i];
    return dest;
}

void *memset(void *s, int c, size_t n)
{
    for (size_t i = 0; i < n; i++)
        ((char *)s)[i] = (char)c;
    return s;
}

/* zlib's default allocator names these two. Its streams here bring their own. */
void *malloc(size_t size)
{
    (void)size;
    return NULL;
}

void free(void *ptr)
{
    (void)ptr;
}

_Noreturn void __stack_chk_fail(void);
_Noreturn void __stack_chk_fail(void)
{
    __builtin_trap();
}

#ifdef __aarch64__ /* there zlib's stack protector reads a variable of the dynamic loader's */
const uintptr_t __stack_chk_guard = 0xff0a0d00;
#endif
