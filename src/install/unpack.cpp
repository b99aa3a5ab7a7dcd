#include "cudaenv/install/unpack.hpp"

#include "cudaenv/install/tree_shape.hpp"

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
  return shape_of(*job.plan->package).layout(*job.plan, *job.archive, platform);
}

/// A `.conda` is a zip of two tars, which unpack into one folder.
void unpack_conda(ArchiveReader& zip, UnpackLimits& limits, TreeWriter& writer,
                  const Layout& layout) {
  while (const auto member = zip.next()) {
    if (member->path.ends_with(".tar.zst")) {
      ArchiveReader tar(zip, limits);
      writer.add_all(tar, layout);
    }
  }
}

void unpack_stream(ByteSource& bytes, Job& job, DecoderShare share, const UnpackContext& context) {
  const Platform& platform = context.platform;
  remove_tree(job.folder);
  TreeWriter writer(job.folder, context.hashes.while_writing());
  MemberFilter filter(*job.plan, *job.archive, job.held);
  UnpackLimits limits(share);
  const bool is_from_conda = job.archive->packaging == Packaging::conda;
  if (is_from_conda || job.archive->packaging == Packaging::redist) {
    ArchiveReader reader(bytes, limits);
    const Layout layout = filter.around(layout_for(job, platform));
    if (is_from_conda && job.archive->format == "conda") {
      unpack_conda(reader, limits, writer, layout);
    } else {
      writer.add_all(reader, layout);
    }

  } else {
    unpack_runfile(bytes, limits, writer, filter, platform);
    if (job.archive->parts.empty() && job.archive->left_out.empty()) {
      throw Error(k_bad_file, "its layout is not one that cudaenv recognises")
          .with_hint("nothing was installed; please report this with the file's name");
    }
  }
  job.outward_links = writer.finish();
}

void fetch_and_unpack(Plan& plan, std::vector<Job>& jobs, const UnpackContext& context) {
  const unsigned cores = decoding_cores();
  const std::uint64_t total = std::max<std::uint64_t>(download_size(plan.archives), 1);
  DecoderMemory memory(cores);
  const auto take_stream = [&](std::size_t index, ByteSource& bytes) {
    const Archive& archive = plan.archives[index];
    // An archive that would outlast the others gets as many threads as it takes to keep up.
    const auto threads =
        static_cast<unsigned>(((archive.size.value_or(total) * cores) + total - 1) / total);
    unpack_stream(bytes, jobs[index], {threads, &memory, !archive.sha256.empty()}, context);
  };
  const auto take_folder = [&](std::size_t index, const Path& folder, const auto& hashes,
                               Reuse reuse) {
    Job& job = jobs[index];
    remove_tree(job.folder);

    for (const auto& [file, sha256] : hashes) {
      context.hashes.note(file, sha256);
    }
    TreeWriter writer(job.folder, context.hashes.while_writing());
    MemberFilter filter(plan, *job.archive, job.held);
    writer.add_folder(folder, filter.around(layout_for(job, context.platform)), reuse);
    job.outward_links = writer.finish();
  };
  context.source.fetch(plan.archives, {context.downloads, cores, take_stream, take_folder});
}

}  // namespace

Path unpack_archives(Plan& plan, const Plan* earlier, const UnpackContext& context) {
  // A patch also applies to the components that the tree has already.
  for (const std::string& component : earlier != nullptr ? earlier->components : Strings()) {
    add_unique(plan.components, component);
  }
  std::vector<Job> jobs;
  for (Archive& archive : plan.archives) {
    jobs.push_back({&plan, &archive,
                    earlier != nullptr ? earlier->find_archive(archive.component) : nullptr,
                    context.staging / std::to_string(jobs.size())});
  }
  fetch_and_unpack(plan, jobs, context);
  Path tree = context.staging / "tree";
  make_directories(tree);
  for (const Job& job : jobs) {
    failing_in(job.archive->file_name(), [&] { merge_tree(job.folder, tree); });
  }
  for (const Job& job : jobs) {
    refuse_writes_through(job.outward_links, tree);
  }
  return tree;
}

}  // namespace cudaenv
