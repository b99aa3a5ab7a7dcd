#pragma once

#include <variant>

#include "cudaenv/manage/world.hpp"
#include "cudaenv/resolve/runtime.hpp"
#include "cudaenv/select/python_path.hpp"

namespace cudaenv {

/// A command, and what the user has asked for with it.
struct RunRequest {
  Order order;
  Strings command;
};

/// Runs the command if the resolver needs no source for it, and returns its exit code. This is the
/// part of `run` that is in the program which starts quickly.
std::optional<int> run_if_installed(const RunRequest& request, const World& world);
/// Installs what is missing, and runs the command. A dry run returns its installs instead.
std::variant<int, std::vector<Resolved>> install_and_run(const RunRequest& request,
                                                         const World& world);

// The steps that the two share.

/// Throws where the command would build in a folder that CMake has configured with another.
void require_same_toolkit_in_build_folder(const Resolution& resolution, const Resolver& resolver);
void announce_run(const Resolution& resolution, const World& world);
Purpose purpose_of(const Requirements& wanted);

/// What the command would get as things are. Making it prints nothing.
struct Launch {
  Launch(const Resolution& resolution, const Resolver& resolver, const World& world,
         bool takes_any = false);

  RuntimeLibraries missing() const {
    return filtered(libraries, std::mem_fn(&RuntimeLibrary::is_missing));
  }

  Selection selection;
  Environment environment;
  RuntimeLibraries libraries;
};
int launch(const RunRequest& request, Launch prepared, const Resolution& resolution,
           const Resolver& resolver, const World& world);

}  // namespace cudaenv
