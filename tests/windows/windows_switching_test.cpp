#include "windows/wine.hpp"

namespace cudaenv::test {

TEST_CASE("a shim passes on its arguments and the exit code", "[windows]") {
  const WineBox box;
  if (!box.is_ready()) {
    return;
  }
  box.offer("13.0.2");
  box.output("cudaenv install 13.0");
  const std::string words = R"( '' 'a  b' 'q"r' 'end\' 'a \"' '*' '%PATH%' '^&|' '日本😀')";
  const Strings expected{
      R"(nvcc 13.0.2 [] [a  b] [q"r] [end\] [a \"] [*] [%PATH%] [^&|] [日本😀])"};
  CHECK(box.lines("shim nvcc" + words) == expected);
  CHECK(box.lines("cudaenv exec -- nvcc" + words) == expected);
  CHECK(box.lines("cudaenv run -- NVCC.EXE" + words) == expected);
  CHECK_THAT(box.output("shim nvcc variables PATH"), has(R"(13.0.2\bin\x64;)"));

  write(box.home() / "script.cmd",
        "@\"%CUDAENV_ROOT%\\shims\\nvcc\" line  -D\"a b\"c   'd\r\n"
        "@\"%CUDAENV_ROOT%\\shims\\nvcc\" exit 300\r\n@echo %errorlevel%\r\n");
  const Strings lines = box.lines("wine cmd /c script.cmd || :");
  REQUIRE(lines.size() == 2);
  CHECK(lines[0].ends_with(" line  -D\"a b\"c   'd"));
  CHECK(lines[1] == "300");
}

TEST_CASE("a shim outlives Ctrl-C, and takes its program with it when it is killed", "[windows]") {
  const WineBox box;
  if (!box.is_ready()) {
    return;
  }
  box.offer("12.4.1");
  box.output("cudaenv install 12.4");
  CHECK(box.attempt("script -qec 'shim nvcc interrupt' /dev/null").status == 42);
  CHECK(box.lines(R"sh(mkfifo hold; touch file; shim nvcc hold file <hold >said & exec 3>hold
    until [ -s said ]; do sleep 0.1; done
    cudaenv uninstall 12.4 --force 2>&- || :; ls "$OWN_ROOT/shims"
    kill -9 $!; timeout 20 sh -c 'while pgrep -f "nvcc[.]exe.* [h]old file" >/dev/null; do sleep 0.1; done'; cat said)sh") ==
        Strings{"holding"});
}

TEST_CASE("a batch file's arguments stay text", "[windows]") {
  const WineBox box;
  if (!box.is_ready()) {
    return;
  }
  write(box.bin() / "tool.cmd", "@stand-in %*\r\n");
  CHECK(box.lines("cudaenv exec -- tool plain 'a & echo hit' 'b|c'") ==
        Strings{"[plain] [a & echo hit] [b|c]"});
  check_ending(box, "cudaenv exec -- tool $'a\\nb'", 1, {"line break"});
}

TEST_CASE("cmd switches with an activate script, or with what env prints", "[windows]") {
  WineBox box;
  if (!box.is_ready()) {
    return;
  }
  box.variables()["CUDAENV_ROOT"] = on_drive(box.home() / "a root");
  box.offer("11.8.0");
  box.offer("12.4.1");
  write(box.home() / "script.cmd", R"(@call "a root\versions\cuda\12.4.1\activate.cmd"
@nvcc
@call env.cmd
@nvcc
@stand-in variables CUDA_PATH_V12_4 CUDA_PATH_V11_8
@call "a root\versions\cuda\12.4.1\activate.cmd" off
@stand-in variables CUDA_PATH CUDAENV_VERSION
@if errorlevel 1 echo failed too soon
@ren "a root\versions\cuda\11.8.0" gone
@call "a root\versions\cuda\gone\activate.cmd"
@if errorlevel 1 echo failed
)");
  CHECK(box.lines(R"(cudaenv install 11.8; cudaenv install 12.4
    cudaenv exec --cuda 12.4 -- "$EXE" env 11.8 --format cmd >env.cmd; wine cmd /c script.cmd || :)") ==
        Strings{"nvcc 12.4.1", "nvcc 11.8.0", "unset",
                on_drive(box.home() / "a root/versions/cuda/11.8.0"), "unset", "unset", "failed"});
}

TEST_CASE("the verdict on Windows is from nvml.dll and vswhere", "[windows]") {
  const WineBox box;
  if (!box.is_ready()) {
    return;
  }
  CHECK_THAT(box.output("cudaenv check 12.4"),
             has("no NVIDIA driver") && has("needs Visual Studio's C++ compiler"));

  write(box.system() / "Windows/System32/nvml.dll",
        read(source_directory() / "build/windows/tests/fixtures/windows/nvml.dll"));
  const Path vswhere =
      box.system() / "Program Files (x86)/Microsoft Visual Studio/Installer/vswhere.exe";
  const Path studio = box.system() / "Program Files/Microsoft Visual Studio/2022/Community";
  write(vswhere, box.stand_in());
  write(vswhere.string() + ".says", on_drive(studio));
  write(studio / "VC/Auxiliary/Build/Microsoft.VCToolsVersion.default.txt", "14.44.35207\r\n");
  make_directories(studio / "VC/Tools/MSVC/14.44.35207");
  make_directories(studio / "VC/Tools/MSVC/14.38.33130");
  const std::string machine = box.output("cudaenv machine");
  CHECK(json_at(machine, "/os") == "windows");
  CHECK(json_at(machine, "/driver") == "551.78");
  CHECK(json_at(machine, "/gpus/0/compute_capability") == "8.9");
  CHECK(json_at(machine, "/msvc") == "14.44.35207");
  CHECK_THAT(box.output("cudaenv check 12.4"), has("CUDA 12.4: ok") && has("supports MSVC 14.44"));
  CHECK_THAT(box.output("cudaenv check 12.1"),
             has("needs MSVC 14.39 or older") && has("-vcvars_ver=14.38"));
  CHECK_THAT(box.output("VCToolsVersion=14.38.33130 cudaenv check 12.1"), has("CUDA 12.1: ok"));
  CHECK(box.attempt("cudaenv check 13.0").status == 3);
}

TEST_CASE("run, detect, explain, lock and ci work on Windows", "[windows]") {
  const WineBox box;
  if (!box.is_ready()) {
    return;
  }
  box.offer("11.8.0");
  box.offer("12.4.1");
  write(box.home() / "a project/.git/HEAD", "");
  write(box.home() / "a project/Dockerfile", "FROM nvidia/cuda:11.8.0-devel-ubuntu22.04\r\n");
  write(box.home() / "a project/src/\u00e9.cu", "#include <cublas_v2.h>\r\n#include <nccl.h>\r\n");
  CHECK_THAT(box.output("cd 'a project/src'; cudaenv detect"),
             has("CUDA 11.8") && has("libcublas"));
  CHECK(box.lines("cd 'a project'; cudaenv run -- nvcc a.cu") == Strings{"nvcc 11.8.0 [a.cu]"});
  CHECK(is_file(box.installed("cuda/11.8.0/bin/cublas64_11.dll")));
  CHECK_THAT(box.output("echo 'CMake Error: No CUDA toolset found.' | cudaenv explain"),
             has("-T cuda="));

  box.pin("a project", "12.4\r\ngcc 12\r\nwith gdb\r\n");
  box.output(
      "cd 'a project'; cudaenv lock; GITHUB_ACTIONS=true GITHUB_ENV=env GITHUB_PATH=path "
      "GITHUB_OUTPUT=out cudaenv ci --locked");
  const std::string toolkit = on_drive(box.installed("cuda/12.4.1"));
  CHECK_THAT(read(box.home() / "a project/cudaenv.lock"),
             has("install windows-x86_64 cuda 12.4.1 nvidia"));
  CHECK_THAT(read(box.home() / "a project/env"),
             has("CUDA_PATH_V12_4=" + toolkit + "\n") && !has("\nPATH=") && !has("\nPath="));
  CHECK(lines_of(read(box.home() / "a project/path")).back() == toolkit + "\\bin");
  CHECK_THAT(box.output("cd 'a project'; cudaenv ci"),
             has("$env:PATH = ") && has("$env:CUDA_PATH = "));

  box.output(
      "cd 'a project'; cudaenv mirror 'a mirror'; cudaenv uninstall 12.4 --force; unset "
      "CUDAENV_MIRROR\n"
      "cudaenv config set mirror 'a mirror'; cudaenv install --locked");
  CHECK(box.lines("cd 'a project'; shim nvcc") == Strings{"nvcc 12.4.1"});
}

TEST_CASE("on Windows detect takes the branches that are for Windows", "[windows]") {
  const WineBox box;
  if (!box.is_ready()) {
    return;
  }
  write(box.home() / "p/.git/HEAD", "");
  write(box.home() / "p/requirements.txt",
        "torch==2.1.0+cu118; sys_platform == 'win32'\ntorch==2.1.0+cu121; os_name == 'posix'\n");
  write(
      box.home() / "p/a.cu",
      "#ifdef _WIN32\n#include <cufft.h>\n#else\n#include <curand.h>\n#endif\n"
      "#ifdef __linux__\n#include <npp.h>\n#elif defined(_MSC_VER)\n#include <nvrtc.h>\n#endif\n");
  const std::string found = box.output("cd p; cudaenv detect --json");
  CHECK(json_at(found, "/cuda") == "11.8");
  CHECK_THAT(json_at(found, "/components"),
             has("libcufft") && has("cuda_nvrtc") && !has("libcurand") && !has("libnpp"));
}

TEST_CASE("setup puts the shims on the user's PATH, and doctor sees the machine's beat it",
          "[windows]") {
  const WineBox box;
  if (!box.is_ready()) {
    return;
  }
  box.offer("12.4.1");
  write(box.home() / "other/nvcc.exe", box.stand_in());
  const std::string users = R"(wine reg query 'HKCU\Environment' /v Path)";
  const std::string profile = R"("$WINEPREFIX"/drive_c/users/*/Documents/WindowsPowerShell)";
  box.output(R"(wine reg add 'HKCU\Environment' /v Path /t REG_EXPAND_SZ /d '%USERPROFILE%\mine' /f
    cudaenv install 12.4; cudaenv setup; cudaenv setup)");
  CHECK(count_of(box.output(users), "\\.cudaenv\\shims;") == 1);
  CHECK_THAT(box.output("cat " + profile + "/profile.ps1"),
             has("init powershell") && has("%E6%97%A5"));
  box.output("cudaenv setup --undo");
  CHECK_THAT(box.output(users), has("REG_EXPAND_SZ    %USERPROFILE%\\mine") && !has(";"));
  CHECK(box.output("cat " + profile + "/profile.ps1").empty());

  CHECK_THAT(box.output(R"sh(cudaenv setup 2>&1; touch "${EXE%/*}/uv.exe"; cudaenv setup --undo
    )sh" + users),
             has("setx CUDAENV_ROOT") && has("x86_64\\bin;%USERPROFILE%"));

  const std::string said =
      box.output(R"sh(key='HKLM\System\CurrentControlSet\Control\Session Manager\Environment'
    usual='%SystemRoot%\system32;%SystemRoot%'
    wine reg add "$key" /v PATH /t REG_EXPAND_SZ /d "$usual;Z:$HOME/other" /f
    cudaenv doctor || :
    wine reg add "$key" /v PATH /t REG_EXPAND_SZ /d "$usual" /f)sh");
  CHECK_THAT(said, has(R"(other\nvcc.exe is on the machine's PATH)"));
}

}  // namespace cudaenv::test
