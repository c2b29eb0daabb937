#include "vgpu/inquiry/path.h"

#include <inttypes.h>
#include <string.h>

#include "vgpu/inquiry/expression.h"
#include "vgpu/inquiry/record_words.h"

enum {
    MOST_LINES = 400
};

static bool is_chosen_launch(const Record *record) {
    return record->launches.count == (size_t)record->request->inquiry.launch + 1;
}

/* The chosen thread's lane, if it is among those; or -1. */
static int chosen_lane(const Record *record, const Warp *warp, uint32_t lanes) {
    const InquiryRequest *asked = &record->request->inquiry;
    const Grid *grid = warp->block->grid;
    Dim3 block = dim3_position(grid->blocks, warp->block->index);
    const uint32_t *thread = asked->thread;
    bool is_chosen_block =
        block.x == asked->block[0] && block.y == asked->block[1] && block.z == asked->block[2];
    bool thread_exists =
        thread[0] < grid->threads.x && thread[1] < grid->threads.y && thread[2] < grid->threads.z;
    if (!is_chosen_launch(record) || !is_chosen_block || !thread_exists)
        return -1;
    uint32_t lane = (thread[2] * grid->threads.y + thread[1]) * grid->threads.x + thread[0] -
                    warp->first_thread;
    return lane < WARP_SIZE && (lanes >> lane & 1) ? (int)lane : -1;
}

static void begin_remark(ThreadPath *path) {
    text_format(&path->text, "     |     ");
}

static Words pointer_name(const Record *record, uint64_t address) {
    uint32_t buffer = record_buffer_holding(record, address);
    Words words = {"an address"};
    if (buffer) {
        const Allocation *about = &buffer_at(record, buffer)->about;
        SET_FIELD(words.text, "the address of %s",
                  describe_element(about, (int64_t)(address - about->address), 4).text);
    }
    return words;
}

void thread_path_begin_launch(ThreadPath *path, const Record *record) {
    if (!is_chosen_launch(record))
        return;
    const Launch *launch = &ARRAY_LAST(record->launches);
    const InquiryRequest *asked = &record->request->inquiry;
    text_format(&path->text,
                "thread (%u, %u, %u) of block (%u, %u, %u) in launch %u, `%s` with %s:\n",
                asked->thread[0], asked->thread[1], asked->thread[2], asked->block[0],
                asked->block[1], asked->block[2], asked->launch + 1, launch->kernel->name.text,
                launch_shape_name(launch).text);
}

/* Appends the result of the thread's last instruction, which is only now in its register. */
static void tell_result(ThreadPath *path, const Record *record, const Warp *warp, unsigned lane) {
    const Routine *routine = path->within;
    const Instruction *instruction = routine_code(routine, path->latest);
    uint64_t bits = lane_get(warp, instruction->operands[0], lane);
    begin_remark(path);
    if (instruction->opcode == OP_SETP) {
        expression_append(&path->text, routine, path->latest, EDIT_RESULT, NULL);
        PtxType type = instruction->type;
        text_format(&path->text, " is %s: %s %s %s\n", bits ? "true" : "false",
                    number_name(lane_get(warp, instruction->operands[1], lane), type).text,
                    number_relation(instruction->relations),
                    number_name(lane_get(warp, instruction->operands[2], lane), type).text);
    } else if (instruction->type == TYPE_U64 && looks_like_address(bits)) {
        text_format(&path->text, "%s is %s\n", routine->sites[path->latest].name.text,
                    pointer_name(record, bits).text);
    } else {
        text_format(&path->text, "%s = %s\n", routine->sites[path->latest].name.text,
                    number_name(bits, routine_result_type(instruction)).text);
    }
}

/* Jumps and copies between a loop's registers have a line, but do nothing that the source shows. */
static bool is_in_source(const Routine *routine, const Instruction *instruction) {
    if (instruction->opcode == OP_MOV)
        return instruction->operands[1].kind == OPERAND_SPECIAL;
    return routine->is_users && instruction->opcode != OP_BRA && instruction->opcode != OP_JUMP &&
           instruction->opcode != OP_NOT && !(instruction->flags & FLAG_NO_LINE);
}

void thread_path_step(ThreadPath *path, Record *record, Warp *warp, const Instruction *instruction,
                      uint32_t lanes, uint32_t active) {
    int lane = chosen_lane(record, warp, lanes);
    if (lane < 0 || path->lines > MOST_LINES)
        return;
    path->has_run = true;
    if (path->within && path->within->function == warp->frame->function)
        tell_result(path, record, warp, (unsigned)lane);
    path->within = NULL;
    const Routine *routine = record_routine(record, warp->frame->function);
    if (!(active >> lane & 1) || !routine->is_users || !is_in_source(routine, instruction))
        return;
    if (instruction->location != path->line) {
        const char *source = listing_line(&record->listing, instruction->location);
        path->line = instruction->location;
        path->lines++;
        if (path->lines > MOST_LINES)
            return;
        text_format(&path->text, "%4u | %s\n", listing_number(&record->listing, path->line),
                    source + strspn(source, " \t"));
    }
    path->latest = (uint32_t)(instruction - routine->function->code.items);
    const Site *site = &routine->sites[path->latest];
    if ((*site->name.text && !site->is_symbol) || instruction->opcode == OP_SETP)
        path->within = routine;
}

void thread_path_access(ThreadPath *path, const Record *record, const Access *access) {
    int lane = chosen_lane(record, access->warp, access->lanes);
    if (lane < 0 || path->lines > MOST_LINES)
        return;
    uint64_t bits = 0;
    memcpy(&bits, access->storage + access->offsets[lane],
           type_bits(access->instruction->type) / 8);
    begin_remark(path);
    text_format(&path->text, "%s %s, %s %s\n", describe_verb(access->kind),
                describe_accessed(access, access->offsets[lane]).text,
                access->kind == ACCESS_LOAD ? "which is" : "which becomes",
                number_name(bits, access->instruction->type).text);
}

void thread_path_conclude(ThreadPath *path, const Record *record) {
    if (record->launches.count <= record->request->inquiry.launch)
        text_format(&path->text, "there is no launch %u: this case makes %zu\n",
                    record->request->inquiry.launch + 1, record->launches.count);
    else if (!path->has_run)
        text_format(&path->text, "%s\n",
                    record->has_faulted
                        ? "that thread never ran, or a fault stopped the kernel before it"
                        : "the launch has no such thread");
    else if (path->lines > MOST_LINES)
        text_format(&path->text, "     | ... and so on: only the first %d lines are shown\n",
                    MOST_LINES);
    else if (record->has_faulted)
        text_format(&path->text, "     | a thread's fault stopped the kernel\n");
}
