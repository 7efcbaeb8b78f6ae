// Put before the GPU kernel's text, this lets nvcc and NVRTC compile it as CUDA.
typedef unsigned int uint;
typedef unsigned long ulong;
#define KERNEL extern "C" __global__ __launch_bounds__(64)
#define GLOBAL
#define LOCAL __shared__
#define INLINE static __device__ __forceinline__
#define get_global_id(axis) ((ulong)blockIdx.x * blockDim.x + threadIdx.x)
#define get_local_id(axis) threadIdx.x
#define barrier(fence) __syncthreads()
#define mul_hi __umul64hi
#define clz(x) (ulong) __clzll((long long)(x))
INLINE uint popcount(uint x) { return __popc(x); }
INLINE ulong popcount(ulong x) { return __popcll(x); }
