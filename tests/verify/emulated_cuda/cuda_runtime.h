// Enough of CUDA to run the sample's kernels on the CPU, one thread after another.

#pragma once

#include <cstdlib>
#include <cstring>

#define __global__
#define __device__

enum cudaError_t { cudaSuccess };
enum cudaMemcpyKind { cudaMemcpyDefault };

inline const char* cudaGetErrorString(cudaError_t) { return "no error"; }
inline cudaError_t cudaGetLastError() { return cudaSuccess; }
inline cudaError_t cudaDeviceSynchronize() { return cudaSuccess; }
inline cudaError_t cudaGetDeviceCount(int* count) {
  *count = 1;
  return cudaSuccess;
}
inline cudaError_t cudaMalloc(void** data, size_t size) {
  *data = std::calloc(size, 1);
  return cudaSuccess;
}
inline cudaError_t cudaFree(void* data) {
  std::free(data);
  return cudaSuccess;
}
inline cudaError_t cudaMemcpy(void* to, const void* from, size_t size, cudaMemcpyKind) {
  std::memcpy(to, from, size);
  return cudaSuccess;
}

struct Index {
  unsigned x;
};
inline Index blockIdx, blockDim, threadIdx;

class Grid {
 public:
  Grid(unsigned blocks, unsigned threads, size_t, void*) : size_(blocks * threads) {
    blockDim.x = threads;
  }

  bool NextThread() {
    blockIdx.x = next_ / blockDim.x;
    threadIdx.x = next_ % blockDim.x;
    return next_++ < size_;
  }

 private:
  unsigned size_;
  unsigned next_ = 0;
};
