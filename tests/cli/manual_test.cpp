#include <algorithm>

#include "support/examples.hpp"
#include "support/testing.hpp"

namespace cudaenv::test {
namespace {

Path docs() { return source_directory() / "docs"; }

void add_stand_ins(const Sandbox& box) {
  for (const char* name : {"python", "jupyter", "code"}) {
    write_program(box.bin() / name, "test -x \"$CUDA_HOME/bin/nvcc\" && ls \"$CUDNN_HOME\"");
  }
  // A node has the GPU that its partition is named after.
  write_program(box.bin() / "srun", R"sh(gpu=$(echo "$2" | tr a-z A-Z); shift 3
    test "$*" = "cudaenv machine" || exec "$@"
    printf '{"schema": 1, "driver": "550.54.15", "gpus": ["%s"]}' "$gpu")sh");
}

}  // namespace

TEST_CASE("the examples in the guides work") {
  const Path page = docs() / "guides" / GENERATE(from_range(list_directory(docs() / "guides")));
  CHECK_THAT(read(page), !has("```sh"));
  if (std::ranges::count(guides_for_real_toolkits(), page.filename().string()) > 0) {
    return;
  }
  Sandbox box;
  box.publish("12.4.1");
  box.publish("11.8.0");
  publish_cudnn(box.mirror(), "9.1.0", {"12"});
  publish_cudnn(box.mirror(), "8.9.7", {"11", "12"});
  box.set_machine(R"("driver": "550.54.15", "gpus": ["A100"])");
  add_stand_ins(box);
  check_examples(box, page,
                 "export SHELL=/bin/bash SITE=$HOME/site; . /usr/share/lmod/lmod/init/bash");
  if (page.stem() == "tools") {
    box.variables()["PAGE"] = page;
    CHECK_THAT(box.output(R"sh(cd notebooks
      eval "$(sed -n '/^{/,/^}/p' "$PAGE" | jq -r '.argv | @sh')")sh"),
               has("include"));
  }
}

TEST_CASE("under the manual's .envrc, direnv follows the pin") {
  Sandbox box;
  box.install({"12.4.1", "11.8.0"});
  box.pin("project", "11.8");
  box.variables()["PAGE"] = docs() / "guides/tools.md";
  CHECK(lines_of(box.output(
            R"sh(cd project; sed -n '/^# .envrc$/,/^eval/p' "$PAGE" > .envrc; direnv allow
    prompt() { eval "$(direnv export bash)"; }
    prompt; nvcc
    echo 12.4 > .cuda-version; touch -d '1 minute' .cuda-version; prompt; nvcc
    cd ..; prompt; echo "${CUDA_HOME-none}")sh")) == Strings{"nvcc 11.8.0", "nvcc 12.4.1", "none"});
}

TEST_CASE("the transcripts of verdicts are what the program prints") {
  check_examples(Sandbox(),
                 docs() / GENERATE("concepts/compatibility.md", "reference/troubleshooting.md"));
}

TEST_CASE("the generated pages are as scripts/docs writes them") {
  const Sandbox box;
  box.output(fmt::format("'{}/scripts/docs' cudaenv .", source_directory().string()));
  for (const char* page : {"commands.md", "errors.md", "tables.md"}) {
    CAPTURE(page);
    CHECK((read(box.home() / page) == read(docs() / "reference" / page)));
  }
}

TEST_CASE("every link in the manual leads to a file and a heading") {
  Sandbox box;
  box.variables()["SOURCE"] = source_directory();
  CHECK(box.output(R"sh(cd "$SOURCE"
    grep -roP '\]\(\K[^)]+' --include='*.md' *.md docs | while IFS=':#' read -r page file anchor; do
      target=$(dirname "$page")/${file:-$(basename "$page")}
      test -f "$target" || echo "$page: $file"
      test -z "$anchor" || sed -n 's/^#* //p' "$target" | tr 'A-Z ' a-z- | tr -cd 'a-z0-9\n-' |
        grep -x -- "$anchor" > /dev/null || echo "$page: $file#$anchor"
    done)sh")
            .empty());
}

TEST_CASE("the manual's way to remove cudaenv leaves no file") {
  Sandbox box;
  box.variables()["BUILD"] = build_directory();
  box.variables()["PAGE"] = docs() / "getting-cudaenv.md";
  box.install({"12.4.1"});
  CHECK(box.output(R"sh(cmake --install "$BUILD" --prefix .local > /dev/null
    (eval "$(sed -n '/^rm -rf/,/cudaenv.fish$/p' "$PAGE")"); find . ! -type d)sh")
            .empty());
}

}  // namespace cudaenv::test
