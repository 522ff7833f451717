// Declares what nvcc has built in, so that clang-tidy can read kernels as C++.
#pragma once

#include <cuda_fp16.h>
#include <cuda_runtime.h>
#include <device_launch_parameters.h>

#include <cstdint>

#undef __shared__
#undef __grid_constant__
#define __shared__
#define __grid_constant__
#define __launch_bounds__(...)
#define __CUDACC__
#define __CUDA_ARCH_LIST__ 750

void __syncthreads();
int __syncthreads_count(int predicate);
int __syncthreads_or(int predicate);
void __syncwarp();
int min(int a, int b);
int max(int a, int b);
int atomicAdd(int* cell, int value);
uint32_t atomicMin(uint32_t* cell, uint32_t value);
uint32_t __ballot_sync(unsigned lanes, int predicate);
int __any_sync(unsigned lanes, int predicate);
int __popc(uint32_t bits);
int __popcll(uint64_t bits);
uint32_t __byte_perm(uint32_t low, uint32_t high, uint32_t selector);
uint32_t __funnelshift_l(uint32_t low, uint32_t high, uint32_t shift);
int __float2int_rn(float value);
uint32_t __float_as_uint(float value);
uint32_t __umulhi(uint32_t a, uint32_t b);
uint32_t __vminu2(uint32_t a, uint32_t b);
uint32_t __viaddmin_u16x2(uint32_t a, uint32_t b, uint32_t c);
template <class T>
T __ldg(const T* address);
template <class T>
T __shfl_sync(unsigned lanes, T value, int lane, int width = 32);
template <class T>
T __shfl_up_sync(unsigned lanes, T value, int distance);
template <class T>
T __shfl_down_sync(unsigned lanes, T value, int distance);
template <class T>
T __shfl_xor_sync(unsigned lanes, T value, int mask);
