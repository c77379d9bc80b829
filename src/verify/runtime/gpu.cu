// The harness's only calls into CUDA.

#include <cuda_runtime.h>

#include <string>

namespace opmigrate::harness {

std::string GpuProblem() {
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status != cudaSuccess) return cudaGetErrorString(status);
  return count > 0 ? "" : "no CUDA device";
}

// Waits for the kernels launched so far, and says what went wrong, if anything.
std::string GpuError() {
  cudaError_t status = cudaGetLastError();
  if (status == cudaSuccess) status = cudaDeviceSynchronize();
  return status == cudaSuccess ? "" : cudaGetErrorString(status);
}

}  // namespace opmigrate::harness
