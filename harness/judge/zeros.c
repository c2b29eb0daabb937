/* Whether a part's cases could be passed by writing zeros. */
#include <string.h>

#include "judge/compare.h"
#include "judge/judge.h"

/* The most lenient zeros: none where the right answer leaves an element as it was. */
static bool zeros_pass(LabCall *call, size_t index) {
    const CallArgument *argument = &call->request.arguments[index];
    const CallData *data = &call->data[index];
    size_t size = call_type_size(argument->type);
    for (size_t i = 0; i < argument->count; i++) {
        const char *before = (const char *)data->input + i * size;
        char *actual = (char *)data->actual + i * size;
        if (memcmp(before, (const char *)data->expected + i * size, size) == 0)
            memcpy(actual, before, size);
        else
            memset(actual, 0, size);
        if (compare_element(call, index, i) != ELEMENT_RIGHT)
            return false;
    }
    return true;
}

bool judge_zeros(const LabPart *part, uint64_t seed, bool passes[LAB_MAX_ARGUMENTS], Error *error) {
    size_t open = 0;
    for (size_t i = 0; i < LAB_MAX_ARGUMENTS; i++) {
        const LabArgument *argument = &part->arguments[i];
        passes[i] = argument->name && argument->place != LAB_VALUE &&
                    (argument->direction == LAB_OUT || argument->direction == LAB_IN_OUT);
        open += passes[i];
    }
    bool ok = true;
    for (size_t number = 0; ok && open && number < LAB_MAX_CASES && part->cases[number].listed;
         number++) {
        LabCall call;
        ok = call_prepare(&call, part, &part->cases[number], CALL_CHECK, seed, number, error);
        for (size_t i = 0; ok && !call.expects_error && i < LAB_MAX_ARGUMENTS; i++) {
            if (passes[i] && !zeros_pass(&call, i)) {
                passes[i] = false;
                open--;
            }
        }
        call_free(&call);
    }
    return ok;
}
