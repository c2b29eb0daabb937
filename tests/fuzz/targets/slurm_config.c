/* Any text, as what `scontrol show config` printed. */
#include "class/slurm.h"
#include "fuzz.h"

int fuzz_one(const uint8_t *bytes, size_t size) {
    char *config = fuzz_string(bytes, size);
    FUZZ_REQUIRE(slurm_array_limit(config) > 0);
    free(config);
    return 0;
}
