extern "C" cudaError_t twice(const int *in, int *out, int n) {
    return cudaSuccess;
}

extern "C" cudaError_t round_trip(const int *in, int *out, int n) {
    return cudaSuccess;
}
