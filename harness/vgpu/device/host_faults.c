/* Explains a crash or an endless loop in host code, from the note that the program left. */
#include <signal.h>

#include "vgpu/checkers/describe.h"
#include "vgpu/device/services.h"

static void explain_bad_address(Device *device, uint64_t address, Origin place) {
    const Allocation *allocation = memory_nearest(&device->executor->memory, address);
    bool is_on_device = address_is_on_device(address);
    bool is_freed = allocation && allocation->is_freed && !is_on_device;
    FindingKind kind = FINDING_CRASH;
    Origin other = {0};
    if (is_on_device) {
        kind = FINDING_DEVICE_POINTER;
    } else if (is_freed) {
        kind = FINDING_USE_AFTER_FREE;
        other = allocation->freed;
    }
    Finding *finding = report_begin(&device->report, kind, place, other);
    if (!finding)
        return;
    Words memory = allocation ? describe_allocation(allocation) : (Words){"an address"};
    if (is_on_device) {
        SET_FIELD(finding->message, "host code uses %s, which is in the device's memory",
                  memory.text);
        SET_FIELD(finding->help, "the host reaches device memory only through calls such as "
                                 "`cudaMemcpy`, and releases it with `cudaFree`");
    } else if (is_freed) {
        SET_FIELD(finding->message, "host code uses %s after it was freed", memory.text);
        SET_FIELD(finding->other.label, "freed here");
    } else if (allocation) {
        SET_FIELD(finding->message, "host code runs outside %s", memory.text);
    } else {
        SET_FIELD(finding->message, "host code uses %s",
                  address < NULL_REACH ? "a null pointer" : "an address that is not its own");
        SET_FIELD(
            finding->help, "%s",
            device->sticky != cudaSuccess
                ? "after a kernel's fault every CUDA call fails, allocations too: fix that first"
                : "is the pointer set, the index in range, and the recursion finite?");
    }
}

static void explain_timeout(Device *device, Origin place) {
    Finding *finding = report_begin(&device->report, FINDING_TIMEOUT, place, (Origin){0});
    if (!finding)
        return;
    SET_FIELD(finding->message, "host code was stopped after %u seconds",
              device->options.host_seconds);
    SET_FIELD(finding->place.label, "it was here");
    SET_FIELD(finding->help, "does the loop's condition ever become false?");
}

static const char *describe_signal(uint32_t signal) {
    if (signal == SIGFPE)
        return "divides an integer by zero";
    if (signal == SIGABRT)
        return "aborted: a failed `assert`, an uncaught exception or a bad `free`";
    return "reached a trap: does a function end without its `return`?";
}

void host_faults_explain(Device *device) {
    HostCrash crash = ((volatile Mailbox *)device->link.mailbox)->crash;
    Origin place = origin_of_place(crash.place);
    if (crash.signal == SIGSEGV || crash.signal == SIGBUS) {
        explain_bad_address(device, crash.address, place);
    } else if (crash.signal == SIGPROF) {
        explain_timeout(device, place);
    } else if (crash.signal != 0) {
        Finding *finding = report_begin(&device->report, FINDING_CRASH, place, (Origin){0});
        if (finding)
            SET_FIELD(finding->message, "host code %s", describe_signal(crash.signal));
    }
}
