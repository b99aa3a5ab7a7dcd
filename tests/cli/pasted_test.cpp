// Machines as people paste them. The texts are made up, in the forms that the tools print.

#include "cudaenv/base/error.hpp"
#include "cudaenv/machine/pasted_machine.hpp"
#include "support/testing.hpp"

namespace cudaenv::test {
namespace {

constexpr const char* k_table = R"(Tue Mar  5 10:00:00 2024
+-----------------------------------------------------------------------------+
| NVIDIA-SMI 525.85.12    Driver Version: 525.85.12    CUDA Version: 12.0     |
|-------------------------------+----------------------+----------------------+
| GPU  Name        Persistence-M| Bus-Id        Disp.A | Volatile Uncorr. ECC |
|===============================+======================+======================|
|   0  NVIDIA A100-SXM...  On   | 00000000:07:00.0 Off |                   On |
| N/A   31C    P0    52W / 400W |      0MiB / 40960MiB |     N/A      Default |
+-------------------------------+----------------------+----------------------+
|   1  GeForce RTX 208...  Off  | 00000000:0A:00.0 Off |                  N/A |
| 30%   28C    P8     9W / 250W |      0MiB / 11019MiB |      0%      Default |
+-------------------------------+----------------------+----------------------+
| MIG devices:                                                                |
|  0    1   0   0  |     19MiB / 19968MiB | 42      0 |  3   0    2    0    0 |
| Processes:                                                                  |
|    1   N/A  N/A      1234      G   /usr/lib/xorg/Xorg                  4MiB |
)";

constexpr const char* k_collect_env = R"(PyTorch version: 2.3.0+cu121
CUDA used to build PyTorch: 12.1
OS: Ubuntu 22.04.3 LTS (x86_64)
GCC version: (Ubuntu 11.4.0-1ubuntu1~22.04) 11.4.0
Libc version: glibc-2.35
Python platform: Linux-5.15.0-x86_64-with-glibc2.10
CUDA runtime version: 11.8.89
GPU models and configuration: 
GPU 0: NVIDIA L4
GPU 1: NVIDIA L4

Nvidia driver version: 535.104.05
Model name: Some CPU
)";

/// All that is known of the machine, in one line.
std::string summary_of(const std::string& text) {
  const Machine machine = parse_description(text, "paste");
  Strings parts;
  for (const auto& [name, version] : {std::pair("driver", machine.driver),
                                      {"cuda", machine.driver_cuda},
                                      {"gcc", machine.gcc},
                                      {"glibc", machine.glibc},
                                      {"l4t", machine.l4t}}) {
    parts.push_back(version ? name + (" " + version->str()) : "");
  }
  parts.emplace_back(machine.os == System::wsl       ? "wsl"
                     : machine.os == System::windows ? "windows"
                     : machine.jetson                ? "jetson"
                                                     : "");
  for (const Gpu& gpu : machine.gpus) {
    parts.push_back(gpu.capability ? gpu.capability->str() : "?");
  }
  std::erase(parts, "");
  return join(parts, ", ");
}

}  // namespace

TEST_CASE("a paste is read however it has travelled") {
  const std::string dress =
      GENERATE(as<std::string>(), "cat", "sed 's/$/\\r/' | iconv -t UTF-16", "sed 's/^/> /'",
               "sed 's/^/2026-01-02T03:04:05.0000000Z /'", "tr -d '|' | tr -s ' '", "tr '\\n' ' '",
               "sed 's/ /\\xc2\\xa0/g'", "sed 's/\\.\\.\\./…/'",
               "(echo 'Mine:'; echo '```'; cat; echo '```')");
  CAPTURE(dress);
  const Sandbox box;
  const auto dressed = [&](const char* text, const std::string& how) {
    write(box.home() / "paste", text);
    return summary_of(box.run("cat paste | " + how).output);
  };
  CHECK(dressed(k_table, dress) == "driver 525.85.12, cuda 12.0, 8.0, 7.5");
  CHECK(dressed(k_table, "fold -sw 20 | " + dress) == "driver 525.85.12, cuda 12.0, 8.0, 7.5");
  CHECK(dressed(k_collect_env, dress) == "driver 535.104.05, gcc 11.4.0, glibc 2.35, 8.9, 8.9");
}

