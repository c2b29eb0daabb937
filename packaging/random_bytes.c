/* libarchive's only use of glibc 2.36. With this, a tarball also runs where glibc is 2.34. */
#include <stdlib.h>
#include <sys/random.h>

void random_bytes(void *buffer, size_t size) __asm__("__wrap_arc4random_buf");

/* It asks for a salt of a few bytes, which getrandom gives whole. */
void random_bytes(void *buffer, size_t size) {
    if (getrandom(buffer, size, 0) != (ssize_t)size)
        abort();
}
