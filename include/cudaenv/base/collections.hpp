#pragma once

#include <algorithm>
#include <functional>
#include <vector>

namespace cudaenv {

/// The first element that passes `test`; null if none does.
template <typename Range, typename Test>
auto* find_first(Range& range, Test test) {
  const auto found = std::ranges::find_if(range, test);
  return found == range.end() ? nullptr : &*found;
}

/// The first element whose `key` is `value`; null if there is none.
template <typename Range, typename Value, typename Key = std::identity>
auto* find_by(Range& range, const Value& value, Key key = {}) {
  return find_first(range, [&](const auto& each) { return std::invoke(key, each) == value; });
}

template <typename Range, typename Value, typename Key = std::identity>
bool contains(const Range& range, const Value& value, Key key = {}) {
  return find_by(range, value, key) != nullptr;
}

/// What `make` gives for each element.
template <typename Range, typename Make>
auto collect(const Range& range, Make make) {
  std::vector<std::decay_t<std::invoke_result_t<Make, decltype(*range.begin())>>> made;
  std::ranges::transform(range, std::back_inserter(made), make);
  return made;
}

template <typename Value>
std::vector<const Value*> addresses_of(const std::vector<Value>& values) {
  return collect(values, [](const Value& each) { return &each; });
}

template <typename Value, typename Range>
void append(std::vector<Value>& values, const Range& more) {
  values.insert(values.end(), more.begin(), more.end());
}

template <typename Value>
void add_unique(std::vector<Value>& values, const Value& value) {
  if (!contains(values, value)) {
    values.push_back(value);
  }
}

/// As `collect`, with each value once.
template <typename Range, typename Make = std::identity>
auto distinct(const Range& range, Make make = {}) {
  decltype(collect(range, make)) made;
  for (const auto& each : range) {
    add_unique(made, std::invoke(make, each));
  }
  return made;
}

/// The elements that pass `test`.
template <typename Value, typename Test>
std::vector<Value> filtered(std::vector<Value> values, Test test) {
  std::erase_if(values, std::not_fn(test));
  return values;
}

}  // namespace cudaenv
