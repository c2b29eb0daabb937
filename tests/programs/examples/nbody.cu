// A few steps of softened gravity, with the bodies staged through shared memory as float4s.
// tolerance: 1e-5
#include "example.cuh"

constexpr int n = 64, tile = 32;
constexpr float dt = 0.01f;

__global__ void advance(const float4 *bodies, float4 *next, float3 *velocities, float *speeds) {
    __shared__ float4 staged[tile];
    int i = global_thread();
    float4 me = bodies[i];
    float3 v = velocities[i];
    for (int base = 0; base < n; base += tile) {
        staged[threadIdx.x] = bodies[base + threadIdx.x];
        __syncthreads(); // the tile is loaded
        for (float4 other : staged) {
            float3 d = {other.x - me.x, other.y - me.y, other.z - me.z};
            float inverse = rsqrtf(d.x * d.x + d.y * d.y + d.z * d.z + 0.1f);
            float pull = dt * other.w * inverse * inverse * inverse;
            v = {v.x + pull * d.x, v.y + pull * d.y, v.z + pull * d.z};
        }

        __syncthreads(); // the tile may be overwritten
    }

    velocities[i] = v;
    speeds[i] = norm3df(v.x, v.y, v.z);
    next[i] = {me.x + dt * v.x, me.y + dt * v.y, me.z + dt * v.z, me.w};
}

int main() {
    Buffer<float4> first(n, [](int i) {
        return make_float4(unit_noise(i), unit_noise(i, 1), unit_noise(i, 2), 1 + i % 3);
    });
    Buffer<float4> second(n);
    Buffer<float3> velocities(n);
    Buffer<float> speeds(n);
    float4 *from = first, *to = second;
    for (int step = 0; step < 4; step++) {
        advance<<<n / tile, tile>>>(from, to, velocities, speeds);
        speeds.print_rounded("speeds");
        exchange(from, to);
    }

    float4 body = first.read()[7];
    printf("body 7: %.7g %.7g %.7g\n", body.x, body.y, body.z);
    return 0;
}
