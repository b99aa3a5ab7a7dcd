#include <cuda_fp16.h>
#include <cuda_runtime.h>

#include <cstdio>

__global__ void clear(__half* value) { *value = __float2half(0.0F); }

int main() {
  int runtime = 0;
  cudaRuntimeGetVersion(&runtime);
  std::printf("%d %d\n", CUDART_VERSION, runtime);
}
