#include "cudaenv/install/unpack.hpp"

#include <atomic>
#include <thread>

#include "cudaenv/base/file_lock.hpp"
#include "cudaenv/install/library_files.hpp"
#include "cudaenv/install/runfile_layout.hpp"
#include "cudaenv/net/download.hpp"
#include "cudaenv/net/url.hpp"

namespace cudaenv {
namespace {

/// One archive on its way into a folder of its own, so that no two threads share a file.
struct Job {
  const Plan* plan;
  Archive* archive;
  const Archive* held;
  Path folder;
};

Layout layout_for(const Job& job, const Platform& platform) {
  const Plan& plan = *job.plan;
  return plan.package->is_toolkit() ? component_layout(*job.archive, platform)
                                    : library_layout(*plan.package, plan.name.cuda);
}

bool is_accepted(const Archive& archive, const std::string& sha256) {
  return archive.sha256.empty() || archive.sha256 == sha256 ||
         contains(archive.earlier_uploads, sha256);
}

void unpack_stream(ByteSource& bytes, const Job& job, const Platform& platform) {
  fs::remove_all(job.folder);
  TreeWriter writer(job.folder);
  Sieve sieve(*job.plan, *job.archive, job.held);
  if (job.archive->packaging == Packaging::redist) {
    ArchiveReader reader(bytes);
    writer.add_all(reader, sieve.around(layout_for(job, platform)));
  } else {
    unpack_runfile(bytes, writer, sieve, platform);
    if (job.archive->parts.empty() && job.archive->left_out.empty()) {
      throw Error("its tree is not one that cudaenv recognises")
          .with_hint("nothing was installed; please report this with the file's name");
    }
  }
  writer.finish();
}

/// Unpacks while downloading, and returns the sha256 of what came.
std::string download_once(const Job& job, const Workshop& workshop, const Path& partial,
                          const std::atomic<bool>& cancelled) {
  const Archive& archive = *job.archive;
  Download download(workshop.catalog->network(), archive.url, partial, [&](std::uint64_t done) {
    if (cancelled) {
      throw Error("another archive has failed");
    }
    workshop.reporter->progress(archive.component, done, archive.size);
  });
  try {
    unpack_stream(download, job, workshop.platform);
  } catch (const Error& error) {
    if (download.broken() || error.failure() == Failure::interrupted) {
      throw;
    }
    // Wrong bytes explain any fault in them, and fetching again may mend it.
    if (std::string sha256 = download.finish(); !is_accepted(archive, sha256)) {
      return sha256;
    }
    throw error.in(file_name_of(archive.url));
  }
  return download.finish();
}

void download_checked(const Job& job, const Workshop& workshop,
                      const std::atomic<bool>& cancelled) {
  Archive& archive = *job.archive;
  const Path partial =
      workshop.downloads / fmt::format("{}-{}.part", archive.component, archive.sha256);
  // With no hash, nothing would tell whether an earlier part is of the same file.
  if (archive.sha256.empty()) {
    fs::remove(partial);
  }
  std::string received;
  for (int attempt = 0; attempt < 2; ++attempt) {
    received = download_once(job, workshop, partial, cancelled);
    if (is_accepted(archive, received)) {
      archive.sha256 = received;
      workshop.reporter->finished(archive.component);
      return;
    }
    fs::remove(partial);
  }
  throw Error("{} has the wrong sha256, twice\n  expected {}\n  received {}",
              without_credentials(archive.url), archive.sha256, received)
      .with_hint("the server or a proxy holds a damaged or changed file; nothing was installed");
}

void download_in_parallel(std::vector<Job> jobs, const Workshop& workshop) {
  std::ranges::sort(jobs, std::greater(), [](const Job& job) { return job.archive->size; });
  std::atomic<std::size_t> next{0};
  std::atomic<bool> cancelled{false};
  std::exception_ptr first_failure;
  const auto work = [&] {
    try {
      for (std::size_t index = next++; index < jobs.size() && !cancelled; index = next++) {
        download_checked(jobs[index], workshop, cancelled);
      }
    } catch (...) {
      if (!cancelled.exchange(true)) {
        first_failure = std::current_exception();
      }
    }
  };
  {
    std::vector<std::jthread> workers(std::clamp(std::thread::hardware_concurrency(), 3U, 8U));
    for (std::jthread& worker : workers) {
      worker = std::jthread(work);
    }
  }
  if (first_failure) {
    std::rethrow_exception(first_failure);
  }
}

// micromamba has checked and unpacked the packages already, so their files are only linked.
void link_conda_packages(const std::vector<Job>& jobs, const std::vector<Archive>& archives,
                         const Workshop& workshop) {
  Micromamba& micromamba = workshop.catalog->micromamba();
  const FileLock lock(micromamba.lock_file(), [&] {
    workshop.reporter->note("Waiting for another cudaenv that is downloading from conda-forge.");
  });
  const std::vector<Path> folders = micromamba.fetch(archives);
  for (std::size_t index = 0; index < jobs.size(); ++index) {
    TreeWriter writer(jobs[index].folder);
    Sieve sieve(*jobs[index].plan, *jobs[index].archive, jobs[index].held);
    writer.add_folder(folders[index], sieve.around(layout_for(jobs[index], workshop.platform)),
                      true);
    writer.finish();
    workshop.reporter->finished(archives[index].component);
  }
  micromamba.discard_packages();
}

}  // namespace

Path unpack_archives(Plan& plan, const Plan* earlier, const Workshop& workshop) {
  std::vector<Archive>& archives = plan.archives;
  // A patch also applies to the components that the tree has already.
  for (const std::string& component : earlier != nullptr ? earlier->components : Strings()) {
    add_unique(plan.components, component);
  }
  std::vector<Job> jobs;
  for (Archive& archive : archives) {
    jobs.push_back({&plan, &archive,
                    earlier != nullptr ? earlier->find_archive(archive.component) : nullptr,
                    workshop.staging / std::to_string(jobs.size())});
  }
  if (archives.front().packaging == Packaging::conda) {
    link_conda_packages(jobs, archives, workshop);
  } else {
    download_in_parallel(jobs, workshop);
  }
  Path tree = workshop.staging / "tree";
  make_directories(tree);
  for (const Job& job : jobs) {
    try {
      merge_tree(job.folder, tree);
    } catch (const Error& error) {
      throw error.in(file_name_of(job.archive->url));
    }
  }
  return tree;
}

}  // namespace cudaenv
