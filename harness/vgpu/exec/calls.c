/* Call frames, and lanes entering and leaving them. Arguments and results travel through each
 * lane's local memory. */
#include <stdlib.h>

#include "vgpu/exec/internal.h"

enum {
    FRAME_ALIGNMENT = 16,
    MAX_CALL_DEPTH = DEVICE_MOST_STACK / FRAME_ALIGNMENT,
    LONGEST_CYCLE = 8,
    MAX_NATIVE_ARGUMENTS = 8,
};

static void grow_stack(Warp *warp, uint32_t needed) {
    uint32_t stride = (uint32_t)round_up(MAX_OF(needed, 2 * warp->stack_stride), FRAME_ALIGNMENT);
    uint8_t *stack = alloc_apart(stride, WARP_SIZE);
    memory_poison(stack, (size_t)stride * WARP_SIZE);
    for (unsigned lane = 0; warp->stack && lane < WARP_SIZE; lane++)
        memcpy(stack + (size_t)lane * stride, lane_stack(warp, lane), warp->stack_stride);
    free(warp->stack);
    warp->stack = stack;
    warp->stack_stride = stride;
}

static Frame **spare_frames(const Warp *warp, const Function *function) {
    return &function->prepared->spare_frames[warp->worker->number].first;
}

static Frame *take_frame(const Warp *warp, Function *function) {
    Frame *frame = *spare_frames(warp, function);
    if (frame) {
        *spare_frames(warp, function) = frame->caller;
        return frame;
    }
    frame = alloc_apart(1, sizeof *frame);
    frame->function = function;
    frame->registers = alloc_apart(function->register_bytes, 1);
    memory_poison(frame->registers, function->register_bytes);
    frame->loops = alloc_apart(function->loops.count, sizeof(LoopWatch));
    return frame;
}

/* How much of the stack limit the call would use. Only recursive calls count, since the driver
 * makes room for the others by itself. The driver's compiler can make smaller frames than ptxas
 * does, so only three quarters of each frame count. */
static uint32_t recursion_bytes(const Frame *caller, const Function *callee) {
    const Frame *earlier = caller;
    for (int i = 0; i < LONGEST_CYCLE && earlier; i++, earlier = earlier->caller)
        if (earlier->function == callee)
            return caller->recursion_bytes + callee->machine_frame_bytes * 3 / 4;
    return caller ? caller->recursion_bytes : 0;
}

void frame_reserve_stack(Warp *warp, const Frame *frame) {
    if (frame->local_end > warp->stack_stride || !warp->stack)
        grow_stack(warp, MAX_OF(frame->local_end, 1U));
}

Frame *frame_create(Warp *warp, Function *function, Frame *caller, uint32_t lanes) {
    Frame *frame = take_frame(warp, function);
    frame->caller = caller;
    frame->depth = caller ? caller->depth + 1 : 0;
    frame->lanes = lanes;
    frame->recursion_bytes = recursion_bytes(caller, function);
    frame->location = warp->block->grid->origin.location;
    frame->local_start = caller ? (uint32_t)round_up(caller->local_end, FRAME_ALIGNMENT) : 0;
    frame->local_end = frame->local_start + function->local_bytes;
    frame_reserve_stack(warp, frame);
    if (function->has_alloca)
        memset(frame->allocated, 0, sizeof frame->allocated);
    uint64_t *frame_pointer = (void *)(frame->registers + REGISTER_FRAME_POINTER);
    if (frame_pointer[0] != frame->local_start)
        FOR_ALL_LANES(lane)
            frame_pointer[lane] = frame->local_start;
    for (size_t i = 0; i < function->loops.count; i++)
        frame->loops[i].visits = frame->loops[i].weighted_left = 0;
    return frame;
}

static void leave_frame(const Warp *warp, Frame *frame, uint32_t lanes) {
    frame->lanes &= ~lanes;
    if (frame->lanes)
        return;
    frame->caller = *spare_frames(warp, frame->function);
    *spare_frames(warp, frame->function) = frame;
}

static void leave_all_frames(const Warp *warp, const Path *path) {
    for (Frame *frame = path->frame, *caller; frame; frame = caller) {
        caller = frame->caller;
        leave_frame(warp, frame, path->lanes);
    }
}

