// A recursive parser of expressions whose operators are called through function pointers.
#include "example.cuh"

using Operator = int (*)(int, int);

__device__ int plus(int a, int b) {
    return a + b;
}

__device__ int minus(int a, int b) {
    return a - b;
}

__device__ int times(int a, int b) {
    return a * b;
}

__device__ int common_divisor(int a, int b) {
    return b ? common_divisor(b, a % b) : a;
}

__device__ Operator operators[] = {plus, minus, times, common_divisor};

// An expression is a digit, x, or an operator's letter followed by two expressions.
__device__ int evaluate(const char *&text, int x) {
    char c = *text++;
    if (c == 'x')
        return x;
    if (c <= '9')
        return c - '0';
    int left = evaluate(text, x), right = evaluate(text, x);
    return operators[c - 'A'](left, right);
}

__global__ void evaluate_all(Bits *table, Operator combine) {
    const char *programs[] = {"Ax1", "CBx3Ax3", "DC6xAx9", "BCxCxxD8Ax2", "7"};
    const char *text = programs[threadIdx.x % 5];
    int value = evaluate(text, threadIdx.x);
    store_column(table, value, combine(value, 12));
}

int main() {
    // The host may hold a device function's address, though it cannot call it.
    Operator copies[4];
    CHECK(cudaDeviceSetLimit(cudaLimitStackSize, 4096));
    CHECK(cudaMemcpyFromSymbol(copies, operators, sizeof copies));
    for (Operator combine : copies)
        tabulate("value combined", evaluate_all, 44, combine);
    return 0;
}
