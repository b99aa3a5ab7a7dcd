// The program that `cudaenv verify` builds. It keeps to what every toolkit from 6.0 accepts.
// It exits with 77 where there is no driver or no GPU.

#include <cuda_runtime.h>
#include <stdio.h>
#include <stdlib.h>
#ifdef WITH_CUDNN
#include <cudnn.h>
#endif

static const int k_count = 1 << 23;
static const int k_threads = 256;

__global__ void triple(int* values, int count) {
  const int index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index < count) {
    values[index] *= 3;
  }
}

static void require(cudaError_t status, const char* step) {
  if (status != cudaSuccess) {
    printf("%s failed with error %d: %s\n", step, (int)status, cudaGetErrorString(status));
    exit(1);
  }
}

static void require_same(const char* what, long header, long loaded) {
  printf("%s: header %ld, library %ld\n", what, header, loaded);
  if (header != loaded) {
    printf("the %s that was loaded is not the selected one\n", what);
    exit(1);
  }
}

// Returns gigabytes a second.
static double timed_copy(void* to, const void* from, cudaMemcpyKind kind) {
  cudaEvent_t start, stop;
  require(cudaEventCreate(&start), "creating an event");
  require(cudaEventCreate(&stop), "creating an event");
  require(cudaEventRecord(start, 0), "recording an event");
  require(cudaMemcpy(to, from, k_count * sizeof(int), kind), "copying");
  require(cudaEventRecord(stop, 0), "recording an event");
  require(cudaEventSynchronize(stop), "waiting for the copy");
  float milliseconds = 0;
  require(cudaEventElapsedTime(&milliseconds, start, stop), "timing the copy");
  return k_count * sizeof(int) / (milliseconds * 1e6);
}

static void run_kernel() {
  int* host = NULL;
  int* device = NULL;
  require(cudaMallocHost((void**)&host, k_count * sizeof(int)), "allocating pinned memory");
  require(cudaMalloc((void**)&device, k_count * sizeof(int)), "allocating GPU memory");
  for (int index = 0; index < k_count; ++index) {
    host[index] = index;
  }
  timed_copy(device, host, cudaMemcpyHostToDevice);  // The first copy pays for setting up.
  const double upload = timed_copy(device, host, cudaMemcpyHostToDevice);
  triple<<<k_count / k_threads, k_threads>>>(device, k_count);
  require(cudaGetLastError(), "launching the kernel");
  require(cudaDeviceSynchronize(), "running the kernel");
  const double download = timed_copy(host, device, cudaMemcpyDeviceToHost);
  for (int index = 0; index < k_count; ++index) {
    if (host[index] != 3 * index) {
      printf("the kernel gave %d for element %d\n", host[index], index);
      exit(1);
    }
  }
  printf("  the kernel's result is right; copies run at %.1f GB/s to the GPU, %.1f GB/s from it\n",
         upload, download);
}

static void check_device(int index) {
  cudaDeviceProp gpu;
  require(cudaSetDevice(index), "selecting the GPU");
  require(cudaGetDeviceProperties(&gpu, index), "reading the GPU's properties");
  printf("GPU %d: %s, capability %d.%d, %d multiprocessors, %lu MiB\n", index, gpu.name, gpu.major,
         gpu.minor, gpu.multiProcessorCount, (unsigned long)(gpu.totalGlobalMem >> 20));
  run_kernel();
#ifdef WITH_CUDNN
  cudnnHandle_t handle;
  const cudnnStatus_t status = cudnnCreate(&handle);
  if (status != CUDNN_STATUS_SUCCESS) {
    printf("starting cuDNN failed: %s\n", cudnnGetErrorString(status));
    exit(1);
  }
  cudnnDestroy(handle);
#endif
  require(cudaDeviceReset(), "releasing the GPU");
}

int main() {
  // Before CUDA 12 the runtime tells its version only with a driver.
  int runtime = 0;
  if (cudaRuntimeGetVersion(&runtime) == cudaSuccess) {
    require_same("runtime", CUDART_VERSION, runtime);
  }
#ifdef WITH_CUDNN
  require_same("cuDNN", CUDNN_VERSION, (long)cudnnGetVersion());
#endif
  int driver = 0;
  int count = 0;
  cudaDriverGetVersion(&driver);
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (driver == 0 || status == cudaErrorNoDevice) {
    printf(driver == 0 ? "there is no NVIDIA driver\n" : "the driver sees no GPU\n");
    return 77;
  }
  require(status, "counting the GPUs");
  for (int index = 0; index < count; ++index) {
    check_device(index);
  }
  return 0;
}
