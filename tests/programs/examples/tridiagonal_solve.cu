// Parallel cyclic reduction of tridiagonal systems in double precision.
// tolerance: 1e-6
#include "example.cuh"

constexpr int n = 50, systems = 3;

struct Equation {
    double below, diagonal, above, right;
};

__global__ void solve(const Equation *equations, double *solutions) {
    __shared__ Equation all[n];
    const Equation outside = {0, 1, 0, 0};
    int i = threadIdx.x;
    Equation me = equations[global_thread()];
    for (int step = 1; step < n; step *= 2) {
        all[i] = me;
        __syncthreads(); // every equation is posted
        Equation up = i >= step ? all[i - step] : outside,
                 down = i + step < n ? all[i + step] : outside;
        __syncthreads(); // every equation may be replaced
        double p = me.below / up.diagonal, q = me.above / down.diagonal;
        me = {-p * up.below, me.diagonal - p * up.above - q * down.below, -q * down.above,
              me.right - p * up.right - q * down.right};
    }

    solutions[global_thread()] = me.right / me.diagonal;
}

int main() {
    Buffer<Equation> equations(systems * n, [](int i) {
        return Equation{i % n ? -1.0 : 0, 2.0 + i / n, i % n < n - 1 ? -1.0 : 0, 1 + unit_noise(i)};
    });
    Buffer<double> solutions(systems * n);
    solve<<<systems, n>>>(equations, solutions);
    solutions.read();
    for (int s = 0; s < systems; s++)
        print_rounded("solution", solutions.host + s * n, n);
    return 0;
}
