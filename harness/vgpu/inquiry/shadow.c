#include "vgpu/inquiry/shadow.h"

Tag *tags_at(Tags *tags, size_t index) {
    while (tags->count <= index)
        ARRAY_PUSH(*tags, 0);
    return &tags->items[index];
}

BlockShadow *block_shadow_of(Record *record, const Block *block) {
    for (size_t i = record->blocks.count; i > 0; i--)
        if (record->blocks.items[i - 1]->block == block)
            return record->blocks.items[i - 1];
    ARRAY_PUSH(record->blocks, alloc_zeroed(1, sizeof(BlockShadow)));
    ARRAY_LAST(record->blocks)->block = block;
    return ARRAY_LAST(record->blocks);
}

Step shadow_step_of(Record *record, Warp *warp, const Instruction *instruction) {
    BlockShadow *block = block_shadow_of(record, warp->block);
    return (Step){record,      warp,
                  instruction, record_routine(record, warp->frame->function),
                  block,       &block->warps[warp->first_thread / WARP_SIZE]};
}

bool record_is_full(Record *record) {
    record->is_cut_short |= record->nodes.count >= MOST_NODES;
    return record->nodes.count >= MOST_NODES;
}

bool operand_has_tag(Operand operand) {
    return operand.kind == OPERAND_REGISTER && operand.width != WIDTH_PREDICATE;
}

Tag *step_register_tags(const Step *step) {
    const Frame *frame = step->warp->frame;
    while (step->shadow->frames.count <= frame->depth)
        ARRAY_PUSH(step->shadow->frames, (Tags){0});
    Tags *tags = &step->shadow->frames.items[frame->depth];
    tags_at(tags, frame->function->register_bytes + WARP_SIZE);
    return tags->items;
}

Tag step_tag(const Step *step, Operand operand, unsigned lane) {
    return operand_has_tag(operand) ? step_register_tags(step)[operand.offset + lane] : 0;
}

void step_set_tag(const Step *step, Operand operand, unsigned lane, Tag tag) {
    if (operand_has_tag(operand))
        step_register_tags(step)[operand.offset + lane] = tag;
}

uint32_t tag_inputs(const Record *record, Tag tag) {
    return tag_is_node(tag) ? record->nodes.items[tag].inputs : 0;
}

Location step_learners_location(const Step *step) {
    Location own = warp_location(step->warp, step->instruction);
    if (!step->routine->is_given)
        return own;
    for (const Frame *frame = step->warp->frame; frame->caller; frame = frame->caller) {
        Location call = frame->caller->function->code.items[frame->call].location;
        if (*listing_line(&step->record->listing, call) &&
            !listing_is_given(&step->record->listing, call))
            return call;
    }
    return own;
}

Tag step_add_node(const Step *step, unsigned lane, Node node) {
    node.instruction = step->instruction;
    node.location = step_learners_location(step);
    node.actor = step->shadow->number * WARP_SIZE + lane;
    node.is_library = !step->routine->is_users;
    for (size_t i = 0; i < COUNT_OF(node.from); i++)
        node.inputs |= tag_inputs(step->record, node.from[i]);
    ARRAY_PUSH(step->record->nodes, node);
    return (Tag)step->record->nodes.count - 1;
}

Tag step_use(const Step *step, size_t operand_index, unsigned lane) {
    Operand operand = step->instruction->operands[operand_index];
    Tag tag = step_tag(step, operand, lane);
    uint64_t bits = lane_get(step->warp, operand, lane);
    if (tag_is_node(tag)) {
        if (step->record->nodes.items[tag].kind == NODE_OPERATION)
            step->record->nodes.items[tag].bits = bits;
        return tag;
    }
    return step_add_node(step, lane,
                         (Node){.kind = tag == TAG_UNSET ? NODE_UNSET : NODE_NUMBER,
                                .bits = bits,
                                .type = routine_operand_type(step->instruction, operand_index)});
}

Tag *step_stack_tag(const Step *step, size_t offset, unsigned lane) {
    return tags_at(&step->shadow->stack, offset / 4 * WARP_SIZE + lane);
}
