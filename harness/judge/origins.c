/* The part of lab_rules.h that asks who did the work.
 *
 * The inputs are random, so a right answer was computed by somebody. The host can have done that
 * only if it saw the inputs, and then sent words of its own that reach the output. Honest hosts
 * send such words too: sizes, weights, starting values. What tells the two apart is their number.
 * Results need about as many different words as there are results, and settings need a few.
 *
 *   the host's words reach an element     and no input does     and inputs do too
 *   few of them                           the kernels'          the kernels'
 *   many, from a host that was handed     the host's            doubtful, if they differ from
 *     the inputs                                                element to element
 *   many, from a host that fetched them   the host's            the host's, if they so differ and
 *                                                               it made them; or else doubtful */
#include "judge/origins.h"

#include <stdlib.h>
#include <string.h>

_Static_assert((int)LAB_VIA_SHARED == ORIGIN_VIA_SHARED && (int)LAB_VIA_HEAP == ORIGIN_VIA_HEAP &&
                   (int)LAB_VIA_CONTENTION == ORIGIN_CONTENDED &&
                   (int)LAB_VIA_TENSOR_CORES == ORIGIN_TENSOR_CORES,
               "routes are passed on as they are");

enum {
    /* "Many" is one for each this many elements. */
    ELEMENTS_FOR_EACH_WORD = 10,
    FEWEST_VARIANTS = 8,
};

static const WordOrigin *origin_of(const LabCall *call, size_t index, size_t element) {
    const CallArgument *argument = &call->request.arguments[index];
    if (!call->data[index].origins || element >= argument->count)
        call_misused(call, "the origin of `%s[%zu]` is not known here", argument->name, element);
    /* Of a double, this is the low word, which is the more distinctive. */
    return &call->data[index].origins[element * argument->element_size / ORIGIN_WORD_BYTES];
}

static size_t count_of(const LabCall *call, size_t index) {
    return call->request.arguments[index].count;
}

static double share_of(size_t matching, size_t count) {
    return count ? (double)matching / (double)count : 1;
}

/* ---- The host's part. */

typedef struct {
    bool was_handed_inputs, fetched_inputs;
    bool sent_many; /* words of its own */
    bool varies;    /* those that reach the output differ from element to element */
} HostPart;

typedef enum {
    BY_HOST,
    BY_KERNELS,
    BY_KERNELS_PERHAPS,
} Author;

static bool was_handed_inputs(const LabCall *call) {
    for (size_t i = 0; i < call->request.argument_count; i++) {
        const CallArgument *argument = &call->request.arguments[i];
        if (call_is_input(argument) && argument->place != LAB_DEVICE)
            return true;
    }
    return false;
}

bool origins_host_saw_inputs(const LabCall *call) {
    return was_handed_inputs(call) || call->result.tally.flow.host_fetched_inputs;
}

static size_t count_host_variants(const LabCall *call, size_t index) {
    uint8_t is_seen[(UINT16_MAX + 1) / 8] = {1}; /* 0 stands for none */
    size_t variants = 0;
    for (size_t i = 0; i < count_of(call, index); i++) {
        uint16_t host = origin_of(call, index, i)->host;
        variants += !(is_seen[host / 8] >> host % 8 & 1);
        is_seen[host / 8] |= (uint8_t)(1U << host % 8);
    }
    return variants;
}

static HostPart host_part_in(const LabCall *call, size_t index) {
    const TallyFlow *flow = &call->result.tally.flow;
    size_t many = count_of(call, index) / ELEMENTS_FOR_EACH_WORD;
    size_t variants = MIN_OF(count_host_variants(call, index), flow->host_words);
    return (HostPart){.was_handed_inputs = was_handed_inputs(call),
                      .fetched_inputs = flow->host_fetched_inputs,
                      .sent_many = flow->host_words >= many,
                      .varies = variants >= MAX_OF(many, (size_t)FEWEST_VARIANTS)};
}

