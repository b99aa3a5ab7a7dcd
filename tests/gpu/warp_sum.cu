// Sums as code did before Volta: with __shfl_down, and with a warp that runs in lockstep.
#include <cstdio>

__global__ void sum_by_shuffle(int* total) {
  int value = blockIdx.x * blockDim.x + threadIdx.x;
  for (int offset = 16; offset > 0; offset /= 2) {
    value += __shfl_down(value, offset);
  }
  if (threadIdx.x % 32 == 0) {
    atomicAdd(total, value);
  }
}

__global__ void sum_in_lockstep(int* total) {
  __shared__ volatile int parts[64];
  parts[threadIdx.x] = blockIdx.x * blockDim.x + threadIdx.x;
  __syncthreads();
  if (threadIdx.x < 32) {
    for (int offset = 32; offset > 0; offset /= 2) {
      parts[threadIdx.x] += parts[threadIdx.x + offset];
    }
  }
  if (threadIdx.x == 0) {
    atomicAdd(total, parts[0]);
  }
}

int main() {
  int totals[2] = {0, 0};
  int* on_gpu = 0;
  cudaMalloc(&on_gpu, sizeof totals);
  cudaMemcpy(on_gpu, totals, sizeof totals, cudaMemcpyHostToDevice);
  sum_by_shuffle<<<16, 64>>>(on_gpu);
  sum_in_lockstep<<<16, 64>>>(on_gpu + 1);
  cudaMemcpy(totals, on_gpu, sizeof totals, cudaMemcpyDeviceToHost);
  const cudaError_t error = cudaGetLastError();
  printf("%d %d %s\n", totals[0], totals[1], cudaGetErrorString(error));
  return error != cudaSuccess;
}
