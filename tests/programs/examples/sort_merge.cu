// A bottom-up merge sort in which each thread finds its share of a merge by binary search.
#include "example.cuh"

constexpr int n = 777, share = 4;

// How many of the first `k` merged values come from `a`.
__device__ int co_rank(int k, const int *a, int a_count, const int *b, int b_count) {
    int low = max(0, k - b_count), high = min(k, a_count);
    while (low < high) {
        int middle = (low + high) / 2;
        if (a[middle] <= b[k - middle - 1])
            low = middle + 1;
        else
            high = middle;
    }

    return low;
}

__global__ void merge_runs(const int *in, int *out, int run) {
    int each = min(share, 2 * run), first = global_thread() * each;
    if (first >= n)
        return;
    int base = first / (2 * run) * 2 * run;
    int a_count = min(run, n - base), b_count = min(run, n - base - a_count);
    const int *a = in + base, *b = a + a_count;
    int i = co_rank(first - base, a, a_count, b, b_count), j = first - base - i;
    for (int k = first; k < min(first + each, n); k++)
        out[k] = j == b_count || (i < a_count && a[i] <= b[j]) ? a[i++] : b[j++];
}

int main() {
    Buffer<int> first(n, [](int i) { return int(noise(i) % 999) - 500; }), second(n);
    Buffer<int> *from = &first, *to = &second;
    for (int run = 1; run < n; run *= 2) {
        merge_runs<<<7, 64>>>(*from, *to, run);
        printf("runs of %d ", 2 * run);
        to->print("values");
        exchange(from, to);
    }

    return 0;
}
