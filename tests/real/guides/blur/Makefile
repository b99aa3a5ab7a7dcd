blur.o: blur.cu
	nvcc -c blur.cu
