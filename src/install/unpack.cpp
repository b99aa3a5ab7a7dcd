#include "cudaenv/install/unpack.hpp"

#include "cudaenv/base/file_lock.hpp"
#include "cudaenv/base/parallel.hpp"
#include "cudaenv/catalog/checked_download.hpp"
#include "cudaenv/install/decoder_turns.hpp"
#include "cudaenv/install/library_files.hpp"
#include "cudaenv/install/runfile_layout.hpp"
#include "cudaenv/net/url.hpp"

namespace cudaenv {
namespace {

/// One archive on its way into a folder of its own, so that no two threads share a file.
struct Job {
  const Plan* plan;
  Archive* archive;
  const Archive* held;
  Path folder;
  Strings outward_links{};
};

Layout layout_for(const Job& job, const Platform& platform) {
  const Plan& plan = *job.plan;
  return plan.package->is_toolkit() ? component_layout(*job.archive, platform)
                                    : library_layout(*plan.package, plan.name.cuda);
}

void unpack_stream(ByteSource& bytes, Job& job, DecoderShare share, const Workshop& workshop) {
  const Platform& platform = workshop.platform;
  fs::remove_all(job.folder);
  TreeWriter writer(job.folder, workshop.hashes->while_writing());
  Sieve sieve(*job.plan, *job.archive, job.held);
  Allowance allowance(share);
  if (job.archive->packaging == Packaging::redist) {
    ArchiveReader reader(bytes, allowance);
    writer.add_all(reader, sieve.around(layout_for(job, platform)));
  } else {
    unpack_runfile(bytes, allowance, writer, sieve, platform);
    if (job.archive->parts.empty() && job.archive->left_out.empty()) {
      throw Error("its tree is not one that cudaenv recognises")
          .with_hint("nothing was installed; please report this with the file's name");
    }
  }
  job.outward_links = writer.finish();
}

void download_in_parallel(std::vector<Job>& all, const Workshop& workshop) {
  std::vector<Job*> jobs;
  std::ranges::transform(all, std::back_inserter(jobs), [](Job& job) { return &job; });
  std::ranges::sort(jobs, std::greater(), [](const Job* job) { return job->archive->size; });
  const unsigned cores = decoding_cores();
  const std::uint64_t total =
      std::max<std::uint64_t>(download_size(jobs.front()->plan->archives), 1);
  DecoderMemory memory(cores);
  DecoderTurns turns(jobs.size(), cores);
  in_parallel(jobs.size(), std::max(cores, 3U), [&](std::size_t index) {
    Job& job = *jobs[index];
    Archive& archive = *job.archive;
    // An archive that would outlast the others gets as many threads as it takes to keep up.
    const auto threads =
        static_cast<unsigned>(((archive.size.value_or(total) * cores) + total - 1) / total);
    const auto unpack = [&](ByteSource& bytes) {
      unpack_stream(bytes, job, {threads, &memory, !archive.sha256.empty()}, workshop);
    };
    const auto pace = [&](std::uint64_t done, std::uint64_t ready) {
      turns.await_turn(index, std::max(archive.size.value_or(0), done + ready) - done);
      if (ready == 0) {
        turns.step_aside(index);
      }
    };
    archive.sha256 = download_checked(
        archive, workshop.downloads / fmt::format("{}-{}.part", archive.component, archive.sha256),
        workshop.catalog->network(), *workshop.reporter, {unpack, pace});
  });
}

// micromamba has checked and unpacked the packages already, so their files are only linked.
void link_conda_packages(std::vector<Job>& jobs, const std::vector<Archive>& archives,
                         const Workshop& workshop) {
  Micromamba& micromamba = workshop.catalog->micromamba();
  const FileLock lock(micromamba.lock_file(), "downloading from conda-forge", *workshop.reporter);
  const std::vector<Path> folders = micromamba.fetch(archives);
  in_parallel(jobs.size(), available_cores(), [&](std::size_t index) {
    Job& job = jobs[index];
    for (const auto& [file, sha256] : listed_hashes(folders[index])) {
      workshop.hashes->note(file, sha256);
    }
    TreeWriter writer(job.folder, workshop.hashes->while_writing());
    Sieve sieve(*job.plan, *job.archive, job.held);
    writer.add_folder(folders[index], sieve.around(layout_for(job, workshop.platform)),
                      micromamba.keeps_packages() ? Reuse::share : Reuse::take);
    job.outward_links = writer.finish();
    workshop.reporter->finished(archives[index].component);
  });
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
  for (const Job& job : jobs) {
    refuse_writes_through(job.outward_links, tree);
  }
  return tree;
}

}  // namespace cudaenv
