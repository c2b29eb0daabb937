/* Finds a host timer that is stopped before the kernel that it times has finished.
 *
 * The mistake is to read a clock, launch, and read a clock again without waiting. That second
 * reading is only suspect. If the program reads a clock once more, or queries the device, before
 * it issues more work, it is timing the launch itself or host work beside it, and is left alone. */
#include <stdlib.h>

#include "vgpu/checkers/describe.h"
#include "vgpu/device/services.h"
#include "vgpu/device/streams.h"

void host_timers_note_launch(Device *device, const Grid *grid, StreamClock launched) {
    event_spans_note_work(device);
    free(device->timer.launched.items);
    device->timer.launched = launched;
    device->timer.launch = grid->origin;
    device->timer.thread = device->call.request->thread;
    device->timer.kernel = device->timer.is_started ? grid->kernel : NULL;
}

void host_timers_excuse(Device *device) {
    device->timer.is_suspect = false;
    device->timer.kernel = NULL;
}

void host_timers_conclude(Device *device) {
    if (!device->timer.is_suspect)
        return;
    Finding *finding = report_begin(&device->report, FINDING_EARLY_TIMER, device->timer.stop,
                                    device->timer.launch);
    if (finding) {
        SET_FIELD(finding->message, "the clock is read before %s has finished",
                  describe_name(device->timer.kernel->name).text);
        SET_FIELD(finding->other.label, "launched here");
        SET_FIELD(finding->help, "a launch returns at once: call `cudaDeviceSynchronize()` before "
                                 "you stop the timer, or time with events");
        report_send(&device->report, finding);
    }
    host_timers_excuse(device);
}

cudaError_t serve_read_clock(Device *device, const Request *request) {
    HostTimer *timer = &device->timer;
    timer->is_started = device_runs_whole_program(device);
    bool is_launcher = request->thread == timer->thread;
    if (is_launcher && timer->kernel && !timer->is_suspect &&
        !streams_have_finished(device, &timer->launched)) {
        timer->is_suspect = true;
        timer->stop = device->call.origin;
    } else {
        host_timers_excuse(device);
    }
    return cudaSuccess;
}
