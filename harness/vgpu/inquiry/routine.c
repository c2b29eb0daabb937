#include "vgpu/inquiry/routine.h"

#include <stdlib.h>
#include <string.h>

enum {
    SET_BY_SEVERAL = 1U << 30, /* a flag in `definitions`, beside 1 + the last instruction */
    MOST_NAMES = 8,
    LONGEST_CHAIN = 8,
};

const char *special_name(SpecialRegister special) {
    static const char *const names[SPECIAL_COUNT] = {
        "threadIdx.x", "threadIdx.y", "threadIdx.z", "blockDim.x", "blockDim.y", "blockDim.z",
        "blockIdx.x",  "blockIdx.y",  "blockIdx.z",  "gridDim.x",  "gridDim.y",  "gridDim.z"};
    return special < SPECIAL_COUNT ? names[special] : NULL;
}

Name source_name(const char *mangled) {
    char *full = ptx_source_name(mangled);
    full[strcspn(full, "<(")] = '\0';
    const char *colon = strrchr(full, ':');
    Name name;
    SET_FIELD(name.text, "%s", colon ? colon + 1 : full);
    free(full);
    return name;
}

static uint32_t definition_of(const Routine *routine, Operand operand) {
    return operand.kind == OPERAND_REGISTER ? routine->definitions[operand.offset / 4] : 0;
}

bool routine_definition(const Routine *routine, Operand operand, uint32_t *at) {
    uint32_t definition = definition_of(routine, operand);
    *at = definition - 1;
    return definition > 0 && !(definition & SET_BY_SEVERAL);
}

bool routine_is_merged(const Routine *routine, Operand operand) {
    return definition_of(routine, operand) & SET_BY_SEVERAL;
}

uint64_t routine_constant(const Routine *routine, Operand operand) {
    uint64_t bits = 0;
    memcpy(&bits, routine->function->prepared->constants + operand.offset, operand.width);
    return bits;
}

static bool is_in_slot(Slot slot, uint64_t offset) {
    return offset - slot.offset < slot.size;
}

static bool loads_from_frame(const Instruction *instruction) {
    Operand address = instruction->operands[instruction->vector];
    return instruction->opcode == OP_LD && instruction->space == SPACE_LOCAL &&
           address.kind == OPERAND_REGISTER && address.offset == REGISTER_FRAME_POINTER;
}

int routine_parameter_loaded(const Routine *routine, const Instruction *instruction) {
    const Function *function = routine->function;
    if (instruction->opcode != OP_LD)
        return -1;
    Operand address = instruction->operands[instruction->vector];
    uint64_t offset = (uint64_t)instruction->displacement;
    if (instruction->space == SPACE_PARAM && address.kind == OPERAND_CONSTANT)
        offset += routine_constant(routine, address);
    else if (function->is_kernel || !loads_from_frame(instruction))
        return -1;
    for (size_t i = 0; i < function->parameters.count; i++)
        if (is_in_slot(function->parameters.items[i], offset))
            return (int)i;
    return -1;
}

bool routine_uses_parameter(const Routine *routine, size_t parameter) {
    for (size_t at = 0; at < routine->function->code.count; at++)
        if (routine_parameter_loaded(routine, routine_code(routine, at)) == (int)parameter &&
            routine->sites[at].uses > 0)
            return true;
    return false;
}

size_t routine_count_uses(const Routine *routine, Location line, Operand wanted) {
    size_t uses = 0;
    for (size_t at = 0; at < routine->function->code.count; at++) {
        const Instruction *instruction = routine_code(routine, at);
        if (line && instruction->location != line)
            continue;
        for (size_t i = instruction_result_count(instruction); i < instruction->operand_count; i++)
            uses += operands_equal(instruction->operands[i], wanted);
    }
    return uses;
}

PtxType routine_parameter_type(const Routine *routine, size_t parameter) {
    bool is_wide = routine->function->parameters.items[parameter].size == sizeof(uint64_t);
    if (routine->parameters.items[parameter].is_real)
        return is_wide ? TYPE_F64 : TYPE_F32;
    return is_wide ? TYPE_S64 : TYPE_S32;
}

const Function *routine_result_loaded(const Routine *routine, size_t at) {
    if (at == 0 || !loads_from_frame(routine_code(routine, at)) ||
        routine_code(routine, at - 1)->opcode != OP_CALL)
        return NULL;
    return routine->function->calls.items[routine_code(routine, at - 1)->target].callee;
}

