#include "debug/dwarf_locations.h"

#include <dwarf.h>
#include <stdlib.h>
#include <string.h>

#include "debug/ptx_text.h"

/* A register's number is its name in ASCII: 0x257231 is %r1. */
static void name_register(Probe *probe, uint64_t number) {
    size_t length = 0;
    for (int shift = 56; shift >= 0; shift -= 8)
        if (number >> shift & 0xff)
            probe->register_name[length++] = (char)(number >> shift);
}

static bool read_constant(const Dwarf_Op *operations, size_t count, uint64_t *constant) {
    if (count != 1 && !(count == 2 && operations[1].atom == DW_OP_stack_value))
        return false;
    unsigned atom = operations[0].atom;
    bool is_literal = atom >= DW_OP_lit0 && atom <= DW_OP_lit31;
    *constant = is_literal ? atom - DW_OP_lit0 : operations[0].number;
    return is_literal || (atom >= DW_OP_const1u && atom <= DW_OP_consts);
}

static bool read_symbol(DebugVariable *variable, const Dwarf_Op *operations, size_t count,
                        const DebugModule *module) {
    bool has_offset = count == 2 && operations[1].atom == DW_OP_plus_uconst;
    if ((count != 1 && !has_offset) || operations[0].atom != DW_OP_addr)
        return false;
    uint64_t index = (operations[0].number >> PTX_SYMBOL_SHIFT) - 1;
    if (index >= module->symbols.count)
        return false;
    variable->holding = HELD_AT_SYMBOL;
    variable->symbol = &module->symbols.items[index];
    variable->number = (uint32_t)operations[0].number + (has_offset ? operations[1].number : 0);
    return true;
}

/* Adds the probe for one entry of a location list. The first usable entry decides whether the cell
 * holds the variable or its address. An entry that disagrees, or cannot be read, empties
 * the cell. */
static void add_move(DebugVariable *variable, DebugFunction *function, Probe probe,
                     const Dwarf_Op *operations, size_t count) {
    Action action = {ACTION_FORGET, .cell = variable->cell};
    Holding holding = HELD_IN_CELL;
    uint64_t offset = 0;
    if (count == 1 && (operations[0].atom == DW_OP_regx || operations[0].atom == DW_OP_bregx)) {
        action.kind = ACTION_COPY;
        if (operations[0].atom == DW_OP_bregx) {
            holding = HELD_THROUGH_CELL;
            offset = operations[0].number2;
        }
    } else if (read_constant(operations, count, &action.constant)) {
        action.kind = ACTION_CONSTANT;
        probe.only_when_written = false;
    }
    if (action.kind != ACTION_FORGET && variable->holding == HELD_NOWHERE) {
        variable->holding = holding;
        variable->number = offset;
    }
    if (holding != variable->holding || offset != variable->number)
        action.kind = ACTION_FORGET;
    if (action.kind == ACTION_COPY)
        name_register(&probe, operations[0].number);
    ARRAY_PUSH(function->probes, probe);
    ARRAY_PUSH(function->actions, action);
}

static void read_constant_value(DebugVariable *variable, Dwarf_Attribute *attribute) {
    Dwarf_Block block;
    Dwarf_Word number;
    if (dwarf_formudata(attribute, &number) == 0) {
        variable->number = number;
        variable->holding = HELD_AS_CONSTANT;
    } else if (dwarf_formblock(attribute, &block) == 0 && block.length <= sizeof number) {
        memcpy(&variable->number, block.data, block.length);
        variable->holding = HELD_AS_CONSTANT;
    }
}

void dwarf_location_read(DebugVariable *variable, Dwarf_Die *entry, const DebugModule *module,
                         DebugFunction *function) {
    Dwarf_Attribute attribute;
    if (!dwarf_attr(entry, DW_AT_location, &attribute)) {
        if (dwarf_attr_integrate(entry, DW_AT_const_value, &attribute))
            read_constant_value(variable, &attribute);
        return;
    }
    Dwarf_Op *operations;
    size_t count;
    bool is_single = dwarf_getlocation(&attribute, &operations, &count) == 0;
    if ((is_single && read_symbol(variable, operations, count, module)) || !function)
        return;
    variable->cell = function->cell_count++;
    if (is_single) {
        add_move(variable, function, (Probe){0, UINT32_MAX, true}, operations, count);
        return;
    }
    for (ptrdiff_t next = 0;;) {
        Dwarf_Addr base, low, high;
        next = dwarf_getlocations(&attribute, next, &base, &low, &high, &operations, &count);
        if (next <= 0)
            return;
        add_move(variable, function, (Probe){(uint32_t)low, (uint32_t)high}, operations, count);
    }
}
