// A loop that never ends, since an unsigned counter is never below zero.
// status: 1

__global__ void count_down(unsigned *out, unsigned last) {
    unsigned sum = 0;
    // expect runaway: `count_down` was stopped
    for (unsigned i = 10; i >= last; i--) {
        sum = sum * 3 + i;
    }
    *out = sum;
}

int main() {
    unsigned *out;
    cudaMalloc(&out, sizeof *out);
    count_down<<<1, 1>>>(out, 0);
    cudaFree(out);
}
