# How the shim and the front are linked on Linux. docs/contributing/architecture.md gives the reasons.
set_source_files_properties(shims/static_fmt.cpp PROPERTIES COMPILE_OPTIONS -fno-inline)

# Only on x86 does glibc start slowly.
option(CUDAENV_MUSL "Link the shim and the front with musl, where that is installed and works" ON)
if(CUDAENV_MUSL AND CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  find_path(CUDAENV_MUSL_FOLDER libc.a NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH
    PATHS /usr/lib/x86_64-linux-musl /usr/x86_64-linux-musl/lib64 /usr/lib/musl/lib)
endif()

function(link_statically program)
  target_sources(${program} PRIVATE shims/static_fmt.cpp)
  if(CUDAENV_SANITIZE)
    return()
  endif()
  target_sources(${program} PRIVATE shims/arena.cpp src/base/os/linux/musl/bridge.cpp)
  target_link_options(${program} PRIVATE -static LINKER:-z,noseparate-code)
  if(CUDAENV_MUSL AND CUDAENV_MUSL_FOLDER)
    set_property(TARGET ${program} PROPERTY CXX_LINKER_LAUNCHER "${PROJECT_SOURCE_DIR}/cmake/link-shim"
      "${CUDAENV_MUSL_FOLDER}" "${PROJECT_BINARY_DIR}/libexec/cudaenv/${program}")
  endif()
endfunction()
