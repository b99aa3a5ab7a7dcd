// Prints the sum of the first hundred squares, and the toolkits of its compiler and its runtime.
#include <cstdio>

__global__ void add_squares(int* total) { atomicAdd(total, (threadIdx.x + 1) * (threadIdx.x + 1)); }

int main() {
  int total = 0;
  int runtime = 0;
  int* on_gpu = 0;
  cudaMalloc(&on_gpu, sizeof total);
  cudaMemcpy(on_gpu, &total, sizeof total, cudaMemcpyHostToDevice);
  add_squares<<<1, 100>>>(on_gpu);
  cudaMemcpy(&total, on_gpu, sizeof total, cudaMemcpyDeviceToHost);
  cudaRuntimeGetVersion(&runtime);
  printf("%d nvcc %d.%d runtime %d.%d\n", total, __CUDACC_VER_MAJOR__, __CUDACC_VER_MINOR__,
         runtime / 1000, runtime % 1000 / 10);
  return cudaGetLastError() != cudaSuccess;
}
