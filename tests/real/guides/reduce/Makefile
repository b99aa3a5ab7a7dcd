CUDA = /usr/local/cuda-8.0

reduce: reduce.cu
	$(CUDA)/bin/nvcc -ccbin g++-4.8 -arch=sm_35 -o reduce reduce.cu
