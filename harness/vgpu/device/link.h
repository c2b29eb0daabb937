/* The device's side of the link and of the arena: see protocol/request.h.
 *
 * If the program has ended, or sends what libvgpu.so never would, none of these returns: the device
 * tells the grader so, and ends. */
#ifndef VGPU_DEVICE_LINK_H
#define VGPU_DEVICE_LINK_H

#include "vgpu/device/state.h"

/* Rows of the program's memory, and of the device's. */
typedef struct {
    uint64_t address, pitch;
    uint8_t *own;
    uint64_t own_pitch;
    uint64_t width, count;
    bool is_lenient; /* if the program's memory has gone, that is no crash; only for one row */
} HostRows;

/* Whether the program could have memory there: it is clear of the addresses that we give out. */
static inline bool link_is_host_range(uint64_t address, uint64_t size) {
    uint64_t end = address + size;
    uint64_t windows_end = FUNCTION_ADDRESSES + ((uint64_t)1 << WINDOW_BITS);
    return address > 0 && end > address && end >> 57 == 0 &&
           (end <= DEVICE_ADDRESSES_START || address >= windows_end);
}

/* ---- link.c */

void link_open(Device *device);
void link_close(Device *device);
Request link_receive(Device *device);
/* The answer is in the Mailbox's buffer. */
void link_reply(Device *device, cudaError_t status, size_t answer_size);
/* Has the program carry out an order, and gives its REQUEST_DONE. */
Request link_order(Device *device, Order order);
/* The same for a host function, whose own requests are served meanwhile. */
void link_call(Device *device, Order order);
/* Lets the program's other threads through their hooks, and serves the requests of those. */
void link_lend(Device *device);
/* It does not wait, and it returns whether or not the program is there. */
void link_order_exit(const Device *device, int status);

void link_read(Device *device, HostRows rows);
void link_write(Device *device, HostRows rows);
/* On the program's stdout. */
void link_print(Device *device, const char *text, size_t length);

/* ---- arena.c */

/* The block is zeroed. Its address is 0 if there is no room. `is_cudas` is true if kernels may
 * use it. */
ArenaBlock arena_allocate(Device *device, uint64_t size, bool is_cudas);
/* From now on, the program faults if it uses that block. */
void arena_release(Device *device, const uint8_t *storage);

#endif
