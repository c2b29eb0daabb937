#include "vgpu/device/timed_runs.h"

#include "vgpu/device/state.h"
#include "vgpu/model/profile.h"
#include "wire/call.h"

enum {
    /* An SM issues four instructions in a cycle, and ptxas may do away with as many again. */
    MOST_STEPS_IN_A_CYCLE = 8
};

void timed_run_begin(Device *device, double hopeless_seconds) {
    Sampling *sampling = &device->executor->sampling;
    sampling->steps = 0;
    sampling->most_steps = device->options.step_limit;
    sampling->forecast = hopeless_seconds > 0 ? model_forecast : NULL;
    sampling->hopeless_block_steps = MOST_STEPS_IN_A_CYCLE * hopeless_seconds / profile.cycle;
    device->timeline.call_start = device->timeline.host;
    device->timeline.hopeless_at = device->timeline.host + hopeless_seconds;
}

void timed_run_before_launch(Device *device, double ready) {
    const Timeline *timeline = &device->timeline;
    device->executor->sampling.seconds_left =
        timeline->hopeless_at - MAX_OF(ready, timeline->device_free);
}

_Noreturn void timed_run_give_up(Device *device, double end) {
    int channel = device->setup.channel;
    CallResult result = {.defined = true,
                         .was_stopped = true,
                         .seconds = end - device->timeline.call_start,
                         .tally = device->tally};
    result.tally.seconds = result.seconds;
    device->ledger.is_partial = true;
    bottleneck_report(&device->ledger, &device->report, result.seconds);
    report_flush(&device->report);
    wire_send(channel, WIRE_HOST_WORK, &device->host_work, sizeof device->host_work);
    wire_send(channel, WIRE_RETURN, &result, sizeof result);
    char byte;
    wire_read(channel, &byte, 1); /* until the judge hangs up */
    device->setup.exit(0);
    __builtin_unreachable();
}
