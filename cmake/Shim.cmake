# How the shim is linked on Linux. docs/architecture.md gives the reasons.
target_sources(cudaenv-shim PRIVATE shims/static_fmt.cpp)
set_source_files_properties(shims/static_fmt.cpp PROPERTIES COMPILE_OPTIONS -fno-inline)

if(CUDAENV_SANITIZE)
  return()
endif()

target_sources(cudaenv-shim PRIVATE shims/arena.cpp src/base/os/linux/musl/bridge.cpp)
target_link_options(cudaenv-shim PRIVATE -static)

# Only on x86 does glibc start slowly.
option(CUDAENV_MUSL "Link the shim with musl, where that is installed and works" ON)
if(CUDAENV_MUSL AND CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  find_path(CUDAENV_MUSL_FOLDER libc.a NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH
    PATHS /usr/lib/x86_64-linux-musl /usr/x86_64-linux-musl/lib64 /usr/lib/musl/lib)
  if(CUDAENV_MUSL_FOLDER)
    set_property(TARGET cudaenv-shim PROPERTY CXX_LINKER_LAUNCHER "${PROJECT_SOURCE_DIR}/cmake/link-shim"
      "${CUDAENV_MUSL_FOLDER}" "${PROJECT_BINARY_DIR}/libexec/cudaenv/cudaenv-shim")
  endif()
endif()
