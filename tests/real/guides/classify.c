#include <cuda_runtime_api.h>
#include <cudnn.h>
#include <stdio.h>

int main(void) {
  printf("cuDNN %zu: %s\n", cudnnGetVersion(), cudaGetErrorString(cudaSuccess));
  return 0;
}
