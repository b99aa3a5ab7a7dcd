texture<float, 1> image;

__global__ void blur(float* result) {
  result[threadIdx.x] = (tex1Dfetch(image, threadIdx.x) + tex1Dfetch(image, threadIdx.x + 1)) / 2;
}
