# What the build has on Linux alone.
find_package(OpenSSL REQUIRED COMPONENTS Crypto)
set(network_libraries OpenSSL::Crypto)
add_link_options(LINKER:--as-needed)

function(finish_programs)
  include(cmake/Shim.cmake)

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
