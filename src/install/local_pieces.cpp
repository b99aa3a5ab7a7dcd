#include "cudaenv/install/local_pieces.hpp"

#include "cudaenv/base/interrupt.hpp"
#include "cudaenv/install/library_files.hpp"
#include "cudaenv/install/toolkit_packages.hpp"
#include "cudaenv/net/sha256.hpp"
#include "cudaenv/store/venv.hpp"

namespace cudaenv {
namespace {

Error not_recognised() {
  return Error(k_bad_file, "it contains no CUDA toolkit, patch or library that cudaenv recognises")
      .with_hint(
          "--from takes a runfile, a redist archive, a toolkit's .debs, or a library as .tgz, "
          ".tar.xz, .deb, "
          ".rpm, .whl or a folder");
}

Error for_the_other_system() {
  return Error(k_bad_file, "it is the build for {}", k_other_system.name)
      .with_hint("download the one for {}", k_own_system.name);
}

void refuse_non_archives(const std::string& start) {
  if (start.empty()) {
    throw Error(k_bad_file, "it is empty")
        .with_hint("the download did not finish; download it again");
  }
  if (start.starts_with("MZ")) {
    throw Error(k_bad_file, "it is an installer for Windows, and cudaenv never runs one")
        .with_hint(
            "on Windows, run it yourself and then `cudaenv link`; or install without --from");
  }
  if (!k_own_system.is_posix && start.starts_with("#!")) {
    throw for_the_other_system();
  }
  if (trim(replace_all(start, "\xEF\xBB\xBF", "")).starts_with('<')) {
    throw Error(k_bad_file,
                "it is an HTML page, most likely NVIDIA's login page, and not a download")
        .with_hint("log in with a browser and download it there, or install without --from");
  }
}

/// The toolkit's component in a redist archive's top folder:
/// libcublas-linux-x86_64-12.4.5.8-archive.
std::optional<Archive> redist_component(const std::string& folder, const Platform& platform) {
  const Strings words = split(folder, '-');
  if (words.size() != 5 || words[4] != "archive") {
    return std::nullopt;
  }
  if (const std::string built_for = words[1] + "-" + words[2];
      built_for != platform.name && built_for != "linux-all") {
    throw Error(k_bad_file, "it is for {}, and this is {}", excerpt(built_for), platform.name)
        .with_hint("download the archive for this platform");
  }
  const bool of_library = contains(all_packages(), words[0], &Package::redist_component);
  const Component* known = recognise_component(words[0]);
  if (known != nullptr && known->role == Role::driver) {
    throw Error(k_bad_file, "it is driver software, which cudaenv never puts in a toolkit")
        .with_hint("`cudaenv driver` says how to get a driver");
  }
  return of_library ? std::nullopt : std::optional(Archive{words[0], words[3], {}, ""});
}

class Unpacker {
 public:
  Unpacker(const Plan& wanted, Path scratch, Platform platform, FileHashes& hashes)
      : m_wanted(&wanted),
        m_scratch(std::move(scratch)),
        m_platform(std::move(platform)),
        m_hashes(&hashes),
        m_toolkit(wanted, m_scratch / "packages", m_platform) {}

  std::optional<Piece> toolkit_of_packages() { return m_toolkit.finish(m_first_package); }

  std::vector<Piece> unpack(const Path& file, bool may_be_empty, Reporter& reporter) {
    m_found.clear();
    m_has_part = false;
    if (is_folder(file)) {
      unpack_folder(real_path(file));
    } else {
      unpack_file(file, reporter);
    }
    if (m_has_part && m_first_package.empty()) {
      m_first_package = file;
    }
    // A set of packages has some that hold only dependencies or documents.
    if (m_found.empty() && !m_has_part &&
        !(may_be_empty && matches_any(file.filename().string(), {"*.deb", "*.rpm", "*.whl"}))) {
      throw not_recognised();
    }
    for (Piece& piece : m_found) {
      piece.file = file;
      piece.archive.url = file.filename().string();
      piece.clues.push_back(file.filename());
    }
    return m_found;
  }

 private:
  using Filler = std::function<void(Piece&, TreeWriter&, MemberFilter&)>;

