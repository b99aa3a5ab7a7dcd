add_executable(bench-link EXCLUDE_FROM_ALL link.cpp)
target_link_libraries(bench-link PRIVATE ${httplib} Threads::Threads)

# With the shim's C library, and no C++ library.
add_executable(bench-forwarder EXCLUDE_FROM_ALL forwarder.cpp)
target_link_options(bench-forwarder PRIVATE -static)
if(CUDAENV_MUSL AND CUDAENV_MUSL_FOLDER)
  target_link_options(bench-forwarder PRIVATE "-B${CUDAENV_MUSL_FOLDER}")
endif()
