#include "cudaenv/shell/shim_cache.hpp"

#include "cudaenv/base/lookups.hpp"
#include "cudaenv/base/os/holder.hpp"

// After the header, a file has these fields, each ended by NUL: the program; the compiler;
// NAME=VALUE or NAME for each variable that is set or removed; an empty one. The lookups follow.

namespace cudaenv {
namespace {

/// Calls that fall on the same file take turns in it, so the cache cannot grow.
constexpr std::size_t k_shim_cache_files = 256;

/// What a target depends on besides its lookups. Each container notes its own use of a toolkit.
std::size_t key_of(const Root& root, const Path& executable, const std::string& name,
                   const Path& directory) {
  std::string key = join({root.path().native(), executable.native(), name, directory.native(),
                          Holder::this_container()},
                         {"\0", 1});
  for (const std::int64_t mark : identify_file(executable).marks) {
    key.append(1, ' ').append(std::to_string(mark));
  }
  return std::hash<std::string>()(key);
}

std::string_view take_field(std::string_view& text) {
  const std::string_view field = text.substr(0, text.find('\0'));
  text.remove_prefix(std::min(field.size() + 1, text.size()));
  return field;
}

bool is_this_users(const std::string& path) {
  const auto entry = entry_at(path);
  return entry && entry->is_this_users;
}

/// Under sudo, the owner could not replace what was written. In a site root, a private folder would
/// keep its users from copying the root.
bool is_personal(const Root& root) {
  return is_this_users(root.path() / "versions") &&
         (root.path().filename().string().starts_with(".cudaenv") || !others_can_read(root.path()));
}

}  // namespace

ShimCache::ShimCache(const Root& root, const Path& executable, const std::string& name,
                     const Path& directory)
    : m_root(&root),
      m_key(key_of(root, executable, name, directory)),
      m_file(name_in(root.path().native(),
                     "cache/shims/" + std::to_string(m_key % k_shim_cache_files))) {}

ShimTarget ShimCache::target(Variables variables,
                             const std::function<ShimTarget(const Variables&)>& choose) const {
  if (auto kept = load(variables)) {
    return std::move(*kept);
  }
  if (!is_personal(*m_root)) {
    return choose(variables);
  }
  // The key stands for it, so its slow lookups stay out of the log.
  Holder::this_table();
  const LookupLog log(variables);
  ShimTarget chosen = choose(variables);
  if (const std::optional<std::string> lookups = log.text()) {
    try {
      save(chosen, variables, *lookups);
    } catch (const std::runtime_error&) {
      return chosen;  // A root that is full or read-only stops no build.
    }
  }
  return chosen;
}

// It also tells a file that is half written.
std::string ShimCache::header_for(std::string_view body) const {
  return "schema 1 " + std::to_string(m_key ^ std::hash<std::string_view>()(body)) + '\0';
}

std::optional<ShimTarget> ShimCache::load(Variables& variables) const {
  const std::string text = is_this_users(m_file) ? read_or_empty(m_file) : "";
  std::string_view rest = text;
  take_field(rest);
  if (!text.starts_with(header_for(rest))) {
    return std::nullopt;
  }
  const std::string_view program = take_field(rest);
  const std::string_view ccbin = take_field(rest);
  std::vector<std::string_view> changes;
  for (auto change = take_field(rest); !change.empty(); change = take_field(rest)) {
    changes.push_back(change);
  }
  if (!LookupLog::still_holds(rest, variables)) {
    return std::nullopt;
  }
  for (const std::string_view change : changes) {
    const std::string name(change.substr(0, change.find('=')));
    if (name.size() == change.size()) {
      variables.erase(name);
    } else {
      variables[name] = change.substr(name.size() + 1);
    }
  }
  return ShimTarget{std::string(program), std::string(ccbin), std::move(variables)};
}

void ShimCache::save(const ShimTarget& target, const Variables& before,
                     const std::string& lookups) const {
  std::string body = target.program + '\0' + target.ccbin + '\0';
  for (const auto& [name, value] : changes_between(before, target.variables)) {
    body += name;
    if (value) {
      body.append(1, '=').append(*value);
    }
    body += '\0';
  }
  body.append(1, '\0').append(lookups);
  const Path folder = Path(m_file).parent_path();
  make_directories(folder);
  // The files hold the user's own flags, and digests of settings that may have a password.
  make_private(folder);
  write_file(m_file, body.insert(0, header_for(body)));
}

}  // namespace cudaenv
