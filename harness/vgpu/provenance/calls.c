/* Carries labels into and out of calls. Arguments and results travel on each lane's stack, so their
 * labels are copied there as exec/calls.c copies their values. */
#include "vgpu/provenance/tracer.h"

enum {
    /* What one printf is taken to show the host, which can read its own output. Even 32 values at a
     * time then come to more than a tenth of the inputs. */
    PRINTED_BYTES = 16
};

static Label *stack_label(const Step *step, const Frame *frame, Slot slot, size_t word,
                          unsigned lane) {
    size_t first = (frame->local_start + slot.offset) / ORIGIN_WORD_BYTES;
    return label_array_at(&step->trace->stack, (first + word) * WARP_SIZE + lane);
}

static void copy_slot(const Step *step, uint32_t lanes, const Frame *to_frame, Slot to,
                      const Frame *from_frame, Slot from) {
    for (size_t word = 0; word < words_in(MIN_OF(to.size, from.size)); word++) {
        FOR_EACH_LANE(lane, lanes) {
            Label label = *stack_label(step, from_frame, from, word, lane);
            *stack_label(step, to_frame, to, word, lane) = label;
        }
    }
}

static const CallSite *site_that_called(const Frame *frame) {
    const Function *caller = frame->caller->function;
    return &caller->calls.items[caller->code.items[frame->call].target];
}

void calls_begin(const Step *step, const Instruction *call, uint32_t active) {
    const Frame *frame = step->warp->frame;
    const CallSite *site = &frame->function->calls.items[call->target];
    if (!site->callee || site->callee->is_defined) {
        step->trace->calling |= active;
        return;
    }
    bool prints = strcmp(site->callee->name, "vprintf") == 0;
    FOR_EACH_LANE(lane, active) {
        bool is_steered = labels_get(&step->trace->steering, lane).flags & ORIGIN_FROM_INPUT;
        if (prints && (is_steered || step->trace->has_stacked_data >> lane & 1)) {
            step->tracer->flow.prints_from_inputs++;
            host_count_fetched(step->tracer, PRINTED_BYTES);
        }
        for (size_t word = 0; word < words_in(site->result.size); word++)
            *stack_label(step, frame, site->result, word, lane) = (Label){0};
    }
}

void calls_pass_arguments(const Step *step, const Instruction *instruction, uint32_t lanes) {
    const Frame *frame = step->warp->frame;
    step->trace->calling &= ~lanes;
    if (!frame->caller || instruction != frame->function->code.items)
        return;
    const CallSite *site = site_that_called(frame);
    for (size_t i = 0; i < site->arguments.count; i++)
        copy_slot(step, lanes, frame, frame->function->parameters.items[i], frame->caller,
                  site->arguments.items[i]);
}

void calls_pass_result(const Step *step, uint32_t active) {
    const Frame *frame = step->warp->frame;
    if (frame->caller)
        copy_slot(step, active, frame->caller, site_that_called(frame)->result, frame,
                  frame->function->result);
}
