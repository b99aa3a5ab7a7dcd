#include "support/testing.hpp"

namespace cudaenv::test {

TEST_CASE("the build refuses a file that reaches past its layer") {
  const auto [file, line, complaint] = GENERATE(table<std::string, std::string, std::string>({
      {"src/store/a.cpp", "#include \"cudaenv/model/version.hpp\"", ""},
      {"src/store/a.cpp", "#include <vector>", ""},
      {"src/store/a.cpp", "#include <nlohmann/json.hpp>", ""},
      {"src/base/os/a.cpp", "#include <unistd.h>\nfs::rename(a, b)", ""},
      {"src/store/a.cpp", "#include \"cudaenv/select/pin.hpp\"", "may not use"},
      {"src/store/a.cpp", "#include \"../select/pin.hpp\"", "may not use"},
      {"include/cudaenv/store/a.hpp", "#include <cudaenv/select/pin.hpp>", "may not use"},
      {"src/store/a.cpp", "#ifdef _WIN32", "compiled differently"},
      {"src/store/a.cpp", "#include <sys/stat.h>", "only base/os"},
      {"src/base/a.cpp", "#include <unistd.h>", "only base/os"},
      {"include/cudaenv/base/os/a.hpp", "#include <unistd.h>", "only base/os"},
      {"src/store/a.cpp", "#include <curl/curl.h>", "no library of store's"},
      {"include/cudaenv/store/a.hpp", "#include <nlohmann/json.hpp>", "stays out of headers"},
      {"src/store/a.cpp", "fs::remove(a[0]);\nfs::create_symlink(a, b);", "go through base/os"},
      {"src/store/a.cpp", "#include \"cudaenv/base/os/terminal.hpp\"", "only commands print"},
  }));
  CAPTURE(file, line);
  const Sandbox box;
  write(box.home() / file, line + "\n");
  const Outcome outcome = box.attempt(
      fmt::format("cmake -DROOT=$HOME -DLAYER={} -DALLOWED=store,model,base -DHEADERS=nlohmann/ -P "
                  "'{}/cmake/CheckLayer.cmake'",
                  contains_text(file, "base") ? "base" : "store", source_directory().string()));
  CHECK((outcome.status == 0) == complaint.empty());
  CHECK_THAT(join(split_words(outcome.errors), " "), has(complaint));
}

}  // namespace cudaenv::test
