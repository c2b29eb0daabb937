// The recorded and clean programs in one, since nearly all of a test's time is nvcc's start. The
// first reads the default limits, and the last spoils the context. Those that need -rdc stay out.
// finds: invalid-launch invalid-copy invalid-free use-after-free out-of-bounds invalid-handle
// finds: byte-fill refused-call
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <time.h>

#include "clean/expect.cuh"
#include "recorded/show.cuh"

namespace recorded_device {
#include "recorded/device.cu"
}

namespace clean_block {
#include "clean/block.cu"
}

namespace clean_grid {
#include "clean/grid.cu"
}

namespace clean_host {
#include "clean/host.cu"
}

namespace clean_streams {
#include "clean/streams.cu"
}

namespace recorded_aggregates {
#include "recorded/aggregates.cu"
}

namespace recorded_atomics {
#include "recorded/atomics.cu"
}

namespace recorded_bits {
#include "recorded/bits.cu"
}

namespace recorded_control {
#include "recorded/control.cu"
}

namespace recorded_groups {
#include "recorded/groups.cu"
}

namespace recorded_integers {
#include "recorded/integers.cu"
}

namespace recorded_maths {
#include "recorded/maths.cu"
}

namespace recorded_printf {
#include "recorded/printf.cu"
}

namespace recorded_rounding {
#include "recorded/rounding.cu"
}

namespace recorded_streams {
#include "recorded/streams.cu"
}

namespace recorded_undefined {
#include "recorded/undefined.cu"
}

namespace recorded_warps {
#include "recorded/warps.cu"
}

namespace recorded_variables {
#include "recorded/variables.cu"
}

namespace recorded_paging {
#include "recorded/paging.cu"
}

namespace recorded_pitched {
#include "recorded/pitched.cu"
}

namespace recorded_errors {
#include "recorded/errors.cu"
}

int main() {
    recorded_device::main();
    clean_block::main();
    clean_grid::main();
    clean_host::main();
    clean_streams::main();
    recorded_aggregates::main();
    recorded_atomics::main();
    recorded_bits::main();
    recorded_control::main();
    recorded_groups::main();
    recorded_integers::main();
    recorded_maths::main();
    recorded_printf::main();
    recorded_rounding::main();
    recorded_streams::main();
    recorded_undefined::main();
    recorded_warps::main();
    recorded_variables::main();
    recorded_paging::main();
    recorded_pitched::main();
    recorded_errors::main();
}