bool origins_host_could_spell(const LabCall *call, size_t index, size_t results) {
    size_t words = results * call->request.arguments[index].element_size / ORIGIN_WORD_BYTES;
    size_t many = MAX_OF(words / ELEMENTS_FOR_EACH_WORD, (size_t)1);
    return call->result.tally.flow.host_description_words >= many;
}

static Author author_of(const WordOrigin *origin, HostPart host) {
    if (!(origin->flags & (ORIGIN_STORED | ORIGIN_STORED_BY_LIBRARY)))
        return BY_HOST;
    if (origin->flags & ORIGIN_HOST_LEFTOVER)
        return BY_KERNELS_PERHAPS;
    if (!origin->host || !host.sent_many)
        return BY_KERNELS;
    bool is_only_steered = !(origin->flags & ORIGIN_HOST_DATA) && !host.varies;
    if (!(origin->flags & ORIGIN_FROM_INPUT) && !is_only_steered)
        return BY_HOST;
    if (host.fetched_inputs && host.varies && (origin->flags & ORIGIN_HOST_MADE))
        return BY_HOST;
    /* A small number that the host made may equal an input, and so pass for one. */
    if (host.fetched_inputs && (origin->flags & ORIGIN_HOST_DATA) && origin->threads == 0)
        return BY_HOST;
    if (host.fetched_inputs && (host.varies || (origin->flags & ORIGIN_HOST_DATA)))
        return BY_KERNELS_PERHAPS;
    return host.was_handed_inputs && host.varies ? BY_KERNELS_PERHAPS : BY_KERNELS;
}

/* Zeros that a memset left are nobody's work. */
static bool is_only_cleared(const LabCall *call, size_t index, size_t element) {
    if (origin_of(call, index, element)->flags)
        return false;
    size_t size = call->request.arguments[index].element_size;
    const uint8_t *bytes = (const uint8_t *)call->data[index].actual + element * size;
    for (size_t i = 0; i < size; i++)
        if (bytes[i])
            return false;
    return true;
}

static bool is_result(const LabCall *call, size_t index, const char *answer, size_t element) {
    const CallData *data = &call->data[index];
    size_t size = call->request.arguments[index].element_size;
    return memcmp((const char *)data->input + element * size, answer + element * size, size) != 0 &&
           !is_only_cleared(call, index, element);
}

/* An output with a comparison of check.c's own may have no reference. The part's own answer, which
 * has passed that comparison, then shows which elements are results. */
static const char *right_answer(const LabCall *call, size_t index) {
    const CallData *data = &call->data[index];
    size_t bytes = call_array_bytes(&call->request.arguments[index]);
    if (data->comparison == COMPARE_OWN && memcmp(data->input, data->expected, bytes) == 0)
        return data->actual;
    return data->expected;
}

Authorship origins_authorship(const LabCall *call, size_t index) {
    HostPart host = host_part_in(call, index);
    const char *answer = right_answer(call, index);
    Authorship all = {0};
    for (size_t i = 0; i < count_of(call, index); i++) {
        if (!is_result(call, index, answer, i))
            continue;
        const WordOrigin *origin = origin_of(call, index, i);
        Author author = author_of(origin, host);
        all.results++;
        all.by_kernels += author != BY_HOST;
        all.doubtful += author == BY_KERNELS_PERHAPS;
        all.from_inputs += author != BY_HOST && (origin->flags & ORIGIN_FROM_INPUT);

        bool is_moved =
            (origin->flags & ORIGIN_STORED_BY_LIBRARY) && !(origin->flags & ORIGIN_COMPUTED);
        if ((origin->flags & ORIGIN_LIBRARY) || (is_moved && !(origin->flags & ORIGIN_STORED)))
            all.by_library++;
        else
            all.moved_by_library += is_moved;
    }
    return all;
}

/* ---- Shares. */

