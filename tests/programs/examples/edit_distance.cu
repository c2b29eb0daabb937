// Levenshtein distance as a wavefront, keeping three anti-diagonals in shared memory.
#include "example.cuh"

constexpr int a_length = 50, b_length = 43, pairs = 4;

__global__ void distances(const char *a, const char *all_b, int *out) {
    __shared__ short diagonals[3][a_length + 1];
    const char *b = all_b + blockIdx.x * b_length;
    int i = threadIdx.x;
    for (int d = 0; d <= a_length + b_length; d++) {
        short *now = diagonals[d % 3], *last = diagonals[(d + 2) % 3],
              *older = diagonals[(d + 1) % 3];
        int j = d - i;
        if (j >= 0 && j <= b_length)
            now[i] = i == 0 || j == 0 ? d
                                      : min(min(last[i], last[i - 1]) + 1,
                                            older[i - 1] + (a[i - 1] != b[j - 1]));
        __syncthreads(); // this diagonal feeds the next two
    }

    if (i == 0)
        out[blockIdx.x] = diagonals[(a_length + b_length) % 3][a_length];
}

int main() {
    Buffer<char> a(a_length, [](int i) { return 'a' + noise(i) % 6; });
    // Each word is the end of `a`, with more letters spoilt than the word before.
    Buffer<char> b(pairs * b_length, [&](int i) {
        return int(noise(i, 1) % 5) < i / b_length ? 'z' : a.host[i % b_length + 7];
    });
    Buffer<int> out(pairs);
    distances<<<pairs, a_length + 1>>>(a, b, out);
    out.read();
    for (int p = 0; p < pairs; p++)
        printf("pair %d: %d edits\n", p, out.host[p]);
    return 0;
}
