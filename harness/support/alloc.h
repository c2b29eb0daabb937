/* Allocation that cannot return null, and a growable array.
 * Running out of memory is the machine's fault, so these end the process with status 3. */
#ifndef SUPPORT_ALLOC_H
#define SUPPORT_ALLOC_H

#include <stdbool.h>
#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN_OF(a, b) ((a) < (b) ? (a) : (b))
#define MAX_OF(a, b) ((a) > (b) ? (a) : (b))

/* Two lines, since processors fetch them in pairs. */
#define ALLOC_APART_BYTES 128

void *alloc_zeroed(size_t count, size_t size) __attribute__((returns_nonnull));
/* The same, on cache lines of its own, so that one thread's writes to it slow no other. */
void *alloc_apart(size_t count, size_t size) __attribute__((returns_nonnull));
void *alloc_resize(void *block, size_t count, size_t size) __attribute__((returns_nonnull));
void *alloc_copy(const void *bytes, size_t size) __attribute__((returns_nonnull));
char *alloc_string(const char *string) __attribute__((returns_nonnull));
char *alloc_substring(const char *start, size_t length) __attribute__((returns_nonnull));
char *alloc_format(const char *format, ...) __attribute__((format(printf, 1, 2), returns_nonnull));

/* Zeroed memory for large buffers, in huge pages where the system has them: first touches cost
 * several times less. Null when there is no room. Release it with the same size. */
void *alloc_large(size_t size);
void *alloc_grow_large(void *block, size_t size, size_t new_size);
void alloc_release_large(void *block, size_t size);
/* Makes part of a mapping writable, in huge pages too. The rest stays as a fence around it. */
bool alloc_open_pages(void *start, size_t size);

/* What a sanitizer maps before a program starts, which a limit on its data must allow for. */
#if defined(__SANITIZE_ADDRESS__) && defined(__x86_64__)
#define ALLOC_SHADOW_BYTES (((size_t)7 << 41) + ((size_t)1 << 30))
#elif defined(CUDA_LABS_SANITIZE_THREADS)
#define ALLOC_SHADOW_BYTES ((size_t)1 << 47)
#else
#define ALLOC_SHADOW_BYTES 0
#endif

/* `block`, unless it is null. */
void *alloc_required(void *block) __attribute__((returns_nonnull));
/* Replaces what happens when memory runs out. `handler` must not return. */
void alloc_on_failure(void (*handler)(void));

/* A growable array, empty when zeroed. Free its `items`. */
#define ARRAY_OF(type)                                                                             \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }

#define ARRAY_PUSH(array, ...)                                                                     \
    ((array).items =                                                                               \
         alloc_room((array).items, (array).count, &(array).capacity, sizeof *(array).items),       \
     (array).items[(array).count] = (__VA_ARGS__), (void)(array).count++)

#define ARRAY_LAST(array) ((array).items[(array).count - 1])

/* ARRAY_PUSH's helper: `items`, with room for one more than `count`. */
void *alloc_room(void *items, size_t count, size_t *capacity, size_t size)
    __attribute__((returns_nonnull));

static inline size_t round_up(size_t value, size_t multiple) {
    return (value + multiple - 1) / multiple * multiple;
}

#endif
