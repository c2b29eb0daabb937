// Calls, recursion, function pointers, virtual functions, switch tables and divergent loops.
#include "show.cuh"

__device__ int fibonacci(int n) {
    return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

__device__ __noinline__ int odd_steps(int n);

__device__ __noinline__ int even_steps(int n) {
    return n <= 0 ? 1 : 2 * odd_steps(n - 1);
}

__device__ __noinline__ int odd_steps(int n) {
    return n <= 0 ? 0 : 3 + even_steps(n - 2);
}

// Each level reads its caller's array.
__device__ __noinline__ int chain(const int *outer, int depth) {
    int mine[3] = {outer[depth % 3] + 1, outer[0] * 2, depth};
    return depth == 0 ? mine[0] : chain(mine, depth - 1) + mine[depth % 3];
}

__device__ __noinline__ void split(double x, int &whole, float *rest) {
    whole = (int)x;
    *rest = x - whole;
}

__device__ __noinline__ int neighbour(int value) {
    __shared__ int values[96];
    values[threadIdx.x] = value;
    __syncthreads();
    value = values[(threadIdx.x + 33) % 96];
    __syncthreads();
    return value;
}

__device__ int add(int a, int b) {
    return a + b;
}

__device__ int multiply(int a, int b) {
    return a * b;
}

__host__ __device__ int gcd(int a, int b) {
    return b ? gcd(b, a % b) : a;
}

using Operation = int (*)(int, int);
__device__ Operation operations[] = {add, multiply, gcd};

struct Shape {
    __device__ virtual int area(int side) const {
        return side * side;
    }
};

struct Strip : Shape {
    int height = 3;
    __device__ int area(int side) const override {
        return side * height;
    }
};

__device__ __noinline__ int measure(const Shape &shape, int side) {
    return shape.area(side);
}

__device__ int interpret(uint64_t code, int x) {
    for (; code; code >>= 4) {
        switch (code & 15) {
        case 0:
            x += 3;
            break;
        case 1:
            x ^= 0x55;
            break;
        case 2:
            x = x * 5 % 1001;
        case 3:
            x -= 7;
            break;
        case 4:
            continue;
        case 5:
            x = __popc(x);
            break;
        case 6:
            x = gcd(abs(x), 360);
            break;
        case 7:
            x >>= 1;
            break;
        case 8:
            x = -x;
            break;
        case 9:
            return x;
        case 11:
            x |= 64;
            break;
        default:
            x++;
        }
        x += 2;
    }
    return x;
}

__device__ int collatz(unsigned n) {
    int steps = 0;
    for (; n != 1; steps++)
        n = n % 2 ? 3 * n + 1 : n / 2;
    return steps;
}

__device__ int search(int t) {
    int found = 0;
    for (int i = 0; i < t % 11; i++) {
        if (i == t % 4)
            continue;
        int j = i;
        do {
            if (i * j == t)
                goto done;
            if ((found += j) % 13 == 12)
                break;
        } while (++j < t % 17);
    }
    found = -found;
done:
    return found;
}

// A loop with two ways in.
__device__ int tangled(int t) {
    int x = t;
    if (t % 2)
        goto middle;
    while (x < 500) {
        x += 7;
    middle:
        x += x / 3 + 1;
    }
    return x;
}

__global__ void control(Operation chosen) {
    int t = threadIdx.x, seed[3] = {t, 1, 2}, whole;
    float rest;
    split(t * 0.375, whole, &rest);
    SUM(whole - rest);
    SUM(fibonacci(t % 10));
    SUM(t % 2 ? even_steps(t % 12) : odd_steps(t % 9));
    SUM(chain(seed, t % 6));
    SUM(neighbour(neighbour(t * t) + t));
    SUM(operations[t % 3](t, 12));
    SUM(chosen(t, 7));
    Shape square;
    Strip strip;
    SUM(measure(t % 3 ? square : (const Shape &)strip, t));
    SUM(interpret(mix(t), t));
    SUM(collatz(t + 1));
    SUM(search(t));
    SUM(tangled(t));
    SUM("a string in device code"[t % 23]);
}

int main() {
    Operation chosen;
    CALL(cudaDeviceSetLimit(cudaLimitStackSize, 4096));
    CALL(cudaMemcpyFromSymbol(&chosen, operations, sizeof chosen, sizeof chosen));
    control<<<1, 96>>>(chosen);
    finish("control");
    return 0;
}
