// Counting where patterns occur in DNA text, with a wildcard, and the pattern passed by value.
#include "example.cuh"

constexpr int n = 3000;

struct Pattern {
    char letters[11];
};

struct Found {
    int count, first, last;
};

__global__ void search(const char *text, Pattern pattern, Found *found) {
    int start = global_thread();
    for (int k = 0; pattern.letters[k]; k++) {
        if (start + k >= n)
            return;
        if (pattern.letters[k] != '?' && pattern.letters[k] != text[start + k])
            return;
    }

    atomicAdd(&found->count, 1);
    atomicMin(&found->first, start);
    atomicMax(&found->last, start);
}

int main() {
    Buffer<char> text(n, [](int i) { return "ACGT"[noise(i) % 4]; });
    const Pattern patterns[] = {{"A"}, {"GAT"}, {"TA?A"}, {"C??G??T"}, {"GATTACAGAT"}};
    for (const Pattern &pattern : patterns) {
        Buffer<Found> found(1, [](int) { return Found{0, n, -1}; });
        search<<<(n + 255) / 256, 256>>>(text, pattern, found);
        Found f = *found.read();
        printf("%s: %d times, from %d to %d\n", pattern.letters, f.count, f.first, f.last);
    }

    return 0;
}
