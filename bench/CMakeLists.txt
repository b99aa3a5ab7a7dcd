add_executable(bench-link EXCLUDE_FROM_ALL link.cpp)
target_link_libraries(bench-link PRIVATE ${httplib} Threads::Threads)

add_executable(bench-forwarder EXCLUDE_FROM_ALL forwarder.cpp)
target_link_options(bench-forwarder PRIVATE -static)
