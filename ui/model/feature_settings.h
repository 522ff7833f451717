#pragma once

#include <algorithm>
#include <any>
#include <map>
#include <typeindex>

namespace vergence {

/// The display settings that features keep for themselves: one value of each type. A value that was never
/// edited is the type's default.
class FeatureSettings {
 public:
  template <class T>
  T get() const {
    const auto found = entries_.find(typeid(T));
    return found != entries_.end() ? std::any_cast<T>(found->second.value) : T();
  }

  template <class T>
  T& edit() {
    const auto is_same = [](const FeatureSettings& a, const FeatureSettings& b) {
      return a.get<T>() == b.get<T>();
    };
    return std::any_cast<T&>(entries_.try_emplace(typeid(T), Entry{T(), is_same}).first->second.value);
  }

  bool operator==(const FeatureSettings& other) const {
    const auto is_same = [&](const auto& entry) { return entry.second.is_same(*this, other); };
    return std::ranges::all_of(entries_, is_same) && std::ranges::all_of(other.entries_, is_same);
  }

 private:
  struct Entry {
    std::any value;
    bool (*is_same)(const FeatureSettings&, const FeatureSettings&);
  };

  std::map<std::type_index, Entry> entries_;
};

}  // namespace vergence
