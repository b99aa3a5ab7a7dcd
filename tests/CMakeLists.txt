find_package(Catch2 REQUIRED)
include(Catch)

# Debian has cpp-httplib as a library with a pkg-config file; elsewhere it is one header.
find_package(PkgConfig)
if(PkgConfig_FOUND)
  pkg_check_modules(HTTPLIB QUIET IMPORTED_TARGET cpp-httplib)
endif()
if(TARGET PkgConfig::HTTPLIB)
  set(httplib PkgConfig::HTTPLIB)
else()
  find_package(httplib REQUIRED)
  set(httplib httplib::httplib)
endif()

file(GLOB sources CONFIGURE_DEPENDS support/*.cpp unit/*.cpp cli/*.cpp real/*.cpp)
add_executable(cudaenv-tests ${sources})
target_include_directories(cudaenv-tests PRIVATE .)
target_compile_options(cudaenv-tests PRIVATE -O0)
target_link_libraries(cudaenv-tests PRIVATE
  cudaenv_commands fmt::fmt LibArchive::LibArchive nlohmann_json::nlohmann_json ${httplib}
  $<IF:$<VERSION_LESS:${Catch2_VERSION},3>,Catch2::Catch2,Catch2::Catch2WithMain>)
set_source_files_properties(support/sandbox.cpp PROPERTIES COMPILE_DEFINITIONS
  "SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\";BUILD_DIR=\"${PROJECT_BINARY_DIR}\"")
add_library(stand-in-nvml MODULE fixtures/stand_in_nvml.cpp)
add_dependencies(cudaenv-tests cudaenv stand-in-nvml)

catch_discover_tests(cudaenv-tests TEST_SPEC "~[real]"
  PROPERTIES LABELS quick TIMEOUT 180 SKIP_REGULAR_EXPRESSION "SKIPPED:")
catch_discover_tests(cudaenv-tests TEST_SPEC "[real]" TEST_PREFIX "real: "
  PROPERTIES LABELS real TIMEOUT 1200 SKIP_REGULAR_EXPRESSION "SKIPPED:")
