#include "vgpu/checkers/describe.h"

#include <inttypes.h>
#include <stdlib.h>

Words describe_position(const char *noun, Dim3 shape, uint64_t index) {
    Dim3 at = dim3_position(shape, index);
    Words words;
    if (shape.z > 1)
        SET_FIELD(words.text, "%s (%u, %u, %u)", noun, at.x, at.y, at.z);
    else if (shape.y > 1)
        SET_FIELD(words.text, "%s (%u, %u)", noun, at.x, at.y);
    else
        SET_FIELD(words.text, "%s %u", noun, at.x);
    return words;
}

Words describe_thread(const Warp *warp, unsigned lane) {
    return describe_position("thread", warp->block->grid->threads, warp->first_thread + lane);
}

Words describe_name(const char *mangled) {
    char *name = ptx_source_name(mangled);
    Words words;
    SET_FIELD(words.text, "`%.80s`", name);
    free(name);
    return words;
}

Words describe_block(const Block *block) {
    Words words;
    SET_FIELD(words.text, "first seen in %s of %s",
              describe_position("block", block->grid->blocks, block->index).text,
              describe_name(block->grid->kernel->name).text);
    return words;
}

Words describe_allocation(const Allocation *allocation) {
    Words words;
    if (allocation->name[0])
        SET_FIELD(words.text, "`%s`", allocation->name);
    else
        SET_FIELD(words.text, "an allocation of %" PRIu64 " byte%s", allocation->size,
                  allocation->size == 1 ? "" : "s");
    return words;
}

int64_t describe_index(int64_t offset, uint64_t element_size) {
    int64_t size = (int64_t)element_size;
    return offset >= 0 ? offset / size : -1 - (-1 - offset) / size;
}

Words describe_element(const Allocation *allocation, int64_t offset, uint32_t element_size) {
    uint64_t size = allocation->element_size ? allocation->element_size : element_size;
    int64_t index = describe_index(offset, size);
    int64_t row = (int64_t)allocation->row_length;
    Words words;
    if (!allocation->name[0])
        SET_FIELD(words.text, "element %" PRId64 " of %s", index,
                  describe_allocation(allocation).text);
    else if (allocation->is_static && allocation->size == size && index == 0)
        words = describe_allocation(allocation);
    else if (row && index >= 0)
        SET_FIELD(words.text, "`%s[%" PRId64 "][%" PRId64 "]`", allocation->name, index / row,
                  index % row);
    else
        SET_FIELD(words.text, "`%s[%" PRId64 "]`", allocation->name, index);
    return words;
}

Words describe_shared_element(const Variable *variable, int64_t offset, uint32_t element_size) {
    Allocation like = {.size = variable->size, .is_static = true};
    char *name = ptx_source_name(variable->name);
    SET_FIELD(like.name, "%s", name);
    free(name);
    return describe_element(&like, offset, element_size);
}

Words describe_accessed(const Access *access, uint64_t offset) {
    uint32_t element_size = instruction_element_size(access->instruction, access->size);
    if (access->allocation)
        return describe_element(access->allocation, (int64_t)offset, element_size);
    return describe_shared_element(access->shared->variable,
                                   (int64_t)offset - access->shared->offset, element_size);
}

const char *describe_verb(AccessKind kind) {
    static const char *const verbs[] = {
        [ACCESS_LOAD] = "reads", [ACCESS_STORE] = "writes", [ACCESS_ATOMIC] = "updates"};
    return verbs[kind];
}

const char *describe_participle(AccessKind kind) {
    static const char *const participles[] = {
        [ACCESS_LOAD] = "read", [ACCESS_STORE] = "written", [ACCESS_ATOMIC] = "updated"};
    return participles[kind];
}
