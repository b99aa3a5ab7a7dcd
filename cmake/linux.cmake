# What the build has on Linux alone.
find_package(OpenSSL REQUIRED COMPONENTS Crypto)
set(network_libraries OpenSSL::Crypto)
add_link_options(LINKER:--as-needed)

function(finish_programs)
  add_executable(cudaenv-front shims/front.cpp)
  target_link_libraries(cudaenv-front PRIVATE cudaenv_front)
  set_target_properties(cudaenv-front PROPERTIES RUNTIME_OUTPUT_DIRECTORY libexec/cudaenv)
  include(cmake/Shim.cmake)
  link_statically(cudaenv-shim)
  link_statically(cudaenv-front)

  # It is loaded into other people's programs, which have no sanitizer and may have no libstdc++.
  add_library(cudaenv-path-map MODULE preload/path_map.cpp)
  target_include_directories(cudaenv-path-map PRIVATE include)
  target_compile_options(cudaenv-path-map PRIVATE
    -fno-sanitize=all -fno-exceptions -fvisibility=hidden -U_GLIBCXX_ASSERTIONS)
  target_link_options(cudaenv-path-map PRIVATE -fno-sanitize=all LINKER:--no-undefined)
  target_link_libraries(cudaenv-path-map PRIVATE ${CMAKE_DL_LIBS})
  set_target_properties(cudaenv-path-map PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY libexec/cudaenv SKIP_BUILD_RPATH ON INSTALL_RPATH "")
  add_dependencies(cudaenv cudaenv-front cudaenv-path-map)
  install(TARGETS cudaenv-front cudaenv-path-map DESTINATION libexec/cudaenv)

  if(CUDAENV_OWN_LIBRARIES AND NOT CMAKE_CROSSCOMPILING)
    set(libraries libexec/cudaenv/lib)
    # RPATH goes before LD_LIBRARY_PATH, and RUNPATH would not.
    target_link_options(cudaenv PRIVATE LINKER:--disable-new-dtags)
    target_link_options(cudaenv-complete PRIVATE LINKER:--disable-new-dtags)
    set_target_properties(cudaenv PROPERTIES
      BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH "$ORIGIN/../${libraries}")
    set_target_properties(cudaenv-complete PROPERTIES
      BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH "$ORIGIN/lib")
    add_custom_command(TARGET cudaenv-complete POST_BUILD VERBATIM
      COMMAND "${CMAKE_COMMAND}" -DPROGRAM=$<TARGET_FILE:cudaenv-complete>
        "-DFOLDER=${PROJECT_BINARY_DIR}/${libraries}" -P "${PROJECT_SOURCE_DIR}/cmake/LinkLibraries.cmake")
    install(DIRECTORY "${PROJECT_BINARY_DIR}/${libraries}" DESTINATION libexec/cudaenv)
  endif()

  # What `rehash` writes into a root, for roots that an earlier release made.
  configure_file(data/mathcalls.txt share/cudaenv/toolchain/include/bits/mathcalls.h COPYONLY)
  foreach(name IN ITEMS gcc g++ cc c++)
    configure_file(shims/compiler.sh "share/cudaenv/toolchain/bin/${name}" COPYONLY)
  endforeach()

  add_custom_command(OUTPUT cudaenv.1 DEPENDS cudaenv-complete VERBATIM
    COMMAND "${CMAKE_COMMAND}" -E env CUDAENV_ROOT=/nonexistent ${CMAKE_CROSSCOMPILING_EMULATOR}
      $<TARGET_FILE:cudaenv-complete> manual > cudaenv.1)
  add_custom_target(man-page ALL DEPENDS cudaenv.1)

  install(DIRECTORY "${PROJECT_BINARY_DIR}/share/cudaenv/toolchain" DESTINATION share/cudaenv
    USE_SOURCE_PERMISSIONS)
  install(FILES "${PROJECT_BINARY_DIR}/cudaenv.1" DESTINATION share/man/man1)
  install(FILES shims/complete.bash DESTINATION share/bash-completion/completions RENAME cudaenv)
  install(FILES shims/complete.zsh DESTINATION share/zsh/site-functions RENAME _cudaenv)
  install(FILES shims/complete.fish DESTINATION share/fish/vendor_completions.d RENAME cudaenv.fish)
endfunction()
