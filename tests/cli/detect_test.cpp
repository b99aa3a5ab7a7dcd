#include "support/testing.hpp"

namespace cudaenv::test {
namespace {

using Files = std::map<std::string, std::string>;

constexpr const char* k_torch = ".venv/lib/python3.11/site-packages/torch/version.py";

Outcome detect(const Sandbox& box, const Files& files, const std::string& from = ".") {
  make_directories(box.home() / "p/.git");
  for (const auto& [name, text] : files) {
    write(box.home() / "p" / name, text);
  }
  Outcome outcome =
      box.attempt("cd p; mkdir -p " + from + "; cd " + from + "; cudaenv detect --json");
  CHECK(outcome.status == (contains_text(outcome.output, "project-contradiction") ? 1 : 0));
  return outcome;
}

std::string flat(const std::string& json, const std::string& pointer) {
  return join(split_words(replace_all(json_at(json, pointer), "\"", "")), "");
}

TEST_CASE("torch decides in a lock, and a framework for another major is told of") {
  const Outcome outcome =
      detect(Sandbox(), {{"uv.lock",
                          "[[package]]\nname = 'torch'\nversion = '2.9.0+cu130'\n"
                          "[[package]]\nname = 'onnxruntime-gpu'\nversion = '1.22.0'\n"}});
  CHECK(json_at(outcome.output, "/cuda") == "13.0");
  CHECK_THAT(json_at(outcome.output, "/findings"), has("onnxruntime-gpu"));
}

TEST_CASE("uv's settings go before what a pinned torch implies") {
  CHECK(json_at(detect(Sandbox(), {{"requirements.txt", "torch==2.7.1"},
                                   {"pyproject.toml", "[tool.uv.pip]\ntorch-backend = 'cu118'"}})
                    .output,
                "/cuda") == "11.8");
  CHECK(json_at(detect(Sandbox(), {{"requirements.txt", "torch==2.7.1"},
                                   {"uv.toml", "[[index]]\nurl = 'https://example.org/whl/cu118'"}})
                    .output,
                "/cuda") == "11.8");
}

TEST_CASE("each kind of file gives its CUDA, with the line that says so") {
  const auto [name, text, cuda, line] = GENERATE(table<std::string, std::string, std::string, int>({
      {k_torch, "__version__ = '2.5.1'\ncuda: Optional[str] = '12.4'\n", "12.4", 2},
      {"requirements.txt", "numpy\ntorch==2.3.0+cu121 # fixed\n", "12.1", 2},
      {"requirements.txt", "\uFEFFtorch==2.3.0+cu118\r\n", "11.8", 1},
      {"requirements.txt", utf16("a==1\r\ntorch==2.3.0+cu118\r\n"), "11.8", 2},
      {"requirements.txt", "# torch==1.13\ntorch==2.6.0 \\\n  --hash=sha256:ab\n", "12.4", 2},
      {"requirements.txt", "torch>=2.1,<2.5\n", "12.1", 1},
      {"requirements.txt", "-i https://example.org/whl/cu118\ntorch==2.6.0\n", "11.8", 1},
      {"requirements.txt", "--extra-index-url=https://example.org/whl/cu126/\ntorch==2.6.0", "12.6",
       1},
      {"requirements.txt", "https://example.org/torch-2.1.0%2Bcu118-cp310-cp310-linux_x86_64.whl",
       "11.8", 1},
      {"requirements.txt",
       "torch==2.1.0+cu118; sys_platform == 'win32'\ntorch==2.1.0+cu121; sys_platform != 'win32'",
       "12.1", 2},
      {"requirements.txt", "torch==2.5.1\nnvidia-cuda-runtime-cu12==12.1.105\n", "12.1", 2},
      {"requirements.txt", "--extra-index-url https://example.org/whl/cu116\ntorch==2.5.1", "12.4",
       2},
      {"requirements.txt", "torch==2.5.1\nspconv-cu120\nnvidia-cuda-runtime-cu11==11.7.99", "12.4",
       1},
      {"pixi.toml", "[dependencies]\ncuda-version = {\n  version = '12.6.*',\n}\n", "12.6", 2},
      {"pixi.toml",
       "[pypi-dependencies]\ntorch = '==2.7.1'\n[pypi-options]\nindex-url = "
       "'https://example.org/whl/cu128'\n"
       "extra-index-urls = ['https://example.org/whl/cu118']",
       "11.8", 5},
      {"pixi.toml", "[target.'*-cuda'.dependencies]\ncuda-version = '12.6.*'\n", "12.6", 2},
      {"pixi.toml", "[workspace]\nplatforms = ['osx-64', {platform = 'linux-64', cuda = '12.0'}]",
       "12", 2},
      {"pylock.gpu.toml",
       "[[packages]]\nname = 'torch'\nversion = '2.7.1+cu128'\nmarker = \"sys_platform == "
       "'win32'\"\n"
       "[[packages]]\nname = 'torch'\nversion = '2.7.1+cu118'\n",
       "11.8", 7},
      {"poetry.lock",
       "[[package]]\nname = 'torch'\nversion = '2.7.1+cu128'\nmarkers = {main = \"sys_platform == "
       "'win32'\"}\n"
       "[[package]]\nname = 'torch'\nversion = '2.7.1+cu118'\n",
       "11.8", 7},
      {"pyproject.toml",
       "[project]\ndependencies = ['torch==2.7.1']\n[tool.uv.pip]\ntorch-backend = 'cu118'", "11.8",
       4},
      {"uv.toml", "[[index]]\nurl = 'https://example.org/whl/cu118'", "11.8", 2},
      {"Dockerfile", "FROM python\nRUN uv pip install torch --torch-backend cu118", "11.8", 2},
      {"Dockerfile", "FROM python\nENV UV_TORCH_BACKEND=cu118", "11.8", 2},
      {".devops/cuda.Dockerfile", "FROM nvidia/cuda:12.4.1-devel", "12.4", 1},
      {"compose.yml", "x-base: &base nvidia/cuda:12.4.1-devel\nservices:\n  a:\n    image: *base",
       "12.4", 4},
      {"Makefile", "VERSION ?= 11.8\nCUDA = /usr/local/cuda-$(VERSION)", "11.8", 2},
      {"swin/requirements.txt", "torch==2.1.0+cu118", "11.8", 1},
      {"setup.py", "setup(\ninstall_requires=['torch==2.1.0'])", "12.1", 2},
      {"Dockerfile", "FROM nvidia/cuda:12.4.1-devel AS a\nFROM nvidia/cuda:12.8.0-runtime", "12.4",
       1},
      {"requirements/base.in", "jax[cuda12]\n", "12", 1},
      {"pip/constraints-gpu.txt", "cupy-cuda11x\n", "11", 1},
      {"pyproject.toml", "[project]\ndependencies = [\n'torch==2.7.0',\n]", "12.6", 3},
      {"pyproject.toml",
       "[project]\ndependencies = ['torch']\n[tool.uv.sources]\n"
       "torch = [{index = 'a', marker = \"sys_platform == 'darwin'\"},\n{index = 'b'}]\n"
       "[[tool.uv.index]]\nname = 'a'\nurl = 'https://example.org/whl/cu118'\n"
       "[[tool.uv.index]]\nname = 'b'\nurl = 'https://example.org/whl/cu128'\n",
       "12.8", 5},
      {"pyproject.toml",
       "[tool.poetry.dependencies]\ntorch = {version = '^2.1', source = 'a'}\n"
       "[[tool.poetry.source]]\nname = 'a'\nurl = 'https://example.org/whl/cu118'\n",
       "11.8", 2},
      {"pyproject.toml", "'é' = 1\n'ü' = 2 # \xE9\n[project]\ndependencies = ['torch==2.7.0']",
       "12.6", 4},
      {"pyproject.toml", "[tool.pixi.dependencies]\ncuda-version = '12.6.*'\n", "12.6", 2},
      {"uv.lock", "[[package]]\nname = 'torch'\nversion = '2.5.1+cu121'\n", "12.1", 3},
      {"poetry.lock",
       "[[package]]\nname = 'torch'\nversion = '2.5.1'\n[[package]]\n"
       "name = 'nvidia-cuda-runtime-cu12'\nversion = '12.1.105'\n",
       "12.1", 6},
      {"pixi.toml", "[workspace]\nchannels = ['nvidia/label/cuda-11.8.0']\n", "11.8", 2},
      {"pixi.lock", "- conda: https://example.org/noarch/cuda-version-12.4-h30_3.conda\n", "12.4",
       1},
      {"environment.yml", "dependencies:\n- python\n- pytorch::pytorch-cuda=12.1\n", "12.1", 3},
      {"environment.yml", "dependencies:\n- pytorch=2.5.1=cuda126*\n", "12.6", 2},
      {"envs/gpu.yaml", "dependencies:\n- pip:\n  - torch==2.0.1+cu118\n", "11.8", 3},
      {"Dockerfile",
       "#FROM nvidia/cuda:10.2\nARG V=\"12.1.1\"\nFROM --platform=x \\\n nvidia/cuda:${V}-devel AS "
       "a",
       "12.1", 3},
      {"docker/gpu.Dockerfile", "from pytorch/pytorch:2.1.1-cuda11.8-cudnn8-devel\r\n", "11.8", 1},
      {"compose.yaml", "services:\n  a:\n    image: nvidia/cuda:${V:-12.2.2}-base\n", "12.2", 3},
      {".devcontainer/devcontainer.json",
       "// c\n{\"a\": \"http://b\", /* \n */\n\t\"features\": {\"n\": {\"cudaVersion\": "
       "\"12.4\",},},}",
       "12.4", 4},
      {".github/workflows/a.yml", "steps:\n- uses: a/b\n  with:\n    cuda: 12.5.0\n", "12.5", 4},
      {"CMakeLists.txt",
       "#[[ find_package(CUDA 9 EXACT) ]]\nFIND_PACKAGE (CUDAToolkit\n 12.4 EXACT)", "12.4", 2},
      {"Makefile", "a = 1\nCUDA ?= /usr/local/cuda-11.8\n", "11.8", 2},
  }));
  CAPTURE(name, text);
  const Outcome outcome = detect(Sandbox(), {{name, text}});
  CHECK(outcome.status == 0);
  CHECK(json_at(outcome.output, "/cuda") == cuda);
  CHECK(json_at(outcome.output, "/evidence/0/file") == name);
  CHECK(json_at(outcome.output, "/evidence/0/line") == std::to_string(line));
  CHECK(json_at(outcome.output, "/findings") == "[]");
}

TEST_CASE("a floor, a set or silence gives no version") {
  const auto [files, expected] = GENERATE(table<Files, std::string>({
      {{{"README", ""}}, "[] null null"},
      {{{"requirements.txt", "torch>=2.4,<3\njax\nonnxruntime==1.18"}}, "[] null null"},
      {{{"requirements.txt", "-i https://example.org/whl/cpu\ntorch==2.6.0"}}, "[] null null"},
      {{{"examples/a/requirements.txt", "torch==1.13.0"}}, "[] null null"},
      {{{"requirements.txt", "tensorflow==2.20.0"}, {"a.cu", ""}}, "[] null null"},
      {{{"Dockerfile", "FROM nvcr.io/nvidia/pytorch:24.05-py3"}}, "[] null null"},
      {{{"CMakeLists.txt", "find_package(CUDAToolkit 12...<13)"}}, "[] 12 null"},
      {{{"CMakeLists.txt",
         "if(CUDA_VERSION VERSION_LESS 11.4)\nmessage(FATAL_ERROR a)\nendif()\n"
         "if(CUDA_VERSION VERSION_LESS 12.8)\nmessage(STATUS a)\nendif()"}},
       "[] 11.4 null"},
      {{{"CMakeLists.txt", "set(CMAKE_CUDA_ARCHITECTURES 70 90)"}}, "[] 11.8 12.9"},
      {{{"Makefile", "F = -arch=sm_60"}, {"Dockerfile", "FROM nvidia/cuda:13.0.0"}}, "[] 8.0 12.9"},
      {{{"Makefile", "L = -lnvToolsExt"}}, "[] null 12.8"},
      {{{".cuda-version", "arch 61"}}, "[] 8.0 12.9"},
      {{{"CMakeLists.txt", "if(CUDA_VERSION VERSION_GREATER_EQUAL 13)\nmessage(FATAL_ERROR a)"}},
       "[] null 12"},
      {{{"meson.build", "dependency('cuda', version : '>=11.2')"}}, "[] 11.2 null"},
      {{{"environment.yml", "dependencies:\n- cuda-version >=12.2,<13"}}, "[] 12.2 12"},
      {{{".github/workflows/a.yml",
         "matrix:\n  cuda-version: [11.8.0, 12.10]\n  cuda-arch: [8.6]"}},
       "[11.8,12.10] null null"},
      {{{"requirements-cu118.txt", "torch==2.3.0+cu118"},
        {"requirements-cu121.txt", "torch==2.3.0+cu121"}},
       "[11.8,12.1] null null"},
  }));
  CAPTURE(expected);
  const auto [status, timed_out, json, errors] = detect(Sandbox(), files);
  CHECK(status == 0);
  CHECK(json_at(json, "/cuda") == "null");
  CHECK(join({flat(json, "/one_of"), flat(json, "/at_least"), flat(json, "/at_most")}, " ") ==
        expected);
}

TEST_CASE("an environment outranks a lock, that a list, that an image, and that CI") {
  const Sandbox box;
  const std::vector<std::array<std::string, 3>> rising{
      {".github/workflows/a.yml", "container: nvidia/cuda:11.6.2-devel", "11.6"},
      {"Dockerfile", "FROM nvidia/cuda:11.7.1-devel", "11.7"},
      {"requirements.txt", "torch==2.3.0+cu118", "11.8"},
      {"uv.lock", "[[package]]\nname = 'torch'\nversion = '2.5.1+cu121'", "12.1"},
      {k_torch, "cuda = '12.4'", "12.4"}};
  for (const auto& [name, text, cuda] : rising) {
    const Outcome outcome = detect(box, {{name, text}});
    CHECK(outcome.status == 0);
    CHECK(json_at(outcome.output, "/cuda") == cuda);
  }
  CHECK_THAT(box.output("cudaenv detect p"),
             has("CUDA 12.4, because .venv/") && has("overrules uv.lock:3"));
}

TEST_CASE("a framework gives way within its major, and not beyond it") {
  const Sandbox box;
  const Files files{{"requirements.txt", "torch==2.3.0"},
                    {"CMakeLists.txt", "find_package(CUDAToolkit 12.4 EXACT)"}};
  CHECK(json_at(detect(box, files).output, "/cuda") == "12.4");
  CHECK(detect(box, {{"requirements.txt", "torch==2.6.0\ncupy-cuda11x"}}).status == 1);
}

TEST_CASE("files that contradict each other are both shown") {
  const auto [name, text, place] = GENERATE(table<std::string, std::string, std::string>({
      {"environment.yml", "dependencies:\n- pytorch-cuda=12.1", "environment.yml:2"},
      {"requirements-dev.txt", "cupy-cuda12x", "requirements-dev.txt:1"},
      {"CMakeLists.txt", "\nfind_package(CUDAToolkit 12.0 REQUIRED)", "CMakeLists.txt:2"},
  }));
  const Sandbox box;
  const Outcome outcome = detect(box, {{"requirements.txt", "torch==2.3.0+cu118"}, {name, text}});
  CHECK(outcome.status == 1);
  CHECK(json_at(outcome.output, "/cuda") == "null");
  CHECK_THAT(json_at(outcome.output, "/findings/0/message"),
             has("requirements.txt:1") && has(place));
  check_ending(box, "cd p; cudaenv local --detect", 1, {"contradict", place});
  CHECK(!is_present(box.home() / "p/.cuda-version"));
}

TEST_CASE("what a default build uses is needed, and what an option hides is only named") {
  const std::string cudnn = "#include <cudnn.h>\n";
  const auto [files, expected] = GENERATE_COPY(table<Files, std::string>({
      {{{"a.cu",
         " # include <cufft.h>\n//#include <npp.h>\n/*\n#include <nvml.h>\n*/\n#include "
         "<thrust/sort.h>"}},
       "[cuda_cccl,libcufft] {} "},
      {{{"a.h", "#ifndef A_H\n#include \"nccl.h\"\n#endif"}}, "[] {nccl:latest} "},
      {{{"a.c",
         "#if 0\n#include <npp.h>\n#elif defined(_WIN32)\n#include <nvml.h>\n#else\n#include "
         "<nvrtc.h>\n#endif"}},
       "[cuda_nvrtc] {} "},
      {{{"a.c", "#ifdef USE_CUDA\n#include <curand.h>\n#ifdef FAST\n" + cudnn + "#endif\n#endif"}},
       "[libcurand] {} cudnn"},
      {{{"a.cu", "#include \"cudnn_att.h\""}, {"lib/cudnn_att.h", ""}}, "[] {} "},
      {{{"a.cu", "#include <nccl.h>"}, {"nccl.h.in", ""}}, "[] {} "},
      {{{"a.cu", cudnn},
        {"Makefile",
         "USE ?= 0\n# -lcufft\nL = -lcublasLt\\\n\t-lnvidia-ml -lOpenCL\nifeq ($(USE), 1)\nL += "
         "-lcudnn\nendif"}},
       "[cuda_nvml_dev,libcublas] {} cudnn"},
      {{{"Makefile", "GPU=0\nifeq ($(GPU), 1)\nL = -lcurand\nendif"}}, "[libcurand] {} "},
      {{{"CMakeLists.txt",
         "option(A \"\" ON)\noption(B \"\" OFF)\nif(A AND NOT "
         "B)\nlink_libraries(cufft)\ntarget_link_libraries(a "
         "${CUDA_curand_LIBRARY})\nelse()\ntarget_link_libraries(a "
         "CUDA::nppc)\nendif()"}},
       "[libcufft,libcurand] {} libnpp"},
      {{{"CMakeLists.txt",
         "option(T \"\" OFF)\nadd_subdirectory(tests)\nif(T)\nadd_subdirectory(more)\nendif()"},
        {"a.cu", ""},
        {"tests/a.cu", "#include <curand.h>"},
        {"more/a.cu", "#include <npp.h>"}},
       "[libcurand] {} "},
      {{{"a.cu", "#include <b/c.h>"},
        {"third_party/b/c.h", "#include <cufft.h>"},
        {"third_party/d.cu", cudnn}},
       "[libcufft] {} "},
      {{{"meson.build",
         "cc.find_library('cublas', required: false)\ncc.find_library('cudnn', required: false)"}},
       "[libcublas] {} cudnn"},
      {{{"CMakeLists.txt",
         "find_library(A cufft)\nfind_library(B NAMES nccl HINTS curand)\n"
         "find_library(C cudnn REQUIRED)"}},
       "[libcufft] {cudnn:latest} nccl"},
      {{{"setup.py", "CUDAExtension('a', ['a.cu'])"}}, "[libcublas,libcusolver,libcusparse] {} "},
      {{{"Dockerfile", "FROM nvidia/cuda:12.1.1-cudnn8-devel"}}, "[] {cudnn:8} "},
      {{{"environment.yml", "dependencies:\n- cudnn=8.9.7\n- pytorch"}}, "[] {cudnn:8.9} cudnn"},
      {{{"build/a.cu", cudnn},
        {"out/CMakeCache.txt", ""},
        {"out/a.cu", cudnn},
        {"py/pyvenv.cfg", ""},
        {"py/a.h", cudnn},
        {".git/a.cu", cudnn}},
       "[] {} "},
  }));
  CAPTURE(files.begin()->second);
  const std::string json = detect(Sandbox(), files).output;
  CHECK(join({flat(json, "/components"), flat(json, "/libraries"),
              join(json_column(json, "/optional", "name"), ",")},
             " ") == expected);
}

TEST_CASE("a build folder means its project, and a part with its own build only that part") {
  const Sandbox box;
  const Files files{{"requirements.txt", "torch==2.3.0+cu121"},
                    {"one/a.cu", "#include <cufft.h>"},
                    {"two/a.cu", "#include <npp.h>"}};
  CHECK(flat(detect(box, files, "build").output, "/components") == "[libcufft,libnpp]");
  const std::string json = detect(box, files, "one/build").output;
  CHECK(flat(json, "/components") == "[libcufft]");
  CHECK(json_at(json, "/evidence/0/file") == "../../requirements.txt");
  CHECK(json_at(box.output("cudaenv detect --json"), "/cuda") == "null");
  check_ending(box, "cudaenv detect nowhere", 1, {"there is no folder nowhere"});
}

TEST_CASE("one bad file is a note, and the others are still read") {
  const auto [name, text, note] = GENERATE(table<std::string, std::string, std::string>({
      {"pyproject.toml", "[project]\nname = {{ name }}", "pyproject.toml:2"},
      {"pyproject.toml", "[{{ table }}]", "pyproject.toml:1"},
      {"pyproject.toml", "a = 1\nb = é", "pyproject.toml:2"},
      {"pyproject.toml", "a" + join(Strings(100'000, ".a"), "") + " = 1", "nested too deeply"},
      {"environment.yml", "a: [\n{% if b %}", "is not YAML"},
      {"environment.yml", std::string(100'000, '['), "environment.yml:1"},
      {"requirements.txt", std::string("torch\0", 6), "binary"},
      {"requirements.txt", "<<<<<<< a\ntorch==1.13.0\n=======\n>>>>>>> b", "merge conflict"},
      {"requirements.txt", std::string(9 << 20, '#'), "larger than 8 MiB"},
      {"requirements.txt", "-r ../outside.txt", "is not a file in this project"},
      {join(Strings(40, "a"), "/"), "", "more than 32 levels deep"},
  }));
  CAPTURE(name, note);
  const Sandbox box;
  write(box.home() / "outside.txt", "torch==1.13.0");
  const Outcome outcome = detect(box, {{name, text}, {"Dockerfile", "FROM nvidia/cuda:12.4.1"}});
  CHECK(outcome.status == 0);
  CHECK(json_at(outcome.output, "/cuda") == "12.4");
  CHECK_THAT(json_at(outcome.output, "/findings/0/message"), has(note));
}

TEST_CASE("includes may loop, and no link leads out of the project") {
  const Sandbox box;
  write(box.home() / "outside" / k_torch, "cuda = '11.7'");
  write(box.home() / "outside/a.cu", "#include <npp.h>");
  write(box.home() / "outside/list", "torch==1.13.0");
  box.output(
      "mkdir p; cd p; ln -s ../outside ../outside/.venv ../outside/a.cu .; ln -s . again\n"
      "ln -s ../outside/list constraints.txt; mkfifo Dockerfile");
  const std::string json =
      detect(box, {{"requirements.txt", "-r lists/b\n-c constraints.txt"},
                   {"lists/b", "-r ../requirements.txt\n-rb\ntorch==2.3.0+cu121"}})
          .output;
  CHECK(json_column(json, "/evidence", "file") == Strings{"lists/b"});
  CHECK(json_at(box.output("VIRTUAL_ENV=$HOME/outside/.venv cudaenv detect --json p"), "/cuda") ==
        "11.7");
}

TEST_CASE("nothing of a project's text reaches the terminal raw") {
  const Sandbox box;
  detect(box, {{"\x1B[2J/a.cu", "#include <thrust/\x1B[2J>"},
               {"requirements.txt", "torch==2.1+cu121\x1B[2J\n-r \x1B[2J"}});
  CHECK_THAT(box.output("cudaenv detect p"), has("cuda_cccl") && has("12.1") && !has("\x1B"));
}

}  // namespace
}  // namespace cudaenv::test
