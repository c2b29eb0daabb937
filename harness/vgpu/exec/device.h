/* The limits of the device that the virtual GPU presents itself as: an H100's. */
#ifndef VGPU_EXEC_DEVICE_H
#define VGPU_EXEC_DEVICE_H

#include <stdint.h>

enum {
    DEVICE_COMPUTE_MAJOR = 9,
    DEVICE_SMS = 132,
    DEVICE_WARPS_PER_SM = 64,
    DEVICE_BLOCKS_PER_SM = 32,
    DEVICE_REGISTERS_PER_SM = 65536,
    DEVICE_REGISTER_UNIT = 8,
    DEVICE_USUAL_REGISTERS = 32, /* assumed of a kernel that ptxas has not measured */
    DEVICE_MOST_STACK = 512 << 10,
    DEVICE_BLOCK_THREADS = 1024,
    DEVICE_BLOCK_Z = 64,
    DEVICE_GRID_X = INT32_MAX,
    DEVICE_GRID_YZ = 65535,
    DEVICE_SHARED_PER_SM = 228 << 10,
    DEVICE_SHARED_PER_BLOCK = 48 << 10,
    DEVICE_SHARED_OPT_IN = 227 << 10,
    DEVICE_SHARED_RESERVED = 1 << 10, /* taken by the system for each block */
    DEVICE_SHARED_UNIT = 128,
    DEVICE_CONSTANT_BYTES = 64 << 10,
    DEVICE_L2_BYTES = 50 << 20,
    DEVICE_ALIGNMENT = 256,
    DEVICE_PITCH_ALIGNMENT = 512,
    DEVICE_SECTOR_BYTES = 32,
    DEVICE_LINE_BYTES = 128,
    DEVICE_BANKS = 32,
    DEVICE_HIGHEST_PRIORITY = -5, /* of a stream; the lowest is 0 */
};

#define DEVICE_MEMORY_BYTES ((uint64_t)80 << 30)

#endif
