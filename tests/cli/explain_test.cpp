
#include "cudaenv/diagnose/explanation.hpp"
#include "cudaenv/diagnose/log_words.hpp"
#include "support/testing.hpp"

namespace cudaenv::test {
namespace {

constexpr const char* k_missing_header =
    "a.cu:3:10: fatal error: cublas.h: No such file or directory";

Strings codes_in(const std::string& log) {
  return collect(explain_by_itself(log), &Explanation::code);
}

Strings messages_in(const std::string& log) {
  return collect(explain_by_itself(log), &Explanation::message);
}

std::string answer_to(const Sandbox& box, const std::string& log, const std::string& options = "") {
  write(box.home() / "log", log);
  return box.output("cudaenv explain log " + options);
}

bool is_found_in(const Phrase& phrase, const std::string& text) {
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (phrase.match(text, at, recognise_word)) {
      return true;
    }
  }
  return false;
}

}  // namespace

TEST_CASE("each example gives its own error, with a cause and a next step") {
  CHECK(known_errors().size() >= 80);
  CHECK(distinct(known_errors(), &KnownError::code).size() == known_errors().size());
  for (const KnownError& error : known_errors()) {
    CAPTURE(error.code);
    Strings examples = error.examples;
    append(examples, filtered(error.wordings, [&](const std::string& wording) {
             return std::ranges::none_of(
                 error.examples, [&](auto& each) { return is_found_in(Phrase(wording), each); });
           }));
    for (const std::string& example : examples) {
      CAPTURE(example);
      const auto said = explain_by_itself(example);
      const bool is_foreign = error.weight == KnownError::Weight::foreign;
      CHECK(collect(said, &Explanation::code) == (is_foreign ? Strings() : Strings{error.code}));
      for (const Explanation& each : said) {
        CHECK(!each.message.empty());
        CHECK(!each.hints.at(0).starts_with("or "));
      }
    }
    for (const Phrase& phrase : error.phrases) {
      CAPTURE(phrase.first_words());
      CHECK(std::ranges::any_of(examples,

                                [&](auto& each) { return is_found_in(phrase, each); }));
    }
    for (const std::string& code : error.yields_to) {
      CHECK(contains(known_errors(), code, &KnownError::code));
    }
  }
}

TEST_CASE("a message that a terminal has cut anywhere gives the same answer") {
  const std::string message =
      GENERATE(as<std::string>(), k_missing_header,
               "nvcc fatal : Unsupported gpu architecture 'compute_120'",
               "ImportError: libcublasLt.so.11: cannot open shared object file",
               "/usr/bin/ld: cannot find -lcufft: No such file",
               "CUDA (12.4) mismatches the version that was used to compile PyTorch (11.8).");
  const Strings whole = messages_in(message);
  REQUIRE(whole.size() == 1);
  for (std::size_t cut = 1; cut < message.size(); ++cut) {
    for (const char* between : {"\n", "\r\n      ", "\n2026-01-02T03:04:05.6789012Z "}) {
      const std::string log = message.substr(0, cut) + between + message.substr(cut);
      CAPTURE(log);
      CHECK(messages_in(log) == whole);
    }
  }
}

TEST_CASE("logs are read as they come") {
  const std::string dress = GENERATE(
      as<std::string>(), "cat", "sed 's/$/\\r/'", "iconv -t UTF-16", "iconv -t UTF-16LE",
      "(printf '\\376\\377'; iconv -t UTF-16BE)",
      R"(sed 's/error:/\x1b[01;31m\x1b[Kerror: \x1b[m\x1b[K/; s/cublas/\x1b]8;;x\x07&\x1b]8;;\x07/')",
      "sed 's/error:/[01;31m[Kerror: [m[K/'", "sed 's/^/#12 3.45 /'", "sed 's/^/> > [rank0]:    /'",
      "sed 's/^a.cu/10%\\r20%\\r&/'", "sed 's/No such.*/Datei nicht gefunden/'",
      "sed 's/: /:\\xc2\\xa0/g'");
  CAPTURE(dress);
  const Sandbox box;
  write(box.home() / "log", fmt::format("make\n\n{}\nstop\n", k_missing_header));
  const std::string json = box.output(dress + " < log | cudaenv explain --json");
  CHECK(json_column(json, "/findings", "code") == Strings{"header-missing"});
  CHECK(json_at(json, "/findings/0/line") == "3");
  CHECK_THAT(json_at(json, "/findings/0/hint"), has("--with cublas"));
}