  /// Has `fill` write a new piece, which is kept if it is of a known package. Returns its tree.
  Path add_piece(const Filler& fill) {
    Piece piece;
    piece.tree = m_scratch / std::to_string(m_folders++);
    MemberFilter filter(*m_wanted, piece.archive, nullptr);
    TreeWriter writer(piece.tree, m_hashes->while_writing());
    fill(piece, writer, filter);
    writer.finish();
    if (piece.package != nullptr) {
      m_found.push_back(piece);
    }
    return piece.tree;
  }

  void unpack_file(const Path& file, Reporter& reporter) {
    const auto start = is_file(file) ? read_file(file, 512) : std::nullopt;
    if (!start) {
      throw Error(k_not_found, "there is no such file")
          .with_hint("check the path; quote one that has spaces");
    }
    refuse_non_archives(*start);
    File opened(file);
    Sha256 hash;
    const std::uint64_t size = fs::file_size(file);
    Tap bytes(opened, [&, done = std::uint64_t{0}](std::string_view block) mutable {
      throw_if_interrupted();
      hash.update(block);
      reporter.progress(file.filename(), done += block.size(), size);
    });
    m_limits = UnpackLimits({.threads = decoding_cores()});
    if (start->starts_with("#!")) {
      unpack_toolkit([&](Piece& piece, TreeWriter& writer, MemberFilter& filter) {
        piece.clues = unpack_runfile(bytes, m_limits, writer, filter, m_platform);
      });
    } else {
      // An rpm starts with its own name and version.
      const bool is_rpm = start->starts_with(k_rpm_magic) && start->size() > 76;
      unpack_package(bytes, is_rpm ? start->substr(10, 66) : "");
    }
    bytes.drain();
    const std::string sha256 = hash.finish();
    reporter.finished(file.filename());
    const bool is_tarball = start->starts_with("\x1F\x8B") || is_xz(*start);
    for (Piece& piece : m_found) {
      piece.archive.sha256 = sha256;
      piece.archive.size = size;
      piece.is_plain_tar = is_tarball && m_found.size() == 1;
    }
  }

  void unpack_debian(const Path& usr) {
    unpack_toolkit([&](Piece&, TreeWriter& writer, MemberFilter& filter) {
      const Layout standard = toolkit_root_layout(filter, m_platform);
      const auto layout = [&](const std::string& path) {
        const Placement flat = from_debian(path, m_platform);
        // A link may lead to a package that was not unpacked.
        return flat && fs::exists(usr / path) ? standard(*flat) : std::nullopt;
      };
      writer.add_folder(usr, layout, Reuse::copy);
    });
    if (!m_found.empty() && is_file(m_found.back().tree / "bin/nvcc")) {
      write_debian_profile(m_found.back().tree);
    }
  }

  void unpack_folder(const Path& folder) {
    const std::string name = folder.filename();
    if (!k_own_system.is_posix && is_file(folder / k_own_system.nvcc) &&
        is_file(folder / "include/cuda.h")) {
      throw Error(k_unsupported, "on Windows, a toolkit's folder is used where it is")
          .with_hint("give it to `cudaenv link`");
    }
    if (const auto usr = debian_usr(folder)) {
      unpack_debian(*usr);
      return;
    }
    if (is_file(folder / "bin/nvcc") && is_file(folder / "include/cuda.h")) {
      unpack_toolkit([&](Piece&, TreeWriter& writer, MemberFilter& filter) {
        writer.add_folder(folder, toolkit_root_layout(filter, m_platform), Reuse::copy);
      });
      return;
    }
    // From a folder that holds other software too, a library's files are taken by their names.
    const bool is_shared =
        is_folder(folder / "conda-meta") || is_file(folder / "include/stdio.h") || venv_at(folder);
    add_piece([&](Piece& piece, TreeWriter& writer, MemberFilter& filter) {
      const Layout own = filter.around(package_layout(piece));
      const auto layout = [&](const std::string& path) {
        const bool is_wanted = !is_shared || library_owning(Path(path).filename()) != nullptr;
        return is_wanted ? own(name + "/" + path) : std::nullopt;
      };
      writer.add_folder(folder, layout, Reuse::copy);
    });
  }

