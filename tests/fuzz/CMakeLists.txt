# Only the fuzz preset links these with libFuzzer; elsewhere they are compiled so that they do not rot.
foreach(target pin runfile driver binary project log call)
  add_library(fuzz-${target}-code OBJECT ${target}.cpp entry.cpp)
  target_link_libraries(fuzz-${target}-code PUBLIC cudaenv_diagnose cudaenv_project cudaenv_archive cudaenv_front fmt::fmt)
  if(CUDAENV_SANITIZE MATCHES fuzzer)
    add_executable(fuzz-${target})
    target_link_libraries(fuzz-${target} PRIVATE fuzz-${target}-code -fsanitize=fuzzer)
  endif()
endforeach()
