#pragma once

#include "cudaenv/base/os/file_linker.hpp"
#include "cudaenv/model/plan.hpp"
#include "cudaenv/net/network.hpp"
#include "cudaenv/store/root.hpp"

namespace cudaenv {

struct Release {
  Version version;
  bool runtime_only = false;
  std::vector<Version> built_for{};  ///< A library's toolkits, where they have been asked for.

  bool operator==(const Release& other) const { return version == other.version; }
};

/// Takes archives from a source, several at once, each under its index in the plan.
struct Receiver {
  Path downloads;  ///< Outlives a failed install, so that the next one resumes.
  unsigned cores;
  /// Is called afresh for an archive whose hash has turned out wrong.
  std::function<void(std::size_t, ByteSource&)> take_stream;
  /// For an archive that has been checked and unpacked already; with the hashes of its files.
  std::function<void(std::size_t, const Path&, const std::map<Path, std::string>&, Reuse)>
      take_folder;
};

/// Something that only saves time, or that a killed run has left.
struct Leftover {
  std::string kind;
  Path path;
  Path lock;  ///< Whoever holds this is using it.
};

/// A place that releases come from. Any call may throw an Error that `is_out_of_reach`.
class Source {
 public:
  explicit Source(Provenance provenance) : m_origin(&origin_of(provenance)) {}
  Source(const Source&) = delete;
  Source& operator=(const Source&) = delete;
  virtual ~Source() = default;

  const Origin& origin() const { return *m_origin; }
  /// As in CUDAENV_SOURCE.
  std::string name() const { return m_origin->name; }
  /// For messages: "NVIDIA's server".
  virtual std::string title() const { return m_origin->title; }
  virtual bool carries(const Package& package) const = 0;
  /// Otherwise the next source is asked for a release that this one lacks.
  virtual bool lists_all_of(const Package& /*package*/) const { return true; }
  /// The releases that may match `request`, in any order.
  virtual std::vector<Release> releases(const Request& request) = 0;
  /// Lets `variants` be quick for all of these.
  virtual void prefetch(const Package& /*library*/, const std::vector<Version>& /*releases*/) {}
  /// The toolkits that a library's release was built for on this platform.
  virtual std::vector<Version> variants(const Package& library, const Version& release) = 0;
  /// By how many generations this machine's libstdc++ may be too old for a release.
  virtual std::uint32_t risk_of(const Package& /*library*/, const Version& /*release*/) {
    return 0;
  }
  /// Nothing if the release cannot be had after all. `variant` is empty for a toolkit.
  virtual std::optional<Plan> plan(const Want& want, const Version& release,
                                   const Version& variant) = 0;
  /// Says where the archives of a plan from a lock are. Throws if they are no longer those.
  virtual void locate(Plan& locked) = 0;
  /// The archives that the locked ones do not work without, and that the lock has lost.
  virtual Strings omitted_archives(const Plan& /*locked*/) { return {}; }
  /// Hands over the archives, each checked, and notes the hash that it had.
  virtual void fetch(std::vector<Archive>& archives, const Receiver& receiver) = 0;
  /// Makes the next answers come from the server, not from a cached index.
  virtual void refresh() {}
  /// Whether the user's mirror holds files of this source's.
  virtual bool is_on_mirror() { return true; }
  /// Puts the plan's files into a mirror's folder, and returns how many archives it lacked.
  virtual std::size_t copy_to_mirror(const Plan& plan, const Path& folder) = 0;

 private:
  const Origin* m_origin;
};

struct KnownSource {
  Provenance provenance;
  std::unique_ptr<Source> (*open)(const Situation&, const Network&, Reporter&);
  std::vector<Leftover> (*leftovers)(const Root&) = [](const Root&) {
    return std::vector<Leftover>();
  };
};

/// In the order in which they are asked by default.
const std::vector<KnownSource>& known_sources();
Strings source_names();

}  // namespace cudaenv
