extern "C" cudaError_t scale(float factor, float *values, size_t n) {
    /* TODO 1 */
    return cudaGetLastError();
}

extern "C" cudaError_t mark(const int *mark, int *out, unsigned at) {
    /* TODO 2 */
    return cudaSuccess;
}
