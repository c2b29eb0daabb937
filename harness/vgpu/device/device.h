/* The device: memory, streams and time, and the services behind each call of the runtime API.
 *
 * It runs in a process of its own (main.c), between a CUDA program and the grader. The program
 * sends requests (protocol/request.h), and the grader gets findings, counts and outputs (wire/). So
 * what the program does to its own process can hide no finding, change no count and shorten no
 * time.
 *
 * Work is queued as plain data, and done only when the program waits for it. state.h has the
 * data, and services.h the functions that work on it. */
#ifndef VGPU_DEVICE_DEVICE_H
#define VGPU_DEVICE_DEVICE_H

#include "vgpu/device/state.h"

/* It ends the process if the arena cannot be used. */
Device *device_create(const DeviceSetup *setup);
void device_destroy(Device *device);

#endif
