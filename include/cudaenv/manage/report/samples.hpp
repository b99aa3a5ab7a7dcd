#pragma once

#include "cudaenv/install/samples.hpp"
#include "cudaenv/manage/report/doctor.hpp"

namespace cudaenv {

/// Copies the samples of these names, or all, into a new folder.
void copy_samples(const Path& into, const Strings& names, const BuildContext& place,
                  const World& world);
/// Builds in the user's `copy` if they name one, and else in a fresh one in the cache. One that
/// is `to_run` in this process stays for as long as that lives.
Path build_sample(const std::string& name, const Path& copy, bool to_run, const BuildContext& place,
                  const World& world);
[[noreturn]] void run_sample(const Path& program, Strings arguments, const BuildContext& place);

}  // namespace cudaenv
