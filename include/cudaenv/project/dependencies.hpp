#pragma once

#include "cudaenv/model/python_packages.hpp"
#include "cudaenv/project/clues.hpp"

namespace cudaenv {

// What the names of packages, indexes and images say, whichever file they stand in. Each takes a
// `base`, whose trust and flags the clues get.

/// The build that an index or a page of wheels holds: `cu121`, `cpu`; empty if it does not say.
std::string build_of_index(std::string_view address);

/// Nothing if it is no requirement, or its marker rules out this system. A wheel's address counts.
std::optional<PipRequirement> requirement_here(std::string_view text);
bool may_hold_here(std::string_view marker);
/// Whether more than the platform decides it.
bool leaves_a_choice(std::string_view marker);

/// False for nearly all that `note_requirement` would pass over, and much quicker than that.
bool may_bear_on_cuda(const PipRequirement& requirement);

void note_requirement(const Reading& file, std::size_t line, const PipRequirement& requirement,
                      Clue base);

/// An index that torch comes from, if it holds the build for a CUDA.
void note_index(const Reading& file, std::size_t line, const std::string& build, Clue base);

/// For what a venv or a lock holds. Where torch says anything it decides, and the other frameworks
/// can only disagree.
void note_resolved(const std::vector<std::pair<PipRequirement, Evidence>>& packages, Trust trust,
                   const Reading& file);

/// `pytorch::pytorch-cuda=12.1`, `cuda-version >=12,<13`, `pytorch=2.5.1=cuda126*`.
void note_conda_spec(const Reading& file, std::size_t line, std::string_view spec, Clue base);

/// `nvidia/cuda:12.1.1-cudnn8-devel-ubuntu22.04`, and any other whose tag names a CUDA.
void note_image(const Reading& file, std::size_t line, std::string_view image, Trust trust);

/// What a line of shell installs with pip, conda or apt.
void note_command(const Reading& file, std::size_t line, std::string_view command, Trust trust);

/// Keeps out numbers that only look like a release of CUDA.
bool is_plausible_cuda(const Version& version);

}  // namespace cudaenv
