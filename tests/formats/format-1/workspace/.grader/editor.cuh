/* For clangd only; nvcc never sees it. Clang's own CUDA headers fail on a toolkit that is newer
 * than clang, so this declares the commonest of nvcc's built-ins, beside the toolkit's runtime API.
 */
#pragma once
#pragma clang system_header

#define __CUDACC__
#include <crt/host_defines.h>
#undef __CUDACC__
#undef __noinline__ /* the C++ library uses that name */

/* A kernel can call most of what follows, as the host can. */
#pragma clang force_cuda_host_device begin
#include <assert.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cuda_runtime.h>
#include <device_launch_parameters.h>

#define cudaStreamTailLaunch ((cudaStream_t)3)
#define cudaStreamFireAndForget ((cudaStream_t)4)

/* Which of these a launch calls depends on clang's guess of the toolkit's version. */
extern "C" unsigned __cudaPushCallConfiguration(dim3, dim3, size_t = 0, void * = 0);
extern "C" unsigned cudaConfigureCall(dim3, dim3, size_t = 0, void * = 0);

template <typename T>
cudaError_t cudaMemcpyToSymbol(const T &symbol, const void *from, size_t bytes, size_t offset = 0,
                               cudaMemcpyKind kind = cudaMemcpyHostToDevice);
template <typename T>
cudaError_t cudaMemcpyFromSymbol(void *to, const T &symbol, size_t bytes, size_t offset = 0,
                                 cudaMemcpyKind kind = cudaMemcpyDeviceToHost);
template <typename T> cudaError_t cudaGetSymbolAddress(void **address, const T &symbol);

template <typename A, typename B> auto min(A a, B b) -> decltype(a + b);
template <typename A, typename B> auto max(A a, B b) -> decltype(a + b);
template <typename T, typename U> T atomicAdd(T *address, U value);
template <typename T, typename U> T atomicSub(T *address, U value);
template <typename T, typename U> T atomicMin(T *address, U value);
template <typename T, typename U> T atomicMax(T *address, U value);
template <typename T, typename U> T atomicAnd(T *address, U value);
template <typename T, typename U> T atomicOr(T *address, U value);
template <typename T, typename U> T atomicXor(T *address, U value);
template <typename T, typename U> T atomicExch(T *address, U value);
template <typename T, typename U, typename V> T atomicCAS(T *address, U expected, V value);
template <typename T> T __shfl_sync(unsigned mask, T value, int lane, int width = 32);
template <typename T> T __shfl_up_sync(unsigned mask, T value, unsigned by, int width = 32);
template <typename T> T __shfl_down_sync(unsigned mask, T value, unsigned by, int width = 32);
template <typename T> T __shfl_xor_sync(unsigned mask, T value, int bits, int width = 32);
template <typename T> T __ldg(const T *address);
unsigned __ballot_sync(unsigned mask, int vote);
void __syncwarp(unsigned mask = ~0u);
void __threadfence();
int __popc(unsigned bits);
float rsqrtf(float x);
float __saturatef(float x);
#pragma clang force_cuda_host_device end

#include <algorithm>
#define __noinline__ __attribute__((noinline))