  void unpack_toolkit(const Filler& fill) {
    add_piece([&](Piece& piece, TreeWriter& writer, MemberFilter& filter) {
      piece.archive.component = toolkit_package().name;
      fill(piece, writer, filter);
      const bool whole =
          is_file(piece.tree / "targets" / m_platform.target / "include/cuda_runtime.h");
      piece.form = whole ? Piece::Form::toolkit : Piece::Form::patch;
      piece.archive.packaging = whole ? Packaging::runfile : Packaging::patch;
      if (is_folder(piece.tree / "targets") || is_folder(piece.tree / "bin") ||
          !piece.archive.left_out.empty()) {
        piece.package = &toolkit_package();
      }
    });
  }

  void unpack_package(ByteSource& bytes, const std::string& name) {
    const Path tree = add_piece([&](Piece& piece, TreeWriter& writer, MemberFilter& filter) {
      piece.clues = {name};
      const Layout own = filter.around(package_layout(piece));
      read_members(bytes, piece, writer, [&](const std::string& path) {
        const Placement in_toolkit = m_toolkit.place(path);
        return in_toolkit ? in_toolkit : own(path);
      });
    });
    m_has_part = m_toolkit.take(tree) || m_has_part;
  }

  void read_members(ByteSource& bytes, Piece& piece, TreeWriter& writer, const Layout& layout) {
    ArchiveReader reader(bytes, m_limits);
    while (const auto member = reader.next()) {
      const std::string path = member->kind == Member::Kind::file ? member->path : "";
      if (path.starts_with("data.tar") || path.starts_with("control.tar")) {
        read_members(reader, piece, writer, layout);
      } else if (k_own_system.uses_dlls ? matches_glob(path, "*.so.[0-9]*")
                                        : piece.package == nullptr && path.ends_with(".dll")) {
        throw for_the_other_system();
      } else if (path == "control") {
        piece.clues.push_back(reader.read_up_to(1024));
      } else if (path.ends_with(".deb") || path.ends_with(".rpm")) {
        unpack_package(reader, Path(path).filename());
      } else {
        writer.add(*member, reader, layout);
      }
    }
  }

  /// A layout that learns what `piece` is from the first member that tells.
  Layout package_layout(Piece& piece) const {
    return [&piece, this](const std::string& path) -> Placement {
      const std::string top = Head(path).first;
      if (!contains(piece.clues, top)) {
        piece.clues.push_back(top);
        if (const auto component =
                piece.package == nullptr ? redist_component(top, m_platform) : std::nullopt) {
          piece.form = Piece::Form::component;
          piece.package = &toolkit_package();
          piece.archive = *component;
        }
      }
      if (piece.form == Piece::Form::component) {
        return component_layout(piece.archive, m_platform)(path);
      }
      if (piece.package == nullptr) {
        piece.package = library_owning(Path(path).filename());
      }
      // The build is not known yet, so a folder for each CUDA is kept.
      return path;
    };
  }

  const Plan* m_wanted;
  Path m_scratch;
  Platform m_platform;
  FileHashes* m_hashes;
  ToolkitPackages m_toolkit;
  Path m_first_package;
  bool m_has_part = false;
  UnpackLimits m_limits;
  std::size_t m_folders = 0;
  std::vector<Piece> m_found;
};

}  // namespace

std::vector<Piece> unpack_local_files(const std::vector<Path>& files, const Plan& wanted,
                                      const Path& scratch, const Platform& platform,
                                      FileHashes& hashes, Reporter& reporter) {
  Unpacker unpacker(wanted, scratch, platform, hashes);
  std::vector<Piece> pieces;
  for (const Path& file : files) {
    failing_in(file, [&] { append(pieces, unpacker.unpack(file, files.size() > 1, reporter)); });
  }
  if (auto toolkit = unpacker.toolkit_of_packages()) {
    pieces.push_back(std::move(*toolkit));
  }
  if (pieces.empty()) {
    throw not_recognised().in(files.front());
  }
  return pieces;
}

}  // namespace cudaenv
