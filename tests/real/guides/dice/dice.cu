#include <curand_kernel.h>

#include <cstdio>

__global__ void roll(unsigned* result) {
  curandState state;
  curand_init(1, 0, 0, &state);
  *result = curand(&state) % 6 + 1;
}

int main() {
  unsigned* result = nullptr;
  if (const cudaError_t error = cudaMallocManaged(&result, sizeof *result)) {
    std::printf("%s\n", cudaGetErrorString(error));
    return 1;
  }
  roll<<<1, 1>>>(result);
  cudaDeviceSynchronize();
  std::printf("%u\n", *result);
}
