#include "judge/timed_arrays.h"

#include <stdlib.h>
#include <string.h>

#include "judge/compare.h"
#include "judge/fenced.h"
#include "judge/prepare.h"
#include "support/random.h"

enum {
    PIECE_BYTES = 1 << 17 /* it stays in the processor's cache */
};

static size_t piece_bytes(const CallArgument *argument) {
    return round_up(PIECE_BYTES, argument->element_size);
}

/* The submission does not know `key`, so it cannot choose changes that cancel. */
static uint64_t fingerprint(const char *bytes, size_t size, uint64_t key) {
    uint64_t sum = 0;
    size_t at = 0;
    for (; size - at >= sizeof(uint64_t); at += sizeof(uint64_t)) {
        uint64_t word;
        memcpy(&word, bytes + at, sizeof word);
        sum += random_mix(word ^ key * (at + 1));
    }
    uint64_t rest = 0;
    memcpy(&rest, bytes + at, size - at);
    return sum + random_mix(rest ^ ~key);
}

static void release(void **array, const CallArgument *argument) {
    fenced_release(*array, call_array_bytes(argument));
    *array = NULL;
}

void timed_arrays_note_sent(TimedArrays *arrays, size_t argument) {
    LabCall *call = arrays->call;
    const CallArgument *array = &call->request.arguments[argument];
    size_t size = call_array_bytes(array), piece = piece_bytes(array);
    if (array->direction == LAB_IN) {
        const char *input = call->data[argument].input;
        arrays->fingerprints[argument] = alloc_zeroed(size / piece + 1, sizeof(uint64_t));
        for (size_t at = 0; at < size; at += piece)
            arrays->fingerprints[argument][at / piece] =
                fingerprint(input + at, MIN_OF(piece, size - at), call->random_state);
    }
    release(&call->data[argument].input, array);
}

static bool is_right(const TimedArrays *arrays, size_t argument, size_t at, const char *bytes,
                     size_t size) {
    const LabCall *call = arrays->call;
    const CallArgument *array = &call->request.arguments[argument];
    if (!call_is_compared(array))
        return true;
    if (array->direction == LAB_IN)
        return fingerprint(bytes, size, call->random_state) ==
               arrays->fingerprints[argument][at / piece_bytes(array)];
    return compare_stretch(call, argument, at / array->element_size, size / array->element_size,
                           bytes);
}

bool timed_arrays_receive(TimedArrays *arrays, size_t argument, ArraySource source, void *context) {
    const CallArgument *array = &arrays->call->request.arguments[argument];
    char *actual = arrays->call->data[argument].actual;
    size_t size = call_array_bytes(array);
    char *piece = alloc_zeroed(piece_bytes(array), 1);
    bool has_come = true;
    size_t at = 0;
    while (at < size && has_come) {
        size_t length = MIN_OF(piece_bytes(array), size - at);
        has_come = source(context, piece, length);
        if (has_come && !is_right(arrays, argument, at, piece, length)) {
            memcpy(actual + at, piece, length);
            has_come = source(context, actual + at + length, size - at - length);
            arrays->has_wrong = true;
            break;
        }
        at += length;
    }
    arrays->right_bytes[argument] = at;
    free(piece);
    return has_come;
}

static void take(void **to, void **from) {
    *to = *from;
    *from = NULL;
}

bool timed_arrays_conclude(TimedArrays *arrays, Error *error) {
    LabCall *call = arrays->call;
    if (!arrays->has_wrong) {
        call->result.has_data = false;
        return true;
    }
    for (size_t i = 0; i < call->request.argument_count; i++) {
        release(&call->data[i].input, &call->request.arguments[i]);
        release(&call->data[i].expected, &call->request.arguments[i]);
    }
    LabCall again;
    bool ok = call_prepare(&again, call->part, call->lab_case, CALL_CHECK, call->seed, call->number,
                           error);
    for (size_t i = 0; ok && i < call->request.argument_count; i++) {
        CallData *data = &call->data[i];
        take(&data->input, &again.data[i].input);
        take(&data->expected, &again.data[i].expected);
        if (arrays->right_bytes[i] > 0)
            memcpy(data->actual, data->expected ? data->expected : data->input,
                   arrays->right_bytes[i]);
    }
    call_free(&again);
    return ok;
}

void timed_arrays_free(TimedArrays *arrays) {
    for (size_t i = 0; i < LAB_MAX_ARGUMENTS; i++)
        free(arrays->fingerprints[i]);
}
