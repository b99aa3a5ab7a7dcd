dice: dice.cu
	nvcc -O2 -arch=native -o dice dice.cu
