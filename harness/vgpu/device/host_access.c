/* Host code's use of pinned and managed memory. Hooks in the program list its accesses in the
 * Mailbox, and each request hands the list over. They are announced to the checkers, and charged
 * to the host's time.
 *
 * The program could avoid the hooks or forge the list. So the list can only add findings and
 * time, and no marks rest on it alone. */
#include <string.h>

#include "vgpu/device/link.h"
#include "vgpu/device/services.h"
#include "vgpu/device/streams.h"

static Allocation *shared_allocation_at(const Device *device, uint64_t address) {
    Allocation *allocation = device_find(device, address);
    bool is_shared = allocation && allocation_is_on_host(allocation) &&
                     allocation->kind != MEMORY_PAGEABLE && !allocation->is_freed;
    return is_shared ? allocation : NULL;
}

void host_access_announce(Device *device, const HostAccess *access, const char *who) {
    Allocation *allocation = shared_allocation_at(device, access->address);
    if (allocation && access->is_write && queue_is_in_kernel(device))
        queue_note_host_write(device);
    if (!allocation || access->size == 0 || device->options.mode != RUN_CHECKED)
        return;
    uint64_t offset = access->address - allocation->address;
    device->calls_before[0] = 0;
    Transfer transfer = {.allocation = allocation,
                         .offset = offset,
                         .size = MIN_OF(access->size, allocation->size - offset),
                         .is_write = access->is_write != 0,
                         .is_poll = access->is_poll && !access->is_write,
                         .is_seed = access->is_seed && !access->is_write,
                         .is_atomic = access->is_atomic && access->is_write,
                         .host_code = access->place.frames[0]};
    /* The other checkers are in the middle of that kernel: see queue.c. */
    if (queue_is_in_kernel(device)) {
        device->uninitialized_checker->transfer(device->uninitialized_checker, &transfer);
        return;
    }
    host_begin_task(device, who);
    ANNOUNCE(device->executor, transfer, &transfer);
}

void host_access_take(Device *device, const Request *request) {
    device->timeline.host += (double)request->host_accesses * profile.host_access +
                             (double)request->host_copied / profile.host_copy_bandwidth;
    device->host_work.accesses += request->host_accesses;
    device->host_work.bytes += request->host_copied;

    volatile Mailbox *mailbox = device->link.mailbox;
    uint64_t count = mailbox->access_count;
    bool has_released = false;
    for (uint64_t i = 0; i < MIN_OF(count, (uint64_t)MAILBOX_ACCESSES); i++) {
        HostAccess access = mailbox->accesses[i];
        /* A kernel that finds an atomic write is not ordered after the stores that follow it. */
        if (has_released && access.is_write && !access.is_atomic) {
            host_end_task(device);
            has_released = false;
        }
        has_released |= access.is_atomic && queue_length(device) > 0;
        host_access_announce(device, &access, "the host");
        managed_charge_host(device, access.address, access.size, access.is_write != 0,
                            origin_of_place(access.place));
    }
    mailbox->access_count = 0;
    if (request->has_heard_host_function && !queue_is_running(device))
        host_learns_of_finished_work(device);
}

static uint64_t value_at(Device *device, uint64_t address, uint64_t size) {
    const Allocation *allocation = shared_allocation_at(device, address);
    uint64_t value = 0;
    if (!allocation || size > sizeof value || !allocation_holds(allocation, address, size))
        return 0;
    if (mirrors_is_remote(device, allocation))
        link_read(device, (HostRows){address, .own = (uint8_t *)&value, .width = size, .count = 1});
    else
        memcpy(&value, allocation->storage + (address - allocation->address), size);
    return value;
}

/* Host code keeps reading one place, so the queue runs. If that changes what is there, the host has
 * waited for the device. With no `size`, it keeps reading several, and is taken to have waited. */
cudaError_t serve_poll_memory(Device *device, const Request *request) {
    if (queue_is_running(device))
        return cudaSuccess;
    uint64_t before = value_at(device, request->address, request->size);
    device->executor->may_await_host = true;
    queue_run_for_poll(device, NULL);
    device->executor->may_await_host = false;
    if (!request->size || value_at(device, request->address, request->size) != before)
        host_learns_of_finished_work(device);
    return cudaSuccess;
}

/* Host code has read bytes that look like POISON, so they may never have been written. If the
 * request has a `handle`, it has only copied them, to that address. */
cudaError_t serve_read_poison(Device *device, const Request *request) {
    uint64_t code = request->place.frames[0];
    if (request->size == 0 || device->options.mode != RUN_CHECKED)
        return cudaSuccess;
    if (request->handle) {
        downloads_follow_copy(&device->downloads, request->handle, request->address, request->size);
        return cudaSuccess;
    }
    Allocation *allocation = shared_allocation_at(device, request->address);
    bool was_downloaded = downloads_check_read(&device->downloads, &device->report,
                                               request->address, request->size, code);
    if (!was_downloaded && allocation && allocation->kind == MEMORY_PINNED)
        uninitialized_check_pinned(device->uninitialized_checker, allocation,
                                   request->address - allocation->address, request->size, code);
    return cudaSuccess;
}
