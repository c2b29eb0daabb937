#include "vgpu/exec/translated.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "vgpu/exec/vectors.h"

/* The compiler's time, as the number of steps on which translated code would save that much. `cc`
 * takes about 50 ms, plus 1 to 2 ms for each line of PTX. */
enum {
    STEPS_TO_START = 5000000,
    STEPS_PER_INSTRUCTION = 150000,
};

static bool is_wanted(const Function *function) {
    return translate_accepts(function) && !atomic_load(&function->prepared->translated);
}

bool translation_pays(const Footprint *footprint, uint64_t steps) {
    uint64_t cost = STEPS_TO_START;
    for (size_t i = 0; i < footprint->functions.count; i++)
        if (is_wanted(footprint->functions.items[i]))
            cost += footprint->functions.items[i]->code.count * STEPS_PER_INSTRUCTION;
    return steps >= cost;
}

static Callout callout_for(const CalloutRequest *request) {
    typedef void (*Run)(Warp * warp, const void *argument, uint32_t lanes);
    const Instruction *first = request->items[0];
    if (request->count == 1)
        return (Callout){(Run)first->run_unchecked, first};
    return FOR_THIS_PROCESSOR(direct_accesses)->load_group(request->items, request->count);
}

static void publish(const Translation *translation) {
    size_t count = translation->requests.count;
    Translated *translated = alloc_zeroed(1, sizeof *translated + count * sizeof(Callout));
    translated->code = translation->code;
    for (size_t i = 0; i < count; i++)
        translated->callouts[i] = callout_for(&translation->requests.items[i]);
    atomic_store(&translation->function->prepared->translated, translated);
}

bool translate_footprint(const Footprint *footprint, Error *error) {
    ARRAY_OF(Translation) wanted = {0};
    for (size_t i = 0; i < footprint->functions.count; i++) {
        const Function *function = footprint->functions.items[i];
        if (is_wanted(function))
            ARRAY_PUSH(wanted, (Translation){function, function->prepared->constants});
    }
    bool is_done = wanted.count == 0 || translate_functions(wanted.items, wanted.count, error);
    for (size_t i = 0; i < wanted.count; i++) {
        if (is_done)
            publish(&wanted.items[i]);
        translation_free(&wanted.items[i]);
    }
    free(wanted.items);
    return is_done;
}
