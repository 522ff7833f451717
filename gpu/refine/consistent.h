#pragma once

#include "gpu/refine/maps.h"
#include "gpu/runtime/bitmap.h"

namespace vergence {

struct IsConsistent {
  ImageView<const uint8_t> classes;

  VERGENCE_HD bool operator()(int x, int y) const { return classes.row(y)[x] == kConsistent; }
};

inline Bitmap mark_consistent(Device& device, const OutlierMap& classes) {
  return mark_pixels(device, 0, classes.width(), classes.height(), IsConsistent{classes.view()});
}

}  // namespace vergence
