#include "cudaenv/binary/library_needs.hpp"

#include "cudaenv/model/library_name.hpp"

namespace cudaenv {
namespace {

/// Many libraries hold the names of a profiler's or of NCCL, and work without.
bool is_worth_a_download(const std::string& name) {
  return contains(Strings{"cuda_cudart", "cuda_nvrtc", "cudnn", "libcublas", "libcufft",
                          "libcurand", "libcusolver", "libcusparse"},
                  read_library_name(name).owner);
}

std::vector<Version> plausible_toolkits(const std::string& name) {
  // CUPTI has been numbered by the year.
  return filtered(toolkits_with(name), [](auto& each) { return each.part(0) < 2000; });
}

void add_need(LibraryNeeds& needs, LibraryNeed need) {
  LibraryNeed* same = find_first(needs, [&](const LibraryNeed& each) {
    return each.name == need.name && each.user == need.user && each.paths == need.paths &&
           each.toolkits == need.toolkits && each.kind == need.kind;
  });
  if (same != nullptr) {
    same->symbols.merge(need.symbols);
  } else {
    needs.push_back(std::move(need));
  }
}

}  // namespace

FileNeeds FileNeeds::of(const Elf& elf, Strings opened) {
  FileNeeds file{linkage_of(elf)};
  std::erase_if(file.linkage.needed, std::not_fn(is_nvidia_library));
  const bool tries_soname =
      contains(opened, "libcuda.so.1") || contains(file.linkage.needed, "libcuda.so.1");
  // A name without a number does not say which release it is for.
  file.opened = filtered(std::move(opened), [&](const std::string& name) {
    return name == "libcuda.so.1" || (name == "libcuda.so" && !tries_soname) ||
           (is_nvidia_library(name) && !name.ends_with(".so") &&
            !read_library_name(name).owner.empty());
  });
  std::erase_if(file.opened, [&](auto& name) { return contains(file.linkage.needed, name); });
  if (!file.linkage.needed.empty()) {
    file.imports = imports_of(elf);
  }
  return file;
}

void add_needs(LibraryNeeds& needs, const FileNeeds& file, const LibraryNeed& base) {
  // The name of cuDNN does not say which CUDA it is for, but those beside it do.
  const auto all = collect(file.linkage.needed, plausible_toolkits);
  const auto* telling = find_first(all, [](auto& each) { return each.size() == 1; });
  const auto add = [&](const std::string& name, NeedKind kind) {
    LibraryNeed need = base;
    need.name = name;
    need.kind = std::max(kind, base.kind);
    need.toolkits = plausible_toolkits(name);
    if (telling != nullptr && need.toolkits.size() != 1 && !is_driver_library(name)) {
      need.toolkits = *telling;
    }
    need.symbols = file.imports.contains(name) ? file.imports.at(name) : Symbols();
    add_need(needs, std::move(need));
  };
  for (const std::string& name : file.linkage.needed) {
    const std::string owner = read_library_name(name).owner;
    if (base.kind == NeedKind::at_start || !owner.empty() || is_driver_library(name)) {
      // TensorRT is one provider among others, and has a licence of its own.
      add(name, base.kind != NeedKind::at_start && owner == "tensorrt" ? NeedKind::optional
                                                                       : NeedKind::at_start);
    }
  }
  for (const std::string& name : file.opened) {
    add(name, is_worth_a_download(name) ? NeedKind::by_name : NeedKind::optional);
  }
}

}  // namespace cudaenv