TEST_CASE("the first cause comes first, and once") {
  std::string log = "TF-TRT Warning: no TensorRT\nCUDNN_STATUS_INTERNAL_ERROR\n";
  for (int count = 0; count < 200; ++count) {
    log += fmt::format("a.o: undefined reference to `cublasFunction{}'\n", count);
  }
  log += "undefined reference to `cufftPlan1d'\nCUDA out of memory\n";
  CHECK(codes_in(log) ==
        Strings{"link-flag-missing", "link-flag-missing", "out-of-memory", "tensorrt-optional"});
  CHECK(collect(explain_by_itself(log), &Explanation::line) ==
        std::vector<std::size_t>{3, 203, 204, 1});
}

TEST_CASE("an error that is not CUDA's is unknown") {
  const std::string log = GENERATE(
      as<std::string>(), "", "fatal error: cuda_utils.h: No such file or directory",
      "fatal error: Python.h: No such file or directory", "ld: cannot find -lcurl",
      "libcurl.so.4: cannot open shared object file",
      "libcups.so.2: cannot open shared object file",
      "libnvme.so.1: cannot open shared object file", "undefined reference to `cudaAdd(float*)'",
      "undefined reference to `curl_easy_init'", "bash: curl: command not found",
      "bash: nvim: command not found", "Could NOT find OpenSSL (missing: OPENSSL_INCLUDE_DIR)",
      "No such file or directory: '/data/a.txt'\n/usr/local/cuda/bin/nvcc -c a.cu",
      "version `GLIBC_2.34' not found (required by ./a.out)", "java.lang: out of memory");
  CAPTURE(log);
  const Sandbox box;
  write(box.home() / "log", log);
  const Outcome outcome = box.attempt("cudaenv explain --json < log");
  CHECK(outcome.status == 1);
  CHECK(json_at(outcome.output, "/findings") == "[]");
}

TEST_CASE("explain answers for the selection") {
  const Sandbox box;
  box.install({"12.4.1", "11.8.0"});
  CHECK_THAT(answer_to(box, k_missing_header), has("CUDA 12.4.1 is selected, and lacks it") &&
                                                   has("`cudaenv install 12.4.1 --with cublas`"));
  box.output("cudaenv install 12.4.1 --with cublas");
  CHECK_THAT(answer_to(box, k_missing_header), has("CUDA 12.4.1 has it") && !has("--with"));
  const auto loading = [&](const std::string& name) {
    return answer_to(box, name + ": cannot open shared object file");
  };
  CHECK_THAT(loading("libcudart.so.11"), has("wants CUDA 11") && has("`cudaenv use 11.8.0`"));
  CHECK_THAT(loading("libcudart.so.12"),
             has("CUDA 12.4.1 has it") && has("`cudaenv run -- COMMAND`"));
  CHECK_THAT(loading("libcublasLt.so.11"), has("wants CUDA 11") && has("`cudaenv run -- COMMAND`"));
  CHECK_THAT(loading("libcufft.so.11"), has("wants CUDA 12") && has("12.4.1 --with cufft"));
  CHECK_THAT(loading("libcudnn_ops_infer.so.8"),
             has("wants cuDNN 8") && has("`cudaenv install cudnn 8 && cudaenv use cudnn 8`"));
  CHECK_THAT(loading("libnvinfer.so.10"), has("wants TensorRT 10") && has("--from FILE"));
}

