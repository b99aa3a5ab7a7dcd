# A build as it was written for CUDA 8.
CUDA = /usr/local/cuda-8.0

warp_sum: warp_sum.cu
	nvcc -arch=sm_35 -o $@ $<

squares: squares.cu
	$(CUDA)/bin/nvcc -ccbin /usr/bin/g++-4.8 -gencode arch=compute_20,code=sm_20 -c $<
	g++ -o $@ squares.o -L$(CUDA)/lib64 -lcudart
