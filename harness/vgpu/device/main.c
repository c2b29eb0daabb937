/* vgpu-device: the process that the device runs in. wire/message.h has its command line. */
#include <getopt.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "vgpu/device/device.h"
#include "vgpu/device/services.h"

/* For the handlers below, which take no argument. */
static Device *running;

static void on_crash(int number) {
    (void)number;
    report_own_fault(&running->report, "it crashed");
}

/* The device has used up its processor time. An endless kernel would have been stopped as a
 * runaway before now, so the job is only too large. */
static void on_time_limit(int number) {
    (void)number;
    report_too_slow(&running->report);
}

static void on_no_memory(void) {
    if (device_runs_whole_program(running))
        report_too_large(&running->report, "this much memory", running->call.origin);
    report_own_fault(&running->report, "it ran out of memory");
}

static void catch_signal(int number, void (*handler)(int)) {
    struct sigaction action = {.sa_handler = handler, .sa_flags = (int)(SA_ONSTACK | SA_RESETHAND)};
    sigaction(number, &action, NULL);
}

static void catch_failures(Device *device) {
    /* A stack of its own, since the crash may be that the other is full. */
    static char stack[1 << 17];
    static const int fatal[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT};
    running = device;
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    for (size_t i = 0; i < COUNT_OF(fatal); i++)
        catch_signal(fatal[i], on_crash);
    catch_signal(SIGXCPU, on_time_limit);
    signal(SIGPIPE, SIG_IGN);
    alloc_on_failure(on_no_memory);
}

typedef struct {
    DeviceSetup setup;
    int calls_parts, is_unchecked, traces, records, reports_kernels;
    uint32_t gpus;
} Arguments;

static bool read_arguments(Arguments *given, int argc, char **argv) {
    const struct option options[] = {{"parts", no_argument, &given->calls_parts, true},
                                     {"unchecked", no_argument, &given->is_unchecked, true},
                                     {"trace", no_argument, &given->traces, true},
                                     {"record", no_argument, &given->records, true},
                                     {"kernels", no_argument, &given->reports_kernels, true},
                                     {"ptx", required_argument, NULL, 'p'},
                                     {"second-look", required_argument, NULL, 's'},
                                     {"gpus", required_argument, NULL, 'g'},
                                     {"resources", required_argument, NULL, 'r'},
                                     {0}};
    for (int found; (found = getopt_long(argc, argv, "", options, NULL)) != -1;) {
        if (found == 'p')
            given->setup.ptx = optarg;
        else if (found == 'g')
            given->gpus = (uint32_t)strtoul(optarg, NULL, 10);
        else if (found == 'r')
            given->setup.resources = optarg;
        else if (found == 's')
            given->setup.second_look = optarg;
        else if (found != 0)
            return false;
    }
    given->setup.traces = given->traces;
    given->setup.records = given->records;
    given->setup.reports_kernels = given->reports_kernels;
    return argc > 1 && optind == argc;
}

int main(int argc, char **argv) {
    Arguments given = {{WIRE_CHANNEL_FD, WIRE_LINK_FD, WIRE_ARENA_FD, .exit = _exit}};
    if (!read_arguments(&given, argc, argv)) {
        fputs(WIRE_DEVICE_NAME " is part of the grader, and of no use alone\n", stderr);
        return WIRE_NO_VERDICT_STATUS;
    }
    Device *device = device_create(&given.setup);
    catch_failures(device);
    if (given.calls_parts)
        part_calls_serve(device);
    device_configure(device, &(DeviceOptions){given.is_unchecked ? RUN_UNCHECKED : RUN_CHECKED,
                                              .gpus = given.gpus ? given.gpus : PROGRAM_GPUS});
    serve_until_next_call(device);
    device_end(device, WIRE_PROGRAM_GARBLED);
}
