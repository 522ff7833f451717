#pragma once

#include "app/source/folder_search.h"

namespace vergence {

/// What --layout says; at most one of the two.
struct GivenLayout {
  std::optional<Packing> packing{};
  GivenMarks marks{};
};

/// Goes by names first, and looks at pixels only where they do not tell.
SharedSource open_folder(const Path& folder, const GivenLayout& given);

}  // namespace vergence
