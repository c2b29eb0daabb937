/* Occupancy: how many blocks of a kernel fit on one SM, by its registers and its shared memory. */
#include "vgpu/exec/exec.h"

uint64_t exec_shared_bytes(const Function *kernel, uint64_t dynamic_bytes) {
    return kernel->footprint->packed_shared_bytes + dynamic_bytes;
}

uint32_t exec_registers(const Function *kernel) {
    return kernel->machine_registers ? kernel->machine_registers : DEVICE_USUAL_REGISTERS;
}

/* Each of an SM's quarters holds whole warps, whose registers come in units. */
static uint32_t resident_warps(const Function *kernel) {
    uint64_t each = round_up(exec_registers(kernel), DEVICE_REGISTER_UNIT) * WARP_SIZE;
    return (uint32_t)MIN_OF(DEVICE_REGISTERS_PER_SM / 4 / each * 4, (uint64_t)DEVICE_WARPS_PER_SM);
}

uint32_t exec_most_threads(const Function *kernel) {
    return MIN_OF(resident_warps(kernel) * WARP_SIZE,
                  kernel->max_threads ? kernel->max_threads : DEVICE_BLOCK_THREADS);
}

uint32_t exec_resident_blocks(const Function *kernel, uint64_t threads, uint64_t dynamic_shared) {
    uint64_t by_warps = resident_warps(kernel) / MAX_OF((threads + WARP_SIZE - 1) / WARP_SIZE, 1);
    uint64_t shared = exec_shared_bytes(kernel, dynamic_shared) + DEVICE_SHARED_RESERVED;
    uint64_t by_shared = DEVICE_SHARED_PER_SM / round_up(shared, DEVICE_SHARED_UNIT);
    return (uint32_t)MIN_OF(MIN_OF(by_warps, by_shared), (uint64_t)DEVICE_BLOCKS_PER_SM);
}
