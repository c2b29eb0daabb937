/* Messages between the grader and a sandboxed process, over one stream socket: the channel. That
 * process is the virtual GPU's device or, on a real GPU, the runner. Each message is a WireHeader
 * and then `size` bytes. What comes from there is not trusted: read it through the wire_accept
 * functions. */
#ifndef WIRE_MESSAGE_H
#define WIRE_MESSAGE_H

#include "support/text.h"
#include "wire/descriptors.h"
#include "wire/finding.h"

/* The device's program, beside libvgpu.so. It takes these options:
 *
 *   --parts           the judge is on the channel, and has parts called: see wire/call.h
 *   --unchecked       no checkers and no model
 *   --kernels         send a WireKernel for each launch
 *   --trace           send a trace: see vgpu/trace/trace.h
 *   --record          send a recording to the debugger: see wire/recording.h
 *   --ptx FILE        execute this in place of the program's own code
 *   --resources FILE  what ptxas measured: a line of "NAME REGISTERS FRAME_BYTES" for each function
 */
#define WIRE_DEVICE_NAME "vgpu-device"
/* When this is set, a program has been given a device, and does not start its own. */
#define WIRE_ATTACHED_VARIABLE "VGPU_ATTACHED"
/* The folder in which the user's file is compiled. Their headers' paths go through it too. */
#define WIRE_USER_FOLDER "/source/a/b"

/* How many virtual GPUs there are. By default a whole program has two, and a lab's part one. */
enum {
    MOST_GPUS = 8,
    PROGRAM_GPUS = 2,
};

/* Exit statuses. */
enum {
    WIRE_NO_VERDICT_STATUS = 3,
    WIRE_LINK_LOST_STATUS = 124, /* of a program that cannot reach its device any more */
};

typedef enum {
    WIRE_FINDING = 1, /* WireFinding */
    WIRE_KERNEL,      /* WireKernel */
    WIRE_HELLO,       /* this and the next four are explained in wire/call.h */
    WIRE_CALL,
    WIRE_DATA,
    WIRE_RETURN,
    WIRE_FAULT,
    WIRE_TRACE,     /* WireTrace */
    WIRE_PLACED,    /* the device has room for the call's arrays, and will now read its DATA */
    WIRE_WAITING,   /* the device has waited WIRE_WAITING_MS for the program, and still waits */
    WIRE_HOST_WORK, /* WireHostWork, before each RETURN of the device's */
    WIRE_ENDED,     /* WireEnded: the device's last. If it ends without this, it has failed */
} WireType;

typedef struct {
    uint64_t type, size;
} WireHeader;

/* Sent when first seen, so that it survives a crash, and again under the same `index` when its
 * count has grown. */
typedef struct {
    uint64_t index;
    Finding finding;
} WireFinding;

typedef struct {
    char name[1024]; /* demangled, without its parameter list */
    uint64_t global_load_sectors, global_store_sectors;
    uint64_t shared_load_wavefronts, shared_store_wavefronts;
} WireKernel;

/* The next piece of a trace. */
typedef struct {
    char text[4096];
} WireTrace;

/* What the device knows that the program's process did during one call. */
typedef struct {
    uint64_t requests, accesses, bytes;
} WireHostWork;

typedef enum {
    WIRE_PROGRAM_CLOSED,  /* it has ended, been told to, or closed its link */
    WIRE_PROGRAM_GARBLED, /* it sent what libvgpu.so never would */
} WireEnding;

typedef struct {
    uint64_t ending;
} WireEnded;

enum {
    WIRE_WAITING_MS = 110,
    WIRE_MAX_FINDINGS = 100,
    WIRE_MAX_TRACE_BYTES = 32 << 20,
};

/* These block, and are false when the other side has gone. They are safe in a signal handler. */
bool wire_send(int fd, WireType type, const void *body, size_t size);
bool wire_write(int fd, const void *bytes, size_t size);
bool wire_read(int fd, void *bytes, size_t size);

/* A file in memory whose size cannot change; it takes room only where it is used. -1 on failure. */
int wire_make_arena(void);

/* Adds or updates a received finding. False if it is malformed. */
bool wire_accept_finding(Findings *findings, const WireFinding *received);
/* What would take the trace past its limit is dropped. */
void wire_accept_trace(Text *trace, const WireTrace *received);

#endif
