/* The device: memory, streams and time, and the services behind each call of the runtime API.
 *
 * It runs in a process of its own (main.c), between a CUDA program and the grader. The program
 * sends requests (protocol/request.h), and the grader gets findings, counts and outputs (wire/). So
 * what the program does to its own process can hide no finding, change no count and shorten no
 * time.
 *
 * Work is queued as plain data, and done only when the program waits for it. To follow a launch,
 * read link.c (a request arrives), serve.c (its service is chosen), launch.c (it is checked),
 * queue.c (it waits its turn) and perform.c (it runs). state.h has the device's data, and
 * services.h the functions that work on it.
 *
 * The device runs either a whole program, for `grader run`, or one part of a lab at a time, as the
 * judge asks (part_calls.c). */
#ifndef VGPU_DEVICE_DEVICE_H
#define VGPU_DEVICE_DEVICE_H

#include "vgpu/device/state.h"

/* Ends the process if the arena, the memory that is shared with the program, cannot be mapped. */
Device *device_create(const DeviceSetup *setup);
void device_destroy(Device *device);

#endif
