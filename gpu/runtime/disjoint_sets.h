#pragma once

#include <algorithm>

#include "gpu/runtime/atomics.h"

namespace vergence {

/// Lock-free union-find. The root of a set is its least member, whatever the order of the unions.
struct DisjointSets {
  int* parents;  ///< A lesser member of the same set; a root has itself.

  VERGENCE_HD int root_of(int member) const {
    int parent = atomic_load(parents[member]);
    while (parent != member) {
      const int grandparent = atomic_load(parents[parent]);
      if (grandparent != parent) atomic_store(parents[member], grandparent);
      member = parent;
      parent = grandparent;
    }
    return member;
  }

  VERGENCE_HD void unite(int a, int b) const {
    a = root_of(a);
    b = root_of(b);
    while (a != b) {
      const int later = std::max(a, b);
      b = std::min(a, b);
      a = atomic_replace(parents[later], later, b);
      if (a == later) return;
    }
  }
};

}  // namespace vergence
