#include "support/agreement.hpp"
#include "support/testing.hpp"

namespace cudaenv::test {
namespace {

/// Two projects, `p` and `q`, and a mirror with several releases of everything.
class Projects : public Sandbox {
 public:
  Projects() {
    for (const char* version :
         {"11.8.0", "12.1.1", "12.4.0", "12.4.1", "12.9.1", "13.0.2", "13.2.0"}) {
      publish(version);
    }
    for (const char* version : {"8.9.7", "9.1.0", "9.10.2"}) {
      publish_cudnn(mirror(), version, {"11", "12"});
    }
    output("mkdir -p p/.git q/.git; touch p/a.cu q/a.cu");
  }

  std::string nvcc_in(const std::string& folder, const std::string& options = "") const {
    return output(fmt::format("cd {}; cudaenv run {} nvcc | cut -d' ' -f2", folder, options));
  }
};

TEST_CASE("every command names the same installs, and the nvcc that starts is that one") {
  // Why, the project's files, what the user has done before, the driver, and the installs.
  using Row = std::tuple<std::string, std::string, std::string, std::string, Strings>;
  const std::string cudnn = "echo '#include <cudnn.h>' > a.cu; ";
  const std::string conda = R"(printf 'dependencies:\n- cuda-version=12.4\n- cudnn=%s\n' )";
  const auto [why, files, before, driver, expected] = GENERATE_COPY(values<Row>({
      {"nothing is said", "echo '#include <cublas.h>' > a.cu", "", "550.54.15", {"cuda 12.4.1"}},
      {"a pin",
       "echo 12.1 cudnn 8 > .cuda-version",
       "",
       "580.65.06",
       {"cuda 12.1.1", "cudnn 8.9.7-cuda12"}},
      {"a pin takes what is installed",
       "echo 12.4 > .cuda-version; echo '#include <curand.h>' > a.cu",
       "cudaenv install 12.4.0 --profile minimal",
       "580.65.06",
       {"cuda 12.4.0"}},
      {"a major means its best series",
       "echo 13 > .cuda-version",
       "",
       "580.65.06",
       {"cuda 13.0.2"}},
      {"the source lacks what the files name",
       "echo FROM nvidia/cuda:12.2.0-devel > Dockerfile",
       "",
       "580.65.06",
       {"cuda 12.4.1"}},
      {"the driver cannot run what they name",
       "echo FROM nvidia/cuda:12.4.1-devel > Dockerfile",
       "",
       "470.82",
       {"cuda 11.8.0"}},
      {"the files beat the global toolkit",
       "echo FROM nvidia/cuda:12.1.0-devel > Dockerfile",
       "cudaenv install 12.9",
       "580.65.06",
       {"cuda 12.1.1"}},
      {"and the global library",
       cudnn + conda + "9.1 > environment.yml",
       "cudaenv install 12.4 cudnn 8; cudaenv global cudnn 8",
       "580.65.06",
       {"cuda 12.4.1", "cudnn 9.1.0-cuda12"}},
      {"and what is only installed",
       cudnn + conda + "9.1 > environment.yml",
       "cudaenv install 12.4 cudnn 9.10",
       "580.65.06",
       {"cuda 12.4.1", "cudnn 9.1.0-cuda12"}},
      {"the source lacks their library",
       cudnn + conda + "9.3 > environment.yml",
       "",
       "580.65.06",
       {"cuda 12.4.1", "cudnn 9.10.2-cuda12"}},
      {"the global choice serves where they name none",
       cudnn,
       "cudaenv install 12.1 cudnn 8; cudaenv install cudnn 9; cudaenv global cudnn 8",
       "580.65.06",
       {"cuda 12.1.1", "cudnn 8.9.7-cuda12"}},
      {"another project has run",
       "echo 12.4 > .cuda-version",
       "cudaenv install 12.4.0; cd q; cudaenv run --cuda 12.4.1 true",
       "580.65.06",
       {"cuda 12.4.0"}},
  }));
  INFO(why);
  const Projects box;
  box.set_driver(driver);
  box.output("(cd p; " + files + ")\n" + before);
  check_agreement(box, "", expected, "nvcc " + split_words(expected.front()).back());
}

TEST_CASE("a run in one project never changes what another gets") {
  const Projects box;
  const auto [choice, other] = GENERATE(table<std::string, std::string>({
      {"cudaenv global 12.4 cudnn 9", "cudaenv run true"},
      {"cudaenv global 12 cudnn latest", "cudaenv run --cuda 12.9 true"},
      {"cd p; cudaenv local 12.4 cudnn 9", "cudaenv run true"},
      {"cd p; cudaenv local 12.4 cudnn 9", "cudaenv install"},
  }));
  CAPTURE(choice, other);
  box.output("cudaenv install 12.4.0 cudnn 9.1; " + choice);
  box.pin("q", "12.4.1\ncudnn 9.10\nprofile minimal");
  const std::string look =
      "cd p; for how in exec run; do cudaenv $how sh -c 'nvcc; echo $CUDNN_HOME'; done; "
      "~/.cudaenv/shims/nvcc";
  const std::string before = box.output(look);
  CHECK_THAT(before, has("nvcc 12.4.0") && has("9.1.0-cuda12"));
  box.output("cd q; " + other);
  CHECK(is_folder(box.cudnn("9.10.2-cuda12")));
  CHECK(box.output(look) == before);
}

TEST_CASE("of installs that only projects have fetched, the first keeps a request's meaning") {
  const Projects box;
  box.pin("p", "12");
  CHECK(box.nvcc_in("p", "--cuda 12.1") == "12.1.1");
  CHECK(box.nvcc_in("q", "--cuda 12.9") == "12.9.1");
  CHECK(box.nvcc_in("p") == "12.1.1");
  box.output("cudaenv install 12.9");
  CHECK(box.nvcc_in("p") == "12.9.1");
  CHECK(is_file(box.toolkit("12.9.1") / "include/cublas.h"));
}

TEST_CASE("an older install that comes by name does not take a project's place") {
  const Projects box;
  box.pin("p", "12");
  box.output("cd p; cudaenv install; cd; cudaenv install 12.4 --profile runtime");
  CHECK(box.output("cd p; cudaenv exec nvcc") == "nvcc 12.9.1");
}

TEST_CASE("a run leaves other projects their library's build, and the site's components") {
  Projects box;
  box.output("CUDAENV_ROOT=site cudaenv install 12.4 --profile minimal --with cublas");
  box.output("cudaenv install cudnn 9.1 --cuda 12; cudaenv global system cudnn 9");
  box.variables()["CUDAENV_SITE_ROOTS"] = box.home() / "site";
  box.pin("q", "12.4\nprofile minimal\nwith curand");
  box.output(GENERATE("cd q; cudaenv run true", "cd q; cudaenv lock; cudaenv run true"));
  CHECK_THAT(box.output("cudaenv exec --cuda 12.4 sh -c 'ls $CUDA_HOME/lib64'"),
             has("libcublas") && has("libcurand"));
  box.output("cd q; cudaenv run --cuda 11.8 --cudnn 9 true");
  CHECK(box.output("cudaenv exec printenv CUDNN_HOME") == box.cudnn("9.1.0-cuda12"));
}

TEST_CASE("a bare major never takes a project back") {
  const Projects box;
  box.pin("p", "12");
  box.pin("q", "12.9");
  box.output("cd p; cudaenv install --profile default; cudaenv lock; rm -r ~/.cudaenv");
  box.set_driver("550.54.15");
  CHECK_THAT(box.output("cd p; cudaenv lock --update; cat cudaenv.lock"),
             has("cuda 12.9.1") && has("  profile default"));
  CHECK(box.output("cd q; cudaenv upgrade 12 >&2; cat .cuda-version") == "12.9");
  box.output("rm -r .cudaenv p/cudaenv.lock; cudaenv install 12.1");
  CHECK(box.nvcc_in("p", "--source nvidia") == "12.1.1");
}

TEST_CASE("check judges what is selected, and also what run would use in its place") {
  const Projects box;
  box.output("cudaenv install 12.4; echo FROM nvidia/cuda:11.8.0-devel > p/Dockerfile");
  box.set_driver("520.61.05");
  CHECK_THAT(box.run("cd p; cudaenv check", 3).output,
             has("CUDA 12.4.1: incompatible") && has("run` uses CUDA 11.8: ok"));
  CHECK(json_at(box.run("cd p; cudaenv check --json", 3).output, "/run/verdict") == "ok");
}

TEST_CASE("a project keeps its toolkit until its files, the machine or the user say otherwise") {
  const auto [why, change, expected] = GENERATE(table<std::string, std::string, std::string>({
      {"another project's run", "cd q; cudaenv run --cuda 12.9 true", "12.4.0"},
      {"an install", "cudaenv install 12.9", "12.4.0"},
      {"a later patch release", "cudaenv install 12.4.1", "12.4.0"},
      {"files that still allow it",
       "cudaenv install 12.9; echo 'find_package(CUDAToolkit 12)' > p/CMakeLists.txt", "12.4.0"},
      {"files that do not", "echo FROM nvidia/cuda:12.1.0-devel > p/Dockerfile", "12.1.1"},
      {"an older driver", R"(echo '{"schema": 1, "driver": "520.61.05"}' > $CUDAENV_MACHINE)",
       "11.8.0"},
      {"a new global choice", "cudaenv install 12.1; cudaenv global 12.1", "12.1.1"},
      {"--cuda", "cd p; cudaenv run --cuda 12.1 true", "12.1.1"},
      {"the same global choice again",
       "cudaenv install 12.1; cudaenv global 12.1; (cd p; cudaenv run --cuda 12.4.0 true); cudaenv "
       "global 12.1",
       "12.1.1"},
      {"another part's run", "mkdir p/old; cd p/old; touch b.cu; cudaenv run --cuda 12.1 true",
       "12.4.0"},
      {"an upgrade", "cudaenv upgrade", "12.4.1"},
  }));
  INFO(why);
  const Projects box;
  box.output("cd q; cudaenv run --cuda 12.4.0 true");
  CHECK(box.nvcc_in("p") == "12.4.0");
  box.output(change);
  CHECK(box.nvcc_in("p") == expected);
  CHECK(box.output("ls -A p | grep -v 'Dockerfile\\|CMake\\|old'") == ".git\na.cu");
}

TEST_CASE("a project keeps the nearest toolkit and its library, and needs no source for that") {
  Projects box;
  write(box.home() / "p/a.cu", "#include <cudnn.h>");
  write(box.home() / "p/environment.yml", "dependencies:\n- cuda-version=12.2\n- cudnn=9.3\n");
  const std::string look = "cd p; cudaenv run sh -c 'nvcc; echo $CUDNN_HOME'";
  const std::string before = box.output(look);
  CHECK(before == "nvcc 12.4.1\n" + box.cudnn("9.10.2-cuda12").string());
  box.publish("12.2.2");
  publish_cudnn(box.mirror(), "9.11.0", {"12"});
  box.output("cudaenv install 12.2 cudnn 9.11");
  box.server().take_requests();
  CHECK(box.output(look) == before);
  CHECK(box.server().take_requests().empty());
}

TEST_CASE("under run, a cudaenv follows another pin, and all else stays with what was announced") {
  const Projects box;
  box.output("cudaenv install 11.8; cudaenv install 12.1");
  write(box.home() / "p/Dockerfile", "FROM nvidia/cuda:12.4.1-devel");
  box.pin("p", GENERATE("", "12.4"));
  box.pin("p/sub", "12.1");
  const auto under_run = [&](const std::string& script) {
    return box.output("cd p; cudaenv run sh -c '" + script + "'");
  };
  CHECK(under_run("cudaenv exec nvcc") == "nvcc 12.4.1");
  CHECK(under_run("cd sub && cudaenv exec nvcc") == "nvcc 12.1.1");
  CHECK(under_run("cd sub && cudaenv exec ~/.cudaenv/shims/nvcc") == "nvcc 12.1.1");
  CHECK(under_run("cd sub && nvcc && ~/.cudaenv/shims/nvcc") == "nvcc 12.4.1\nnvcc 12.4.1");
  CHECK(under_run("cd ../q && cudaenv run nvcc") == "nvcc 11.8.0");
}

TEST_CASE("upgrade and install take the series of a major that suits the machine best") {
  const Projects box;
  box.set_driver("580.65.06");
  box.pin("p", "12.4");
  CHECK(box.output("cd p; cudaenv install; cudaenv upgrade 13 >&2; cudaenv exec nvcc") ==
        "nvcc 13.0.2");
  CHECK(json_at(box.output("cudaenv install -n --json 13"), "/installs/0/name") == "13.0.2");
  CHECK(json_at(box.output("cudaenv install -n --json latest"), "/installs/0/name") == "13.2.0");
  box.set_driver("600");
  CHECK(json_at(box.output("cudaenv install -n --json 13"), "/installs/0/name") == "13.2.0");
}

TEST_CASE("lock holds the components that run takes") {
  const Projects box;
  box.pin("p", "12.4");
  write(box.home() / "p/a.cu", "#include <cublas.h>");
  const auto planned = [&] {
    return box.output(
        "cd p; cudaenv run -n --json true | jq -r '.installs[].archives[].component' | sort");
  };
  const std::string unlocked = planned();
  CHECK_THAT(unlocked, has("libcublas") && !has("libcurand"));
  box.output("cd p; cudaenv lock");
  CHECK(planned() == unlocked);
  write(box.home() / "p/b.cu", "#include <curand.h>");
  box.output("cd p; cudaenv lock");
  CHECK_THAT(planned(), has("libcurand") && !has("cuda_gdb"));
  box.pin("p", "12.4\nprofile default");
  check_ending(box, "cd p; cudaenv install --locked", 1, {"run `cudaenv lock`"});
  box.output("cd p; cudaenv lock");
  CHECK_THAT(planned(), has("cuda_gdb"));
}

}  // namespace
}  // namespace cudaenv::test