TEST_CASE("each form says what it says and no more") {
  const auto [text, summary] = GENERATE(table<std::string, std::string>({
      {"| NVIDIA-SMI 3.295.41   Driver Version: 295.41 |\n| 0.  Tesla M2090 | 0000:02:00.0  Off |",
       "driver 295.41, 2.0"},
      {"| NVIDIA-SMI 340.29  Driver Version: 340.29 |\n| 0 GeForce GTX 650  Off | 0000:01:00.0 N/A "
       "|",
       "driver 340.29, 3.0"},
      {"| NVIDIA-SMI 610.57.04  KMD Version: 610.57.04  CUDA UMD Version: 13.3 |\n"
       "| 0  NVIDIA GeForce ...  Off | 00000000:01:00.0 On |",
       "driver 610.57.04, cuda 13.3, ?"},
      {"| NVIDIA-SMI 510.73.05  Driver Version: 516.94  CUDA Version: 11.7 |",
       "driver 516.94, cuda 11.7, wsl"},
      {"| NVIDIA-SMI 551.23  Driver Version: 551.23  CUDA Version: 12.4 |\n"
       "| 0  NVIDIA GeForce RTX 4090  WDDM | 00000000:01:00.0 On |",
       "driver 551.23, cuda 12.4, windows, 8.9"},
      {"| NVIDIA-SMI 540.4.0  Driver Version: N/A  CUDA Version: 12.6 |\n"
       "| 0  Orin (nvgpu)  N/A | N/A  N/A |\n# R36 (release), REVISION: 4.3, GCID: 1",
       "cuda 12.6, l4t 36.4.3, jetson, 8.7"},
      {"GPU 0: NVIDIA H100 80GB HBM3 (UUID: GPU-1)\n  MIG 1g.10gb  Device  0: (UUID: MIG-2)",
       "9.0"},
      {"====NVSMI LOG====\nDriver Version : 550.54.15\nCUDA Version : 12.4\n\nAttached GPUs : 2\n"
       "GPU 00000000:01:00.0\n  Product Name : Tesla T4\nGPU 00000000:02:00.0\n  Product Name : "
       "Tesla T4",
       "driver 550.54.15, cuda 12.4, 7.5, 7.5"},
      {"index, name, power.limit [W], driver_version\n0, Tesla P100-PCIE-16GB, 350.50, 418.67\n"
       "0, Tesla P100-PCIE-16GB, 350.50, 418.67",
       "driver 418.67, 6.0"},
      {"name;driver_version;compute_cap\nTesla T4;550.54.15;7.5", "driver 550.54.15, 7.5"},
      {"name\tdriver_version\tcompute_cap\nTesla T4\t550.54.15\t7.5", "driver 550.54.15, 7.5"},
      {"0, NVIDIA Unheard Of, 590.48.01, 81559 MiB, 9.0, 00000000:00:09.0",
       "driver 590.48.01, 9.0"},
      {"NVIDIA A10G, 300.00, [N/A]", "8.6"},
      {"550.54.15\n", "driver 550.54.15"},
      {"Device 0: \"GeForce GTX 1070\"\n  CUDA Driver Version / Runtime Version  10.2 / 9.0\n"
       "  CUDA Capability Major/Minor version number:  6.1",
       "cuda 10.2, 6.1"},
      {"GPU 0,1,2: Tesla V100-SXM2-32GB\nGCC: gcc (GCC) 7.5.0\nCUDA Runtime 10.2",
       "gcc 7.5.0, 7.0, 7.0, 7.0"},
      {"GPU 0,1     NVIDIA Unheard Of (arch=8.6)\nDriver version    470.82",
       "driver 470.82, 8.6, 8.6"},
      {"- Platform: Linux-5.15-microsoft-standard-WSL2\n- GPU type: NVIDIA RTX A6000", "wsl, 8.6"},
      {"CUDA Driver Version : 12020\nDevice 0 Name : Tesla T4", "cuda 12.2, 7.5"},
      {"**GPU**: RTX 3090\n**Driver version**: 535.54\n**CUDA version**: 11.8",
       "driver 535.54, 8.6"},
      {"NVRM version:   535.54.03\nModel:  Tesla T4\nBrand: Nvidia\nModel:  Tesla T4",
       "driver 535.54.03, 7.5, 7.5"},
      {"My set-up:\nRTX 3080\nDriver Version: 470.57.02", "driver 470.57.02, 8.6"},
      {"Driver Version : 516.94\nProduct Name : GeForce RTX 2070 with Max-Q Design\n"
       "Driver Model\n  Current : WDDM",
       "driver 516.94, 7.5"},
      {"NVRM version: NVIDIA UNIX x86_64 Kernel Module  390.116  Sun Jan 27\n"
       "GCC version:  gcc version 4.6.4 (Ubuntu)",
       "driver 390.116"},
      {"01:00.0 VGA compatible controller: NVIDIA Corporation GP104 [GeForce GTX 1070] (rev a1)\n"
       "01:00.1 Audio device: NVIDIA Corporation GP104 High Definition Audio (rev a1)",
       "6.1"},
  }));
  CAPTURE(text);
  CHECK(summary_of(text) == summary);
}

