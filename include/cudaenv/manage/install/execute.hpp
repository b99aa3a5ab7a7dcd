#pragma once

#include "cudaenv/catalog/catalog.hpp"
#include "cudaenv/manage/report/check.hpp"

namespace cudaenv {

/// Only warns, since people install on one machine for another.
void report_verdict(const std::vector<Resolved>& installs, const Judge& judge, const World& world);

/// Installs what is missing, or in a dry run only says what is to be said of that. A library that
/// cannot be loaded gives way to an older one, and `resolution` then holds that.
void execute(Resolution& resolution, const Resolver& resolver, const World& world);
/// The last step of that. Its failure is only a warning.
void execute_gcc(Resolution& resolution, const Resolver& resolver, const World& world);

/// What `archives` amount to, and a line for each.
std::string describe(const Plan& plan, const std::vector<Archive>& archives);

}  // namespace cudaenv