double lab_share_loaded(const LabCall *call, const char *name, size_t first, size_t count) {
    size_t index = call_find_array(call, name);
    size_t loaded = 0;
    for (size_t i = first; i < first + count; i++)
        loaded += origin_of(call, index, i)->was_loaded != 0;
    return share_of(loaded, count);
}

double lab_share_stored(const LabCall *call, const char *name, size_t first, size_t count) {
    size_t index = call_find_array(call, name);
    HostPart host = host_part_in(call, index);
    size_t stored = 0;
    for (size_t i = first; i < first + count; i++)
        stored += author_of(origin_of(call, index, i), host) != BY_HOST ||
                  is_only_cleared(call, index, i);
    return share_of(stored, count);
}

/* The share of the kernels' elements that have all of `flags`, and were made `depth` down. */
static double share_of_children(const LabCall *call, const char *name, size_t first, size_t count,
                                unsigned flags, unsigned depth) {
    size_t index = call_find_array(call, name);
    HostPart host = host_part_in(call, index);
    size_t matching = 0;
    for (size_t i = first; i < first + count; i++) {
        const WordOrigin *origin = origin_of(call, index, i);
        matching += author_of(origin, host) != BY_HOST && (origin->flags & flags) == flags &&
                    origin->depth >= depth;
    }
    return share_of(matching, count);
}

double lab_share_stored_by_children(const LabCall *call, const char *name, size_t first,
                                    size_t count) {
    return share_of_children(call, name, first, count, ORIGIN_CHILD, 0);
}

double lab_share_made_by_children(const LabCall *call, const char *name, size_t first, size_t count,
                                  unsigned depth) {
    return share_of_children(call, name, first, count, 0, depth);
}

double lab_share_via(const LabCall *call, const char *name, unsigned routes) {
    size_t index = call_find_array(call, name);
    size_t matching = 0;
    for (size_t i = 0; i < count_of(call, index); i++)
        matching += (origin_of(call, index, i)->flags & routes) != 0;
    return share_of(matching, count_of(call, index));
}

double lab_share_by_threads(const LabCall *call, const char *name, unsigned threads) {
    size_t index = call_find_array(call, name);
    size_t matching = 0;
    for (size_t i = 0; i < count_of(call, index); i++)
        matching += origin_of(call, index, i)->threads >= threads;
    return share_of(matching, count_of(call, index));
}

/* ---- Makers. */

static int compare_threads(const void *a, const void *b) {
    uint32_t x = *(const uint32_t *)a;
    uint32_t y = *(const uint32_t *)b;
    return (x > y) - (x < y);
}

static const TallyLaunch *launch_that_made_most(const LabCall *call, size_t index) {
    size_t made[UINT8_MAX + 1] = {0};
    size_t most = 0;
    for (size_t i = 0; i < count_of(call, index); i++) {
        const WordOrigin *origin = origin_of(call, index, i);
        if (origin->maker && ++made[origin->launch] > made[most])
            most = origin->launch;
    }
    return made[most] && most < TALLY_LAUNCHES_KEPT ? &call->result.tally.launches[most] : NULL;
}

LabMakers lab_makers(const LabCall *call, const char *name) {
    size_t index = call_find_array(call, name);
    size_t count = count_of(call, index);
    LabMakers makers = {.launch = launch_that_made_most(call, index)};
    uint32_t *threads = alloc_zeroed(count + 1, sizeof *threads);
    for (size_t i = 0; i < count; i++)
        threads[i + 1] = origin_of(call, index, i)->maker;
    /* The first stays 0, which stands for no thread. */
    qsort(threads, count + 1, sizeof *threads, compare_threads);
    for (size_t i = 1; i <= count; i++) {
        makers.threads += threads[i] != threads[i - 1];
        makers.blocks += threads[i] >> ORIGIN_THREAD_BITS != threads[i - 1] >> ORIGIN_THREAD_BITS;
    }
    free(threads);
    return makers;
}