TEST_CASE("CUDAENV_MACHINE and --machine take a paste from a file, a pipe or the text itself") {
  const Sandbox box;
  box.set_machine(R"("driver": "580.65.06", "gpus": ["H100"])");
  write(box.home() / "paste", k_table);
  const std::string check = GENERATE(as<std::string>(), "cudaenv check 13.0 --machine paste",
                                     "cudaenv check 13.0 --machine - < paste",
                                     "cudaenv check 13.0 --machine <(sleep 0.1; cat paste)",
                                     "CUDAENV_MACHINE=paste cudaenv check 13.0",
                                     "CUDAENV_MACHINE=$(cat paste) cudaenv check 13.0");
  CAPTURE(check);
  const Outcome outcome = box.attempt(check);
  CHECK(outcome.status == 3);
  CHECK_THAT(outcome.output, has("the driver is 525.85.12") && !has("H100"));
}

TEST_CASE("what a paste does not say stays unknown") {
  const Sandbox box;
  box.set_machine(R"("driver": "580.65.06", "gpus": ["H100"])");
  const auto verdict = [&](const std::string& text, const std::string& cuda, int status = 0) {
    write(box.home() / "paste", text);
    return box.run("cudaenv check " + cuda + " --machine paste", status).output;
  };
  CHECK_THAT(verdict("GPU 0: Tesla T4", "13.0"),
             has(": unknown") && has("does not name the driver"));
  const std::string query = "CUDA Driver Version / Runtime Version  12.2 / 11.8";
  CHECK_THAT(verdict(query, "12.2"), has(": ok"));
  CHECK_THAT(verdict(query, "12.4"), has(": limited"));
  CHECK_THAT(verdict(query, "13.0", 3), has(": incompatible"));
}

TEST_CASE("a text that describes no machine, or is too large, is refused") {
  const Sandbox box;
  check_ending(box, "echo 'CUDA Version: 12.4' | cudaenv check 12.4 --machine -", 1,
               {"standard input: this names no NVIDIA driver", "nvidia-smi"});
  check_ending(box, "yes 'GPU 0: A100' | cudaenv check 12.4 --machine -", 1, {"larger than 1 MiB"});
  check_ending(box, "cudaenv check 12.4 --machine 'my node.txt'", 1, {"no such machine file"});
}

TEST_CASE("a report leaves out who made it, and is read back") {
  Sandbox box("alice");
  box.install({"12.4.1"});
  box.set_machine(R"("driver": "550.54.15", "gcc": "12.2.0", "gpus": ["A100", "Tesla T4"])");
  box.variables()["USER"] = "asmith";
  box.variables()["LD_LIBRARY_PATH"] = "/scratch/asmith/lib:/data/alice2:" + box.home().string();
  const std::string report = box.run("cudaenv doctor --report | tee report", 1).output;
  CHECK_THAT(report, has("CUDA 12.4.1 (set by ~/.cudaenv/version)") && has("/scratch/USER/lib") &&
                         has("cudaenv setup") && !has("alice") && !has("asmith") &&
                         !has(box.home().parent_path().string()));
  const std::string here = box.output("cudaenv check 12.4");
  box.set_machine(R"("driver": "390")");
  CHECK(box.output("cudaenv check 12.4 --machine report") == here);
  CHECK(box.output("sed 's/^/> /' report | cudaenv check 12.4 --machine -") == here);
  CHECK_THAT(box.output("(echo cudaErrorInsufficientDriver; cat report) | cudaenv explain"),
             has("up to 12.4"));
}

}  // namespace cudaenv::test
