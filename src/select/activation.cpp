#include "cudaenv/select/activation.hpp"

// The undo variable is records joined by ';', each of fields joined by ',':
//   1,<digest of the environment>       the schema, always first
//   value,NAME,<ours>[,<earlier>]       with no earlier value, NAME was unset
//   list,NAME,set|unset,<entry>...      the entries that were put in front

namespace cudaenv {
namespace {

using Record = Strings;

constexpr const char* k_schema = "1";
constexpr std::size_t k_usual_undo_size = 8000;

constexpr std::array<std::pair<std::string_view, std::string_view>, 4> k_escapes{
    {{"%", "%25"}, {",", "%2C"}, {";", "%3B"}, {"\n", "%0A"}}};

void add_field(std::string& undo, std::string_view field) {
  undo += ',';
  std::string escaped;
  for (const auto& [plain, escape] : k_escapes) {
    if (field.find(plain.front()) != field.npos) {
      field = escaped = replace_all(field, plain, escape);
    }
  }
  undo += field;
}

std::vector<Record> undo_records(const Variables& variables) {
  std::vector<Record> records;
  for (const std::string& encoded : split(value_of(variables, k_undo_variable), ';')) {
    for (std::string& field : records.emplace_back(split(encoded, ','))) {
      for (auto escape = k_escapes.rbegin(); escape != k_escapes.rend(); ++escape) {
        field = replace_all(field, escape->second, escape->first);
      }
    }
  }
  return records;
}

Record header_for(const Environment& environment) {
  std::size_t digest = 0;
  const auto add = [&](const std::string& text) {
    digest = (digest * 31) + std::hash<std::string>()(text);
  };
  for (const auto& [name, value] : environment.values) {
    add(name);
    add(value);
  }
  for (const auto& [name, entries] : environment.leading_entries) {
    add(name);
    std::ranges::for_each(entries, add);
  }
  return {k_schema, std::to_string(digest)};
}

void set_value(Variables& variables, std::string& undo, const std::string& name,
               const std::string& value) {
  undo += ";value";
  add_field(undo, name);
  add_field(undo, value);
  if (is_set(variables, name)) {
    add_field(undo, variables[name]);
  }
  variables[name] = value;
}

void lead_list(Variables& variables, std::string& undo, const std::string& name, Strings entries) {
  const bool is_new = !is_set(variables, name);
  // nvcc needs the system's folders to find g++.
  if (name == "PATH" && is_new) {
    append(entries, split(k_default_path, k_list_separator));
  }
  std::string& list = variables[name];
  if (!list.empty() && !entries.empty() &&
      entries.back() == list.substr(0, list.find(k_list_separator))) {
    entries.pop_back();
  }
  undo += ";list";
  add_field(undo, name);
  add_field(undo, is_new ? "unset" : "set");
  for (const std::string& entry : entries) {
    add_field(undo, entry);
  }
  if (!list.empty()) {
    entries.push_back(std::move(list));
  }
  list = as_list(entries);
}

void restore_value(Variables& variables, const Record& record) {
  const std::string& name = record[1];
  if (value_of(variables, name) != record[2]) {
    return;
  }
  if (record.size() > 3) {
    variables[name] = record[3];
  } else {
    variables.erase(name);
  }
}

Strings without_one_of_each(Strings entries, const Strings& unwanted) {
  for (const std::string& entry : unwanted) {
    if (const auto found = std::ranges::find(entries, entry); found != entries.end()) {
      entries.erase(found);
    }
  }
  return entries;
}

void restore_list(Variables& variables, const Record& record) {
  const std::string& name = record[1];
  if (!is_set(variables, name)) {
    return;
  }
  const Strings entries =
      without_one_of_each(list_in(variables, name), {record.begin() + 3, record.end()});
  if (entries.empty() && record[2] == "unset") {
    variables.erase(name);
  } else {
    variables[name] = as_list(entries);
  }
}

}  // namespace

Variables activate(Variables variables, const Environment& environment) {
  variables = deactivate(std::move(variables));
  if (environment.empty()) {
    return variables;
  }
  std::string undo = join(header_for(environment), ",");
  undo.reserve(k_usual_undo_size);

  for (const auto& [name, value] : environment.values) {
    set_value(variables, undo, name, value);
  }
  for (const auto& [name, value] : environment.corrections) {
    if (!value_of(variables, name).empty()) {
      set_value(variables, undo, name, value);
    }
  }
  for (const auto& [name, entries] : environment.leading_entries) {
    // Where INCLUDE or LIB is set, clang no longer looks for Visual Studio by itself.
    if (k_own_system.is_posix || is_set(variables, name) ||
        (name != k_own_system.header_path && name != k_own_system.link_path)) {
      lead_list(variables, undo, name, entries);
    }
  }
  variables[k_undo_variable] = std::move(undo);
  return variables;
}

Variables deactivate(Variables variables) {
  for (const Record& record : undo_records(variables)) {
    if (record.size() >= 3 && record[0] == "value") {
      restore_value(variables, record);
    } else if (record.size() >= 3 && record[0] == "list") {
      restore_list(variables, record);
    }
  }
  variables.erase(k_undo_variable);
  return variables;
}

bool is_active(const Variables& variables, const Environment& environment) {
  const std::vector<Record> records = undo_records(variables);
  return records.empty() ? environment.empty() : records.front() == header_for(environment);
}

Strings activated_names(const Variables& variables) {
  const auto is_whole = [](const Record& record) { return record.size() >= 3; };
  return collect(filtered(undo_records(variables), is_whole),
                 [](const Record& record) { return record[1]; });
}

Strings added_to_path(const Variables& variables) {
  for (const Record& record : undo_records(variables)) {
    if (record.size() >= 3 && record[0] == "list" && record[1] == "PATH") {
      return {record.begin() + 3, record.end()};
    }
  }
  return {};
}

std::string switched_path(const std::string& saved, const Variables& from, const Variables& to) {
  Strings entries = added_to_path(to);
  append(entries, without_one_of_each(split(saved, k_list_separator), added_to_path(from)));
  return as_list(entries);
}

Variables without_selectors(Variables variables) {
  variables.erase(k_run_variable);
  for (const Package& package : all_packages()) {
    variables.erase(package.selector_variable());
  }
  return variables;
}

Variables with_selectors(Variables variables, const Specs& specs) {
  for (const Request& request : specs) {
    variables[request.package().selector_variable()] = request.str();
  }
  return variables;
}

}  // namespace cudaenv
