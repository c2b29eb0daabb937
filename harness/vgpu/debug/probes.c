#include "vgpu/debug/probes.h"

#include <stdlib.h>
#include <string.h>

/* The parser has reordered the blocks, so lines of the text are not in the order of the code. */
typedef struct {
    uint32_t line, index;
} Entry;

typedef ARRAY_OF(Entry) Entries;

static int compare_entries(const void *left, const void *right) {
    const Entry *a = left;
    const Entry *b = right;
    if (a->line != b->line)
        return a->line < b->line ? -1 : 1;
    return (a->index > b->index) - (a->index < b->index);
}

static Entries in_text_order(const Function *function) {
    Entries entries = {0};
    for (uint32_t i = 0; i < function->code.count; i++)
        if (function->code.items[i].text_line)
            ARRAY_PUSH(entries, (Entry){function->code.items[i].text_line, i});
    if (entries.count > 0)
        qsort(entries.items, entries.count, sizeof(Entry), compare_entries);
    return entries;
}

static size_t first_from(const Entries *entries, uint32_t line) {
    size_t low = 0;
    size_t high = entries->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (entries->items[middle].line < line)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* `%r12` is number 12 of the range that was declared as `%r<N>`. */
static bool find_register(const Function *function, const char *name, Operand *found) {
    size_t prefix = strcspn(name, "0123456789");
    uint64_t index = strtoull(name + prefix, NULL, 10);
    for (size_t i = 0; i < function->declared.count; i++) {
        const Declared *range = &function->declared.items[i];
        if (range->kind != DECLARED_REGISTER || strlen(range->name) != prefix ||
            memcmp(range->name, name, prefix) != 0 || index >= range->count)
            continue;
        *found = (Operand){OPERAND_REGISTER, range->width, false,
                           range->slot.offset + (uint32_t)index * range->slot.size};
        return true;
    }
    return false;
}

static bool writes(const Instruction *instruction, Operand value) {
    for (unsigned i = 0; i < instruction_result_count(instruction); i++)
        if (instruction->operands[i].kind == OPERAND_REGISTER &&
            instruction->operands[i].offset == value.offset)
            return true;
    return false;
}

/* A probe fires before the first instruction of its range of lines. If it has a register, it fires
 * again after each instruction in the range that writes that register. */
static void attach(AttachedProbes *attached, const Function *function, const Entries *entries,
                   const Probe *probe, uint32_t number) {
    AttachedProbe made = {number, probe->register_name[0] != '\0'};
    char name[sizeof probe->register_name + 1] = {0};
    memcpy(name, probe->register_name, sizeof probe->register_name);
    if (!entries->items || (made.has_register && !find_register(function, name, &made.value)))
        return;
    size_t first = first_from(entries, probe->from);
    size_t end = first_from(entries, probe->to);
    if (first < end && !probe->only_when_written)
        ARRAY_PUSH(attached[entries->items[first].index], made);
    for (size_t i = first + 1; made.has_register && i < end; i++)
        if (writes(&function->code.items[entries->items[i - 1].index], made.value))
            ARRAY_PUSH(attached[entries->items[i].index], made);
}

AttachedProbes *probes_attach(const Function *function, const Probe *probes, size_t count) {
    AttachedProbes *attached = alloc_zeroed(function->code.count, sizeof *attached);
    Entries entries = in_text_order(function);
    for (uint32_t i = 0; i < count; i++)
        attach(attached, function, &entries, &probes[i], i);
    free(entries.items);
    return attached;
}
