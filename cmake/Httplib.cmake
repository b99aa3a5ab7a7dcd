# Debian has cpp-httplib as a library with a pkg-config file; elsewhere it is one header.
find_package(PkgConfig)
if(PkgConfig_FOUND)
  pkg_check_modules(HTTPLIB QUIET IMPORTED_TARGET cpp-httplib)
endif()
if(TARGET PkgConfig::HTTPLIB)
  set(httplib PkgConfig::HTTPLIB)
else()
  find_package(httplib REQUIRED)
  # It calls getaddrinfo_a, which older glibcs keep in libanl.
  set(httplib httplib::httplib anl)
endif()
