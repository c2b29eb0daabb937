/* What the virtual GPU counted during one call of a part. A lab's rules are thresholds on these. */
#ifndef CUDA_LABS_TALLY_H
#define CUDA_LABS_TALLY_H

#include <stdint.h>

typedef struct {
    uint32_t grid[3], block[3];
    uint32_t shared_bytes;   /* of each block, static and dynamic together */
    uint32_t resident_warps; /* the most that one SM can hold of this kernel, out of 64 */
    uint64_t global_store_bytes;
    uint64_t storing_threads; /* how many threads stored to global memory */
} TallyLaunch;

/* A line of the submission, for lab_require_at. */
typedef struct {
    char file[192];
    uint64_t line;  /* 0 if there is none */
    uint64_t count; /* of whatever the line was picked for, in one launch */
} TallyLine;

/* What tracing the data found. It is counted only where rules are judged. Its flags are 0 or 1. */
typedef struct {
    uint64_t fetched_bytes;       /* that depend on the inputs, and that the host was shown */
    uint64_t host_fetched_inputs; /* a flag: they come to a tenth of the inputs on the device */
    uint64_t host_words;          /* that it made or rearranged after that, and that kernels used */
    /* The words that it takes to describe all that the host did after seeing the inputs. */
    uint64_t host_description_words;
    uint64_t has_lost_track;     /* a flag: it was shown too many to remember */
    uint64_t library_words;      /* of the inputs' data, that the toolkit's kernels handled */
    uint64_t prints_from_inputs; /* calls of printf that the inputs led to */
    uint64_t tickets; /* atomics that carried no data, and whose result was used, as in a lock */

    /* Atomics that brought the inputs' data to a cell of global memory, and such stores under a
     * lock. A swap that failed is none, nor is the merging of a block that had no elements. */
    uint64_t global_updates;
    uint64_t updates_after_other_block; /* another block had made the cell's previous update */
    uint64_t repeated_updates;          /* the same block had, of a cell that blocks share */
    uint64_t many_blocks_update;        /* a flag: they came from more than one block */
} TallyFlow;

enum {
    TALLY_LAUNCHES_KEPT = 16
};

typedef struct {
    /* Launches from the host; the first few are in `launches`. */
    uint64_t host_launches;
    TallyLaunch launches[TALLY_LAUNCHES_KEPT];
    /* Launches from the device, and how many of them were of each special kind. */
    uint64_t child_launches, tail_launches, fire_and_forget_launches;
    uint64_t deepest_child; /* 1 for a child, 2 for its child */

    /* What threads asked for, summed over all kernels. An atomic counts as a load and a store. */
    uint64_t global_load_bytes, global_store_bytes;
    uint64_t shared_load_bytes, shared_store_bytes;
    uint64_t constant_load_bytes;  /* from __constant__ variables */
    uint64_t variable_store_bytes; /* to __device__ variables; part of global_store_bytes */
    uint64_t library_store_bytes;  /* by kernels from the toolkit's headers; also part of it */
    uint64_t atomics, warp_instructions;

    /* What cudaMemcpy, cudaMemset and their kin moved. */
    uint64_t copies, upload_bytes, download_bytes, device_copy_bytes, memset_bytes;

    uint64_t host_waits;      /* calls that blocked until a kernel had finished */
    uint64_t unfinished_work; /* launches and copies not waited for when the part returned */
    uint64_t event_timings;   /* calls of cudaEventElapsedTime that gave a time */
    uint64_t fallible_calls;  /* CUDA calls that the errors-returned habit makes fail in turn */

    uint64_t shared_atomics; /* part of `atomics`; shared_load_bytes leaves them out */
    uint64_t barriers;       /* times that a block met at one */

    /* Counted for each warp, however many of its lanes take part. Atomics are not among these. */
    uint64_t shuffles;
    uint64_t shared_requests, shared_wavefronts;        /* loads and stores, and their passes */
    uint64_t global_load_sectors, global_store_sectors; /* of 32 bytes */

    double seconds;        /* modelled: from the call until the device is idle */
    double kernel_seconds; /* modelled: the part of that in which a kernel ran */

    /* Managed memory. */
    uint64_t managed_load_bytes; /* part of global_load_bytes */
    uint64_t managed_bytes_left; /* in pages that the device wrote, and may have at the end */

    /* The heap of malloc in a kernel. */
    uint64_t heap_load_bytes;    /* part of global_load_bytes */
    uint64_t heap_written_bytes; /* each counted once */
    uint64_t heap_demand;        /* the most in use, were all of a grid's threads to run at once */
    uint64_t heap_limit;

    /* What crossed the bus with no copy. */
    uint64_t pinned_load_bytes;      /* by kernels, from pinned host memory, in whole sectors */
    uint64_t managed_download_bytes; /* pages that went to the host */

    /* What each warp's access took beyond the sectors or passes that its bytes would fill. A
     * broadcast takes less than that, and makes up for no other access. */
    uint64_t wasted_load_sectors, wasted_store_sectors, wasted_wavefronts;
    /* The lines that wasted the most, among accesses that took over twice their need. */
    TallyLine most_scattered, most_conflicted;
    /* The lines that loaded the most: from global memory, and from that and shared memory. */
    TallyLine most_global_loads, most_loads;

    uint64_t signalling_grids;   /* those whose kernel has an atomic or a volatile access */
    uint64_t library_load_bytes; /* by kernels from the toolkit's headers, from global memory */
    double event_seconds;        /* the sum of the times that cudaEventElapsedTime gave */
    uint64_t float_operations;   /* a multiply-add is two, and a warp's idle lanes count */
    /* The part of `warp_instructions` in the longest chain of kernels that cannot overlap: each is
     * on the same GPU as the one before, or the same host thread launched both and ordered them. */
    uint64_t chain_instructions;

    TallyFlow flow;
} Tally;

#endif
