/* Stands for an allocator that is linked into the program. */
#include <stdlib.h>

void *__libc_malloc(size_t size);

void *malloc(size_t size) {
    return __libc_malloc(size);
}
