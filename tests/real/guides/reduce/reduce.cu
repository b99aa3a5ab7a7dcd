#include <cstdio>

__global__ void sum_lanes(int* total) {
  int value = threadIdx.x;
  for (int offset = 16; offset > 0; offset /= 2) {
    value += __shfl_down(value, offset);
  }
  if (threadIdx.x == 0) {
    *total = value;
  }
}

int main() {
  int* total = nullptr;
  if (const cudaError_t error = cudaMallocManaged(&total, sizeof *total)) {
    std::printf("%s\n", cudaGetErrorString(error));
    return 1;
  }
  sum_lanes<<<1, 32>>>(total);
  cudaDeviceSynchronize();
  std::printf("%d\n", *total);
}
