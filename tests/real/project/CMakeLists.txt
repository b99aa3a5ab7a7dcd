cmake_minimum_required(VERSION 3.18)
project(x CXX CUDA)

find_package(CUDAToolkit REQUIRED)
add_executable(versions versions.cu)
set_target_properties(versions PROPERTIES CUDA_RUNTIME_LIBRARY Shared)
target_link_libraries(versions PRIVATE CUDA::cudart)
