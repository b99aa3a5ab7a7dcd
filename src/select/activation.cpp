#include "cudaenv/select/activation.hpp"

// The undo variable is records joined by ';', each of fields joined by ',':
//   1,<digest of the environment>       the schema, always first
//   value,NAME,<ours>[,<earlier>]       with no earlier value, NAME was unset
//   list,NAME,set|unset,<entry>...      the entries that were put in front

namespace cudaenv {
namespace {

using Record = Strings;

constexpr const char* k_schema = "1";

constexpr std::array<std::pair<const char*, const char*>, 4> k_escapes{
    {{"%", "%25"}, {",", "%2C"}, {";", "%3B"}, {"\n", "%0A"}}};

std::string encode(std::vector<Record> records) {
  Strings encoded;
  for (Record& record : records) {
    for (std::string& field : record) {
      for (const auto& [plain, escaped] : k_escapes) {
        if (contains_text(field, plain)) {
          field = replace_all(field, plain, escaped);
        }
      }
    }
    encoded.push_back(join(record, ","));
  }
  return join(encoded, ";");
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
  Strings facts;
  for (const auto& [name, value] : environment.values) {
    facts.insert(facts.end(), {name, value});
  }
  for (const auto& [name, entries] : environment.leading_entries) {
    facts.insert(facts.end(), {name, as_list(entries)});
  }
  return {k_schema, fingerprint(join(facts, "\n"))};
}

Record set_value(Variables& variables, const std::string& name, const std::string& value) {
  Record record{"value", name, value};
  if (variables.contains(name)) {
    record.push_back(variables[name]);
  }
  variables[name] = value;
  return record;
}

Record lead_list(Variables& variables, const std::string& name, Strings entries) {
  Record record{"list", name, variables.contains(name) ? "set" : "unset"};
  // nvcc needs the system's folders to find g++.
  if (name == "PATH" && !variables.contains(name)) {
    append(entries, split(k_default_path, k_list_separator));
  }
  const Strings existing = list_in(variables, name);
  if (!existing.empty() && !entries.empty() && entries.back() == existing.front()) {
    entries.pop_back();
  }
  append(record, entries);
  append(entries, existing);
  variables[name] = as_list(entries);
  return record;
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
  if (!variables.contains(name)) {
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
  std::vector<Record> records{header_for(environment)};
  for (const auto& [name, value] : environment.values) {
    records.push_back(set_value(variables, name, value));
  }
  for (const auto& [name, value] : environment.corrections) {
    if (!value_of(variables, name).empty()) {
      records.push_back(set_value(variables, name, value));
    }
  }
  for (const auto& [name, entries] : environment.leading_entries) {
    // Where INCLUDE or LIB is set, clang no longer looks for Visual Studio by itself.
    if (k_own_system.is_posix || variables.contains(name) ||
        (name != k_own_system.header_path && name != k_own_system.link_path)) {
      records.push_back(lead_list(variables, name, entries));
    }
  }
  variables[k_undo_variable] = encode(std::move(records));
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
