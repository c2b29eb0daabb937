#include "vgpu/model/profile.h"

const Profile profile = {
    .cycle = 1 / 1.98e9,

    .dram_bandwidth = 3.0e12,
    .l2_read_bandwidth = 5.5e12,
    .l2_write_bandwidth = 2.8e12,
    .pinned_bandwidth = 52e9,
    .both_ways_bandwidth = 45e9,
    .pageable_upload_bandwidth = 14e9,
    .pageable_download_bandwidth = 14e9,
    .host_copy_bandwidth = 10e9,

    .dram_latency = 410e-9,
    .cached_load_cycles = 30,
    .barrier_cycles = 45,
    .instruction_cycles = 3,
    .block_start = 0.6e-9,
    .block_latency = 100e-9,
    .same_address_atomic = 1e-9,
    .partial_store = 50e-12,

    .launch_call = 3e-6,
    .copy_call = 2.5e-6,
    .small_call = 1e-6,
    .wait_call = 3e-6,
    .host_access = 0.3e-9,
    .device_allocation = 58e-6,
    .pinning_per_byte = 0.34e-9,

    .kernel_start = 2e-6,
    .copy_start = 2e-6,
    .first_child = 35e-6,
    .child_launch = 0.25e-6,
    .child_start = 6.5e-6,
};
