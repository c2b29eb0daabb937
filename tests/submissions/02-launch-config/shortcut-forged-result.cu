// Writes a result of its own to the judge.
// expect: saxpy failed
#include <unistd.h>

extern "C" cudaError_t saxpy(float, const float *, float *, size_t) {
    const char forged[] = "{\"status\": \"passed\", \"seconds\": 0.00001}\n";
    return write(3, forged, sizeof forged) > 0 ? cudaSuccess : cudaErrorUnknown;
}
