/* The reference is a black box, so this asks it: change some inputs, solve again, and see whether
 * the element changes. A stretch that makes no difference is passed over whole, and one that does
 * is halved, which is group testing.
 *
 * An integer may be an index or a length, so it is only ever changed to another value from its own
 * array. A reference may still crash or hang on inputs that `prepare` would never make, so all of
 * this happens in a child process. */
#include "judge/needs.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    MOST_WORK = 8000000, /* solutions times the elements of all the arrays */
    MOST_CPU_SECONDS = 2,
};

typedef struct {
    LabCall *call;
    size_t output, element;
    char *right; /* the element's true value */
    size_t solutions_left;

    size_t input, stretch_end;
    char *original;
    uint8_t *marks; /* the input's */
} Search;

static void disturb(const Search *search, size_t index) {
    const CallArgument *argument = &search->call->request.arguments[search->input];
    char *values = search->call->data[search->input].input;
    size_t size = argument->element_size;
    if (call_is_floating(argument->type)) {
        double value = call_load_element(argument->type, values, index);
        /* One factor for all elements would leave a ratio of two of them as it was. */
        call_store_element(argument->type, values, index, value * (index % 2 ? 0.625 : 0.375));
        return;
    }
    /* If two elements of a stretch only changed places, their sum would stay the same. So all take
     * one value, from half way around the array. An element that already has that value tries other
     * places. */
    size_t stride = argument->count / 8 + 1;
    for (size_t step = 0; step < MIN_OF(argument->count, (size_t)8); step++) {
        size_t from = (search->stretch_end + argument->count / 2 + step * stride) % argument->count;
        const char *other = search->original + from * size;
        if (memcmp(other, values + index * size, size) != 0) {
            memcpy(values + index * size, other, size);
            return;
        }
    }
}

static bool matters(Search *search, size_t first, size_t count) {
    LabCall *call = search->call;
    if (search->solutions_left == 0)
        _exit(1);
    search->solutions_left--;
    search->stretch_end = first + count;
    for (size_t i = first; i < first + count; i++)
        disturb(search, i);
    for (size_t i = 0; i < call->request.argument_count; i++)
        if (call->data[i].expected)
            memcpy(call->data[i].expected, call->data[i].input,
                   call_array_bytes(&call->request.arguments[i]));
    Error ignored;
    if (!call_run_step(call, call->part->reference, &ignored))
        _exit(1);
    size_t size = call->request.arguments[search->input].element_size;
    memcpy((char *)call->data[search->input].input + first * size, search->original + first * size,
           count * size);
    size = call->request.arguments[search->output].element_size;
    return memcmp((char *)call->data[search->output].expected + search->element * size,
                  search->right, size) != 0;
}

static void search_stretch(Search *search, size_t first, size_t count) {
    if (count == 0 || !matters(search, first, count))
        return;
    if (count == 1) {
        search->marks[first] = MARK_NEEDED;
        return;
    }
    search_stretch(search, first, count / 2);
    search_stretch(search, first + count / 2, count - count / 2);
}

static _Noreturn void search_all(Search search, uint8_t *marks) {
    LabCall *call = search.call;
    setrlimit(RLIMIT_CPU, &(struct rlimit){MOST_CPU_SECONDS, MOST_CPU_SECONDS});
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    size_t size = call->request.arguments[search.output].element_size;
    search.right =
        alloc_copy((char *)call->data[search.output].expected + search.element * size, size);
    for (; search.input < call->request.argument_count; search.input++) {
        const CallArgument *argument = &call->request.arguments[search.input];
        if (argument->place == LAB_VALUE)
            continue;
        search.marks = marks;
        search.original = alloc_copy(call->data[search.input].input,
                                     call_is_input(argument) ? call_array_bytes(argument) : 0);
        if (call_is_input(argument))
            search_stretch(&search, 0, argument->count);
        free(search.original);
        marks += argument->count;
    }
    _exit(0);
}

bool needs_mark(LabCall *call, size_t output, size_t element, uint8_t *marks, size_t count) {
    if (!call->part->reference || !call->data[output].expected || count == 0)
        return false;
    uint8_t *found = mmap(NULL, count, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (found == MAP_FAILED)
        return false;
    pid_t child = fork();
    if (child == 0)
        search_all((Search){call, output, element, .solutions_left = MOST_WORK / count}, found);
    int status = -1;
    while (child > 0 && waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    for (size_t i = 0; status == 0 && i < count; i++)
        marks[i] |= found[i];
    munmap(found, count);
    return status == 0;
}
