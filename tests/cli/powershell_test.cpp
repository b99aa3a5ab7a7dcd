#include "real/real.hpp"
#include "support/testing.hpp"

namespace cudaenv::test {

// What PowerShell needs beyond the tests that every shell passes.

TEST_CASE("in PowerShell the cudaenv command gets its words as they were typed") {
  const Sandbox box;
  if (!use_powershell(box)) {
    return;
  }
  box.install({"12.1.0", "12.10.0"});
  write_program(box.bin() / "show", R"(printf '[%s]' "$@"; echo)");
  const Outcome outcome =
      box.type("pwsh", {"Set-StrictMode -Version Latest", "cudaenv use 12.10; nvcc",
                        "cudaenv exec show a,b -- -v 1.50 '' 007",
                        "$list = 'x y', 'z'; cudaenv exec -- show $list -- 0x10",
                        R"(cudaenv exec -- show -DX:BOOL=ON -IC:\inc -Dx.y=1 a=1,b=2)",
                        "$options = '--cuda', '12.1'; cudaenv exec @options -- show 12.4,12.10",
                        "cudaenv use 99 && echo wrong", "cudaenv use 99 || echo refused",
                        "@('nvcc: command not found' | cudaenv explain)[0].Substring(0, 6)"});
  INFO(outcome.errors);
  CHECK(lines_of(outcome.output) == Strings{"nvcc 12.10.0", "[a,b][--][-v][1.50][][007]",
                                            "[x y][z][--][0x10]",
                                            R"([-DX:BOOL=ON][-IC:\inc][-Dx.y=1][a=1,b=2])",
                                            "[12.4,12.10]", "refused", "line 1"});
}

TEST_CASE("in PowerShell a wildcard or ~ is expanded only where it would be for a program") {
  const Sandbox box;
  if (!use_powershell(box)) {
    return;
  }
  box.install({"12.4.1"});
  box.output("touch a.cu b.cu");
  write_program(box.bin() / "show", R"(printf '[%s]' "$@"; echo)");
  const std::string words =
      R"ps(show '*.cu' *.cu "$dot*" $dot* '~/x' ~/x '' '$(exit)"' $list @list ('*.cu') -a '?.cu')ps";
  const Outcome outcome =
      box.type("pwsh", {"$dot = 'a.'; $list = 'b.*', 'c'", words, "cudaenv run -- " + words,
                        "cudaenv exec " + words, "'in' | cudaenv exec -- sed 's/.*/&put/'",
                        "cudaenv use '*.cu'"});
  INFO(outcome.errors);
  const std::string direct = lines_of(outcome.output).at(0);
  CHECK_THAT(direct, has("[*.cu][a.cu][b.cu][a.*][a.cu][~/x][/"));
  CHECK(lines_of(outcome.output) == Strings{direct, direct, direct, "input"});
  CHECK_THAT(outcome.errors, has("*.cu") && !has("a.cu"));
}

TEST_CASE("PowerShell keeps its prompt, and completes commands and versions") {
  const Sandbox box;
  if (!use_powershell(box)) {
    return;
  }
  box.install({"12.4.1"});
  const std::string load = "cudaenv init powershell | Out-String | Invoke-Expression";
  const auto complete = [](const std::string& line) {
    return fmt::format("(TabExpansion2 '{}' {}).CompletionMatches.CompletionText -join ' '", line,
                       line.size());
  };
  const Outcome outcome =
      box.type("pwsh", {"function prompt { \"mine $? $LASTEXITCODE\" }", load, load,
                        "sh -c 'exit 4'; prompt", complete("cudaenv unin"),
                        complete("cudaenv uninstall 1"), complete("cudaenv install --profile ")});
  INFO(outcome.errors);
  CHECK(lines_of(outcome.output) ==
        Strings{"mine False 4", "uninstall", "12.4.1", "minimal default full runtime"});
}

TEST_CASE("setup adds to PowerShell's profile, also one in UTF-16, and takes it back") {
  Sandbox box("it's \u00e9 $HOME");
  if (!use_powershell(box)) {
    return;
  }
  box.variables()["CUDAENV_ROOT"] = box.home() / "else\u2019where";
  box.install({"12.4.1"});
  const Path profile = box.home() / ".config/powershell/profile.ps1";
  write(profile, std::string("\xFF\xFE#\0\xE9\0\n\0", 8));
  box.output("SHELL=/usr/bin/pwsh cudaenv setup");
  check_ending(box, "cudaenv setup powershell", 0, {"already loads"});
  CHECK(box.output("env -u CUDAENV_ROOT pwsh -Command nvcc") == "nvcc 12.4.1");
  write(profile, replace_all(replace_all(read(profile), "\n", "\r\n"), "else", "stale"));
  box.output("cudaenv setup powershell");
  CHECK_THAT(read(profile), has("else") && !has("stale"));
  box.output("cudaenv setup --undo");
  CHECK(read(profile) == "\uFEFF#\u00e9\r\n");
}

TEST_CASE("what env prints for cmd keeps every value text") {
  Sandbox box;
  box.install({"12.4.1"});
  box.variables()["LD_LIBRARY_PATH"] = "%a% & \"b & c\" ^";
  const std::string code = box.output("cudaenv env --format cmd");
  CHECK_THAT(code, has("lib64:%%a%% & \"b ^& c\" ^\"\r\n") && !has("chcp"));
  box.variables()["LD_LIBRARY_PATH"] = "\u00e9";
  CHECK_THAT(box.output("cudaenv env --format cmd"), has("chcp.com\" 65001"));
  check_ending(box, "LD_LIBRARY_PATH=$'a\\nb' cudaenv env --format cmd", 1, {"control character"});
}

}  // namespace cudaenv::test
