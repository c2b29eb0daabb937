/* Messages between a sandboxed program and the grader, over one stream socket.
 * Each is a WireHeader and then `size` bytes. What comes from the program is not trusted:
 * read it through the wire_accept functions. */
#ifndef WIRE_MESSAGE_H
#define WIRE_MESSAGE_H

#include "support/text.h"
#include "wire/finding.h"

/* The program finds the socket under this number. */
enum {
    WIRE_CHANNEL_FD = 3
};

/* When this is set, the virtual GPU reports on WIRE_CHANNEL_FD; otherwise on stderr, as text.
 * With the value "kernels" it also sends a WireKernel for each launch. */
#define WIRE_REPORT_VARIABLE "VGPU_REPORT"
/* The path of a PTX file that the virtual GPU executes in place of the program's own. */
#define WIRE_PTX_VARIABLE "VGPU_PTX"
/* The folder in which the user's file is compiled. Their headers' paths go through it too. */
#define WIRE_USER_FOLDER "/source/a/b"
/* The path of what ptxas measured: a line of "NAME REGISTERS FRAME_BYTES" for each function. */
#define WIRE_RESOURCES_VARIABLE "VGPU_RESOURCES"
/* When this is set, the virtual GPU sends a trace too: see vgpu/trace/trace.h. */
#define WIRE_TRACE_VARIABLE "VGPU_TRACE"

typedef enum {
    WIRE_FINDING = 1, /* from the virtual GPU: WireFinding */
    WIRE_KERNEL,      /* from the virtual GPU: WireKernel */
    WIRE_HELLO,       /* the rest are the runner's: see wire/call.h */
    WIRE_CALL,
    WIRE_DATA,
    WIRE_RETURN,
    WIRE_FAULT,
    WIRE_TRACE, /* from the virtual GPU: WireTrace */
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

enum {
    WIRE_MAX_FINDINGS = 100,
    WIRE_MAX_TRACE_BYTES = 32 << 20,
};

/* These block, and are false when the other side has gone. They are safe in a signal handler. */
bool wire_send(int fd, WireType type, const void *body, size_t size);
bool wire_read(int fd, void *bytes, size_t size);

/* Adds or updates a received finding. False if it is malformed. */
bool wire_accept_finding(Findings *findings, const WireFinding *received);
/* What would take the trace past its limit is dropped. */
void wire_accept_trace(Text *trace, const WireTrace *received);

#endif
