#pragma once

// Marks a function that both CPU loops and CUDA threads call. It is always inlined, so that the linker cannot select
// its AVX-512 copy for code that runs on any processor.
#ifdef __CUDACC__
#define MOTES_HOST_DEVICE __host__ __device__ __forceinline__
#else
#define MOTES_HOST_DEVICE [[gnu::always_inline]] inline
#endif

// MOTES_UNROLL unrolls the next loop by `factor` on the CPU; nvcc selects its own factor. MOTES_UNROLL_ON_GPU unrolls
// the loop completely, so that the arrays that it indexes stay in registers.
#define MOTES_PRAGMA(tokens) _Pragma(#tokens)
#ifdef __CUDACC__
#define MOTES_UNROLL(factor)
#else
#define MOTES_UNROLL(factor) MOTES_PRAGMA(GCC unroll factor)
#endif

#ifdef __CUDA_ARCH__
#define MOTES_UNROLL_ON_GPU _Pragma("unroll")
#else
#define MOTES_UNROLL_ON_GPU
#endif

// Asserts that the next loop has no loop-carried memory dependency. Unlike `omp simd`, it lets GCC keep structs in
// registers.
#ifdef __clang__
#define MOTES_IVDEP _Pragma("clang loop vectorize(assume_safety)")
#else
#define MOTES_IVDEP _Pragma("GCC ivdep")
#endif
