#pragma once

// What the tests of crashes, races, networks and archives have in common.

#include <cstdint>

#include "support/sandbox.hpp"

namespace cudaenv::test {

/// Goes before a command, which then meets the faults of tests/fixtures/faults.cpp.
std::string with_faults(const std::string& variables);

/// Goes before a command, to cap its memory. Sanitizers need more address space than any cap.
std::string with_memory_cap();

/// The fault, for the first `times` requests whose path holds `part`.
Server::Meddler on(const std::string& part, const Fault& fault, int times = 1000);

/// Publishes the made-up 12.4.1 with more files.
void publish_with(const Sandbox& box, const Components& extra);

/// All in work/ but the lock files, which stay.
std::string unfinished_work(const Sandbox& box);

/// A number from the tests' own environment.
std::uint64_t test_setting(const char* name, std::uint64_t usual);

}  // namespace cudaenv::test
