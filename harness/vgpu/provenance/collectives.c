/* Carries labels between lanes, through shuffles, votes, matches and reductions. Lanes may arrive
 * at these at different times. So a lane offers its label when it arrives, and its result is
 * labelled later, once the executor has let it go on. */
#include "vgpu/provenance/tracer.h"

void collectives_begin(const Step *step, const Instruction *instruction, uint32_t active) {
    WarpTrace *trace = step->trace;
    const Labels *offered =
        register_labels(step, instruction->operands[register_result_count(instruction)]);
    Operand members = instruction->operands[instruction->operand_count - 1];
    FOR_EACH_LANE(lane, active) {
        uint32_t sources = (uint32_t)lane_get(step->warp, members, lane);
        if (instruction->opcode == OP_SHFL)
            sources = 1U << exec_shuffle_source(step->warp, instruction, lane);
        trace->exchanges[lane] = (Exchange){instruction, step->warp->frame->depth, sources};
        labels_set(&trace->offered, lane, labels_get(offered, lane));
    }
    trace->exchanging |= active;
}

static Label exchanged_label(const Step *step, Exchange exchange, unsigned lane) {
    const Labels *offered = &step->trace->offered;
    Opcode opcode = exchange.instruction->opcode;
    Label label = {0};
    FOR_EACH_LANE(source, exchange.sources & offered->live) {
        Label offer = offered->lanes[source];
        if (source != lane)
            offer = label_routed(offer, ORIGIN_VIA_SHUFFLE);
        if (opcode == OP_SHFL)
            label = offer;
        else if (opcode == OP_VOTE || opcode == OP_MATCH)
            label = label_steered(label, offer);
        else
            label = label_computed(label_merge(label, offer, step_actor(step, source)),
                                   step_actor(step, lane));
    }
    return label;
}

void collectives_finish(const Step *step) {
    const Warp *warp = step->warp;
    uint32_t released = step->trace->exchanging;
    for (const Path *path = warp->paths; path < warp->paths + warp->path_count; path++)
        if (path->state == PATH_AT_COLLECTIVE)
            released &= ~path->lanes;
    FOR_EACH_LANE(lane, released) {
        Exchange exchange = step->trace->exchanges[lane];
        const Instruction *instruction = exchange.instruction;
        labels_set(register_labels_at(step, exchange.depth, instruction->operands[0]), lane,
                   exchanged_label(step, exchange, lane));
        if (instruction->flags & FLAG_PAIR)
            labels_set(register_labels_at(step, exchange.depth, instruction->operands[1]), lane,
                       (Label){0});
    }
    step->trace->exchanging &= ~released;
}

/* The result is steered by the votes of the threads that have arrived so far. */
void collectives_count_at_barrier(const Step *step, const Instruction *instruction,
                                  uint32_t active) {
    const Labels *votes =
        register_labels(step, instruction->operands[instruction->operand_count - 1]);
    FOR_EACH_LANE(lane, active)
        step->block->votes = label_steered(step->block->votes, labels_get(votes, lane));
    Labels *result = register_labels_at(step, step->warp->frame->depth, instruction->operands[0]);
    FOR_EACH_LANE(lane, active)
        labels_set(result, lane, step->block->votes);
}