static void copy_slot(const Warp *warp, uint32_t lanes, const Frame *to_frame, Slot to,
                      const Frame *from_frame, Slot from) {
    FOR_EACH_LANE(lane, lanes)
        memcpy(lane_stack(warp, lane) + to_frame->local_start + to.offset,
               lane_stack(warp, lane) + from_frame->local_start + from.offset,
               MIN_OF(to.size, from.size));
}

static void call_native(Warp *warp, Path *path, const Function *callee, const CallSite *site) {
    if (warp->worker->is_parallel)
        unchecked_await_turn(warp->worker);
    FOR_EACH_LANE(lane, path->lanes) {
        uint8_t *locals = lane_stack(warp, lane) + path->frame->local_start;
        const uint8_t *arguments[MAX_NATIVE_ARGUMENTS] = {0};
        for (size_t i = 0; i < MIN_OF(site->arguments.count, COUNT_OF(arguments)); i++)
            arguments[i] = locals + site->arguments.items[i].offset;
        uint64_t result = 0;
        if (!warp->worker->rehearsal)
            result = callee->native(&(NativeCall){warp, path_instruction(path), lane, arguments});
        memcpy(locals + site->result.offset, &result, MIN_OF(site->result.size, sizeof result));
    }
    path->at++;
}

/* Lanes that call through different pointers go one target at a time. */
static Function *choose_callee(Warp *warp, Path **path) {
    Operand pointer = path_instruction(*path)->operands[0];
    uint64_t address = lane_get(warp, pointer, first_lane((*path)->lanes));
    uint32_t same = 0;
    FOR_EACH_LANE(lane, (*path)->lanes)
        same |= (uint32_t)(lane_get(warp, pointer, lane) == address) << lane;
    *path = path_split(warp, *path, same);
    return exec_function_at(executor_of(warp), address);
}

void path_call(Warp *warp, Path *path) {
    Frame *caller = path->frame;
    const Instruction *call = path_instruction(path);
    const CallSite *site = &caller->function->calls.items[call->target];
    Function *callee = site->callee ? site->callee : choose_callee(warp, &path);
    Fault fault = {.warp = warp, .instruction = call, .lane = first_lane(path->lanes)};
    if (!callee || callee->is_kernel || callee->parameters.count != site->arguments.count)
        fault.kind = FAULT_BAD_CALL;
    else if (!callee->is_defined && !callee->native)
        fault.kind = FAULT_UNSUPPORTED;
    else if (caller->depth >= MAX_CALL_DEPTH || caller->local_end > DEVICE_MOST_STACK ||
             recursion_bytes(caller, callee) > executor_of(warp)->stack_limit)
        fault.kind = FAULT_STACK_OVERFLOW;
    if (fault.kind != FAULT_NONE) {
        fault.text = callee ? callee->name : NULL;
        exec_fault(&fault);
    }
    worker_surcharge(warp->worker,
                     (uint64_t)count_lanes(path->lanes) * (callee->is_defined ? 2 : 64));
    if (!callee->is_defined) {
        call_native(warp, path, callee, site);
        return;
    }
    Frame *frame = frame_create(warp, callee, caller, path->lanes);
    frame->call = path->at;
    frame->location = warp_location(warp, call);
    for (size_t i = 0; i < site->arguments.count; i++)
        copy_slot(warp, path->lanes, frame, callee->parameters.items[i], caller,
                  site->arguments.items[i]);
    path->frame = frame;
    path->at = 0;
}

void path_return(Warp *warp, Path *path) {
    Frame *frame = path->frame;
    Frame *caller = frame->caller;
    if (!caller) {
        path_exit(warp, path);
        return;
    }
    path->frame = caller;
    path->at = frame->call;
    const CallSite *site = &caller->function->calls.items[path_instruction(path)->target];
    copy_slot(warp, path->lanes, caller, site->result, frame, frame->function->result);
    leave_frame(warp, frame, path->lanes);
    path->at++;
}

/* Nobody waits for a thread that has ended. */
void path_exit(Warp *warp, Path *path) {
    warp->live &= ~path->lanes;
    warp->block->live_threads -= count_lanes(path->lanes);
    leave_all_frames(warp, path);
    path_remove(warp, path);
    warp_release_collectives(warp);
    block_release_barriers(warp->block);
}

void warp_abandon(Warp *warp) {
    for (uint32_t i = 0; i < warp->path_count; i++)
        leave_all_frames(warp, &warp->paths[i]);
    warp->path_count = 0;
}
