/* The recording of a run, which a device that was started with --record sends to the debugger on
 * its standard output, a stream socket. Each record is a RecordHeader and then `size` bytes.
 *
 * The debugger replays the records, forwards and backwards, so the device never has to be asked
 * anything. The device waits in two places: after RECORD_FUNCTION for the function's probes, and
 * after RECORD_PAUSE for one byte. It has read a stranger's code, so nothing that it sends is
 * trusted. */
#ifndef WIRE_RECORDING_H
#define WIRE_RECORDING_H

#include <stdint.h>

enum {
    RECORDING_FD = 1,
    RECORDING_LANES = 32,
    RECORDING_MOST_WARPS = 32,
    RECORDING_MOST_BYTES = 1 << 17, /* of one record */
    RECORDING_MOST_PROBES = 1 << 22,
    /* The low bits of an address in the local window are an offset into the thread's stack. */
    RECORDING_STACK_BITS = 21,
    RECORDING_WINDOW_BITS = 40,
    RECORDING_WARP_BARRIER = 16, /* the number of the "barrier" in a shuffle or a __syncwarp */
};

/* Beside each: what its `number` is, and its body. */
typedef enum {
    RECORD_START,    /* -; RecordStart. A new device, with nothing in its memory */
    RECORD_FUNCTION, /* its first line of PTX; its name. Functions are numbered from 0, in order */
    RECORD_SYMBOL,   /* 1 if it is an offset in the frame; the address, then the name */
    RECORD_REGION,   /* 1 if it is the running block's shared memory; RecordRegion */
    RECORD_CONTENTS, /* 1 if the region is new; an address, then the bytes there */
    RECORD_FREE,     /* -; a region's address */
    RECORD_GRID,     /* -; RecordGrid */
    RECORD_GRID_END,
    RECORD_BLOCK, /* 1 if it resumes; its index */
    RECORD_BLOCK_END,
    RECORD_PAUSE,
    RECORD_FINDING, /* -; Finding */
    RECORD_OPEN,    /* a barrier of the running block */
    /* The rest are about the `lanes` of a `warp` of the running block. */
    RECORD_ENTER, /* a function; RecordFrame */
    RECORD_LEAVE,
    RECORD_EXIT,
    RECORD_PROBE,  /* a probe of the running function; its register in every lane, if it has one */
    RECORD_ACCESS, /* -; RecordAccess, then what each of the lanes wrote, if they did */
    RECORD_WAIT,   /* a barrier */
    RECORD_KINDS,
} RecordKind;

typedef struct {
    uint16_t kind, warp;
    uint32_t lanes, number, size;
} RecordHeader;

typedef struct {
    uint64_t local_window; /* the generic address of the bottom of a thread's stack */
    uint32_t poison;       /* what memory holds before anything is stored in it */
    uint32_t is_reversed;  /* warps and blocks run last to first */
} RecordStart;

typedef struct {
    uint64_t address, size;
    char name[64];
} RecordRegion;

typedef struct {
    uint32_t blocks[3], threads[3];
    char kernel[256];
} RecordGrid;

/* Offsets in each thread's stack. */
typedef struct {
    uint32_t start, size;
    uint32_t result, result_size;
} RecordFrame;

typedef struct {
    uint64_t base; /* a generic address; 0 for the thread's stack */
    uint32_t size, is_write;
    uint32_t offsets[RECORDING_LANES];
} RecordAccess;

/* Asks to be told when lanes come to a place, which is the first instruction from line `from` of
 * the PTX on. With a register, it is also told whenever that is written, up to line `to`. The
 * answer to RECORD_FUNCTION is a uint32_t count, and that many of these. */
typedef struct {
    uint32_t from, to;
    uint32_t only_when_written;
    char register_name[12];
} Probe;

#endif