bool routine_is_scaling(const Routine *routine, size_t at) {
    const Instruction *instruction = routine_code(routine, at);
    const Site *site = &routine->sites[at];
    return (instruction->opcode == OP_SHL || instruction->opcode == OP_MUL) &&
           instruction->operands[2].kind == OPERAND_CONSTANT && site->uses == 1 &&
           !site->is_variable && routine_code(routine, site->user)->opcode == OP_ADD &&
           routine->sites[site->user].addresses != 0;
}

bool routine_is_address(const Routine *routine, uint32_t at) {
    const Site *site = &routine->sites[at];
    const Instruction *user = routine_code(routine, site->user);
    for (size_t i = 0; site->uses > 0 && i < user->operand_count; i++)
        if ((routine->sites[site->user].addresses >> i & 1) &&
            user->operands[i].offset == routine_code(routine, at)->operands[0].offset)
            return true;
    int parameter = routine_parameter_loaded(routine, routine_code(routine, at));
    bool is_pointer_parameter = parameter >= 0 && routine->parameters.count > 0 &&
                                routine->parameters.items[parameter].is_pointer;
    bool is_made_from_address = site->addresses != 0 && routine_code(routine, at)->opcode != OP_LD;
    return site->is_symbol || is_pointer_parameter || is_made_from_address;
}

uint32_t routine_first_argument(const Routine *routine, uint32_t call) {
    while (call > 0 && routine_code(routine, call - 1)->opcode == OP_ST &&
           routine_code(routine, call - 1)->space == SPACE_LOCAL)
        call--;
    return call;
}

uint32_t routine_scaling_in(const Routine *routine, uint32_t at, uint32_t *scaling) {
    const Instruction *instruction = routine_code(routine, at);
    for (uint32_t i = 1; instruction->opcode == OP_ADD && i <= 2; i++)
        if (routine_definition(routine, instruction->operands[i], scaling) &&
            routine_is_scaling(routine, *scaling))
            return i;
    return 0;
}

bool routine_is_subscripted_twice(const Routine *routine, uint32_t at, Subscripts *subscripts) {
    uint32_t outer = routine_scaling_in(routine, at, &subscripts->column);
    if (!outer ||
        !routine_definition(routine, routine_code(routine, at)->operands[other_operand(outer)],
                            &subscripts->row_start))
        return false;
    uint32_t inner = routine_scaling_in(routine, subscripts->row_start, &subscripts->row);
    subscripts->base = other_operand(inner);
    return inner > 0;
}

PtxType routine_result_type(const Instruction *instruction) {
    if (instruction->opcode == OP_SETP)
        return TYPE_PRED;
    return instruction->flags & FLAG_WIDE ? TYPE_S64 : instruction->type;
}

PtxType routine_operand_type(const Instruction *instruction, size_t operand) {
    if (instruction->opcode == OP_CVT)
        return instruction->source_type;
    bool is_shift = instruction->opcode == OP_SHL || instruction->opcode == OP_SHR;
    return is_shift && operand == 2 ? TYPE_U32 : instruction->type;
}

static void find_definitions(Routine *routine) {
    for (size_t at = 0; at < routine->function->code.count; at++) {
        const Instruction *instruction = routine_code(routine, at);
        for (unsigned i = 0; i < instruction_result_count(instruction); i++) {
            if (instruction->operands[i].kind != OPERAND_REGISTER)
                continue;
            uint32_t *definition = &routine->definitions[instruction->operands[i].offset / 4];
            *definition = (*definition ? SET_BY_SEVERAL : 0) | (uint32_t)(at + 1);
        }
    }
}

/* Whether it is a copy into a merged register (operand 0), or out of one (operand 1). */
static bool passes_on(const Routine *routine, const Instruction *instruction, size_t operand) {
    return instruction->opcode == OP_MOV &&
           routine_is_merged(routine, instruction->operands[operand]);
}

static void find_uses(Routine *routine) {
    for (size_t at = 0; at < routine->function->code.count; at++) {
        const Instruction *instruction = routine_code(routine, at);
        for (unsigned i = instruction_result_count(instruction); i < instruction->operand_count;
             i++) {
            Operand operand = instruction->operands[i];
            uint32_t source = 0;
            if (operand.kind == OPERAND_SPECIAL)
                routine->specials |= 1U << special_of(operand);
            if (!routine_definition(routine, operand, &source))
                continue;
            Site *site = &routine->sites[source];
            site->uses++;
            site->user = (uint32_t)at;
            site->is_variable |= routine_code(routine, source)->location != instruction->location;
        }
    }
}

static bool has_number_result(const Instruction *instruction) {
    return instruction_result_count(instruction) == 1 &&
           instruction->operands[0].width != WIDTH_PREDICATE;
}

