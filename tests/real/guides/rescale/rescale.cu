#include <ATen/cuda/CUDAContext.h>
#include <torch/extension.h>

__global__ void double_each(float* values) { values[blockIdx.x] *= 2; }

void twice(torch::Tensor values) {
  double_each<<<values.numel(), 1, 0, at::cuda::getCurrentCUDAStream()>>>(values.data_ptr<float>());
}

PYBIND11_MODULE(TORCH_EXTENSION_NAME, module) { module.def("twice", &twice); }