TEST_CASE("explain answers for the driver and the GPUs") {
  const Sandbox box;
  box.install({"12.4.1"});
  const auto unsupported = [&](const std::string& target, const std::string& options = "") {
    return answer_to(box, "Unsupported gpu architecture 'compute_" + target + "'", options);
  };
  box.set_machine(R"("driver": "570.86.10", "gpus": ["RTX 5090"])");
  CHECK_THAT(unsupported("120"), has("came with CUDA 12.8") && has("570.86.10 runs CUDA 12.8") &&
                                     has("`cudaenv install 12.8 && cudaenv use 12.8`"));
  CHECK_THAT(unsupported("120", "--driver 470"), has("needs driver 525"));
  CHECK_THAT(unsupported("100f"), has("came with CUDA 12.9"));
  CHECK_THAT(unsupported("35"), has("the last toolkit with it is CUDA 11.8"));
  CHECK_THAT(unsupported("89"), has("so the build ran another") && !has("install"));
  CHECK_THAT(unsupported("125"), has("no toolkit that cudaenv knows"));
  CHECK_THAT(answer_to(box, "Torch not compiled with CUDA enabled"), has("+cu12"));
  box.set_machine(R"("driver": "470.57.02", "gpus": ["V100"])");
  CHECK_THAT(answer_to(box, "cudaErrorInsufficientDriver"),
             has("supports CUDA up to 11.4") && has("cudaenv install 11.4"));
  CHECK_THAT(answer_to(box, "invalid device function"), has("code=sm_70"));
  CHECK_THAT(answer_to(box, "libcudart.so.13: cannot open shared object file"),
             has("needs driver 580") && has("a CUDA that runs here") && !has("--cuda 13"));
}

TEST_CASE("explain says when the source lacks what it advises") {
  const Sandbox box;
  box.install({"12.4.1"});
  const std::string log = "Unsupported gpu architecture 'compute_120'";
  CHECK_THAT(answer_to(box, log), has("cudaenv use 12.8` (your source does not have it"));
  box.publish("12.8.0");
  box.output("cudaenv list --remote");
  CHECK_THAT(answer_to(box, log), has("cudaenv use 12.8`") && !has("your source"));
}

TEST_CASE("explain answers for the machine that the log describes, and not for this one") {
  const Sandbox box;
  box.set_machine(R"("driver": "580.65.06", "gpus": ["H100"])");
  const std::string error =
      "cudaErrorInsufficientDriver\nno kernel image is available for execution\n";
  CHECK_THAT(
      answer_to(box, "[12:00:01] | NVIDIA-SMI 470.57.02  Driver Version: 470.57.02 |\n" + error),
      has("up to 11.4") && !has("H100"));
  CHECK_THAT(answer_to(box, error + "GPU 0: Tesla T4 (UUID: GPU-1)\n"),
             has("Tesla T4") && !has("supports CUDA"));
  CHECK_THAT(answer_to(box, "NVIDIA-SMI is a tool\n" + error), has("H100"));
  box.install({"12.4.1"});
  CHECK_THAT(answer_to(box,
                       "NVIDIA-SMI 440.82  Driver Version: 440.82\n"
                       "libcudart.so.12: cannot open shared object file"),
             has("needs driver 525") && !has("12.4.1"));
}

TEST_CASE("a long log takes constant memory, and so does one endless line", "[native]") {
  const Sandbox box;
  const bool has_lines = GENERATE(true, false);
  const std::string json = box.output(
      fmt::format("(seq -f 'fatal error: own%g.h: gone' 900000 {}; echo '{}') | {} cudaenv "
                  "explain --json",
                  has_lines ? "" : "| tr -d '\\n'", k_missing_header,
                  k_sanitized ? "" : "prlimit --data=20000000"));
  CHECK(json_at(json, "/findings/0/line") == (has_lines ? "900001" : "1"));
}

TEST_CASE("nothing in a log is run or printed raw") {
  const Sandbox box;
  write(box.home() / "log",
        "GPU 0: NVIDIA \x1b\x1b\a\xC2\x9BX (UUID: GPU-1)\ninvalid device function\n"
        "fatal error: curand$(touch x).h: No such file\n`touch y`/libcudart.so.12;: cannot open "
        "shared object");
  const Outcome outcome = box.run("cudaenv explain log 2>&1");
  CHECK_THAT(outcome.output, has("NVIDIA X") && !has("touch"));
  CHECK(list_directory(box.home()) == Strings{"log"});
  CHECK(outcome.output.find_first_of("\x1b\a\x9B") == std::string::npos);
}

TEST_CASE("a faulty pin does not keep the answer back, and a missing log is named") {
  const Sandbox box;
  box.pin(".", "twelve\n");
  check_ending(box, "echo 'CUDA out of memory' | cudaenv explain", 0, {".cuda-version:1"});
  check_ending(box, "cudaenv explain gone.log", 1, {"cannot read gone.log"});
  check_ending(box, "cudaenv explain --machine -", 2, {"only one of them can come from a pipe"});
}

}  // namespace cudaenv::test