/* nvcc keeps a constant that two lines store in one register, which is no variable. */
static bool is_stored_constant(const Routine *routine, size_t at) {
    const Instruction *instruction = routine_code(routine, at);
    if (instruction->opcode != OP_MOV || instruction->operands[1].kind != OPERAND_CONSTANT)
        return false;
    while (++at < routine->function->code.count &&
           routine_code(routine, at)->location == instruction->location)
        if (routine_code(routine, at)->opcode == OP_ST)
            return true;
    return false;
}

static bool needs_name(const Routine *routine, size_t at) {
    const Instruction *instruction = routine_code(routine, at);
    if (!has_number_result(instruction) || *routine->sites[at].name.text)
        return false;
    bool is_copy = passes_on(routine, instruction, 0) || passes_on(routine, instruction, 1);
    return !is_copy && !(instruction->flags & FLAG_NO_LINE) && !is_stored_constant(routine, at);
}

/* Matches the variables that a line's code makes with the names that its text assigns, in order. If
 * there are several names, and not as many as variables, it names none. */
static void name_line(Routine *routine, const Listing *listing, size_t first) {
    Location line = routine_code(routine, first)->location;
    Name names[MOST_NAMES];
    size_t count = listing_assigned(listing_line(listing, line), names, COUNT_OF(names));
    Site *variables[MOST_NAMES];
    size_t found = 0;
    for (size_t at = first; at < routine->function->code.count && found < MOST_NAMES; at++) {
        const Instruction *instruction = routine_code(routine, at);
        Site *site = &routine->sites[at];
        if (instruction->location != line || !needs_name(routine, at))
            continue;
        if (site->is_variable || site->uses == 0 ||
            passes_on(routine, routine_code(routine, site->user), 0))
            variables[found++] = site;
    }
    for (size_t i = 0; i < found && (count == 1 || count == found); i++) {
        variables[i]->is_variable = true;
        variables[i]->name = names[MIN_OF(i, count - 1)];
    }
}

/* The name of what the last branch to set the register passed on. */
static Name name_passed_on(const Routine *routine, Operand merged) {
    for (int links = 0; links < LONGEST_CHAIN; links++) {
        uint32_t at = (definition_of(routine, merged) & ~(uint32_t)SET_BY_SEVERAL) - 1;
        if (at == UINT32_MAX)
            break;
        if (*routine->sites[at].name.text || routine_code(routine, at)->opcode != OP_MOV)
            return routine->sites[at].name;
        merged = routine_code(routine, at)->operands[1];
    }
    return (Name){0};
}

static void name_variables(Routine *routine, const Listing *listing) {
    size_t count = routine->function->code.count;
    for (size_t at = 0; at < count; at++) {
        int parameter = routine_parameter_loaded(routine, routine_code(routine, at));
        if (parameter >= 0 && routine->parameters.count > 0)
            routine->sites[at].name = routine->parameters.items[parameter].name;
    }
    for (size_t at = 0; at < count; at++)
        if (at == 0 ||
            routine_code(routine, at)->location != routine_code(routine, at - 1)->location)
            name_line(routine, listing, at);
    for (size_t at = 0; at < count; at++) {
        const Instruction *instruction = routine_code(routine, at);
        if (!passes_on(routine, instruction, 1) || !has_number_result(instruction))
            continue;
        routine->sites[at].name = name_passed_on(routine, instruction->operands[1]);
        routine->sites[at].is_variable = true;
    }
}

Routine *routine_create(Function *function, const Listing *listing) {
    Routine *routine = alloc_zeroed(1, sizeof *routine);
    routine->function = function;
    routine->name = source_name(function->name);
    routine->is_users = function->has_line && !function->is_from_header && function->code.count > 0;
    routine->sites = alloc_zeroed(function->code.count + 1, sizeof(Site));
    routine->definitions = alloc_zeroed(function->register_bytes / 4 + 1, sizeof(uint32_t));
    find_definitions(routine);
    find_uses(routine);
    if (!routine->is_users)
        return routine;
    routine->start = routine_code(routine, 0)->location;
    routine->is_given = listing_is_given(listing, routine->start);
    routine->parameters = listing_parameters(listing, routine->start, routine->name.text);
    if (routine->parameters.count != function->parameters.count)
        routine->parameters.count = 0;
    name_variables(routine, listing);
    return routine;
}

void routine_free(Routine *routine) {
    free(routine->parameters.items);
    free(routine->sites);
    free(routine->definitions);
    free(routine);
}
