find_package(Catch2 REQUIRED)
include(Catch)

file(GLOB sources CONFIGURE_DEPENDS support/*.cpp unit/*.cpp cli/*.cpp real/*.cpp windows/*.cpp)
add_executable(cudaenv-tests ${sources})
target_include_directories(cudaenv-tests PRIVATE .)
target_compile_options(cudaenv-tests PRIVATE -O0)
precompile_headers(cudaenv-tests support/catch.hpp)
set_source_files_properties(support/main.cpp PROPERTIES
  SKIP_PRECOMPILE_HEADERS ON SKIP_UNITY_BUILD_INCLUSION ON)
target_link_libraries(cudaenv-tests PRIVATE
  cudaenv_commands fmt::fmt LibArchive::LibArchive nlohmann_json::nlohmann_json ${httplib}
  Catch2::Catch2)
set_source_files_properties(support/sandbox.cpp PROPERTIES COMPILE_DEFINITIONS
  "SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\";BUILD_DIR=\"${PROJECT_BINARY_DIR}\"")
add_library(stand-in-nvml MODULE fixtures/stand_in_nvml.cpp)
add_library(faults MODULE fixtures/faults.cpp)
target_compile_options(faults PRIVATE -fno-sanitize=all)
target_link_options(faults PRIVATE -fno-sanitize=all)
target_link_libraries(faults PRIVATE ${CMAKE_DL_LIBS})
add_dependencies(cudaenv-tests cudaenv stand-in-nvml faults)
if(CUDAENV_SANITIZE)
  target_compile_definitions(cudaenv-tests PRIVATE CUDAENV_SANITIZED)
endif()
add_subdirectory(fuzz)

set(quick_timeout 600)
if(CMAKE_CROSSCOMPILING)
  set(quick_timeout 1800)
  # These watch system calls, limits or /proc, which qemu alters, or need the host's processor.
  set(emulated "~[native]")
  catch_discover_tests(cudaenv-tests TEST_SPEC "[native]" PROPERTIES LABELS quick DISABLED TRUE)
endif()
catch_discover_tests(cudaenv-tests TEST_SPEC "[installer]${emulated}"
  PROPERTIES LABELS quick-installer TIMEOUT ${quick_timeout} SKIP_REGULAR_EXPRESSION "SKIPPED:")
catch_discover_tests(cudaenv-tests TEST_SPEC "~[long]~[real]~[installer]~[windows]${emulated}"
  PROPERTIES LABELS quick TIMEOUT ${quick_timeout} SKIP_REGULAR_EXPRESSION "SKIPPED:")
catch_discover_tests(cudaenv-tests TEST_SPEC "[real]" TEST_PREFIX "real: "
  PROPERTIES LABELS real TIMEOUT 1200 SKIP_REGULAR_EXPRESSION "SKIPPED:")
catch_discover_tests(cudaenv-tests TEST_SPEC "[windows]" TEST_PREFIX "windows: "
  PROPERTIES LABELS windows TIMEOUT 600 RESOURCE_LOCK wine SKIP_REGULAR_EXPRESSION "SKIPPED:")

# The real toolchains build this file. The target only gives clang-tidy a command for it.
add_library(toolchain-sample OBJECT EXCLUDE_FROM_ALL real/toolchain/other.cpp)
