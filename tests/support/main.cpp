#if __has_include(<catch2/catch_session.hpp>)
#include <catch2/catch_session.hpp>
#else
#define CATCH_CONFIG_RUNNER
#define CATCH_CONFIG_FAST_COMPILE
#include <catch2/catch.hpp>
#endif

#include <cstdio>

#include "support/sandbox.hpp"

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): Catch2 catches them.
  const int failures = Catch::Session().run(argc, argv);
  // CTest takes the word for a skip whatever the status is, so a failure must keep it back.
  for (const std::string& reason : cudaenv::test::skip_reasons()) {
    std::printf("%s: %s\n", failures == 0 ? "SKIPPED" : "left out", reason.c_str());
  }
  return failures;
}
