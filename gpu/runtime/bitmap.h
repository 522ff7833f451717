// A bit for each pixel, so that later steps can pass over 32 pixels at a time. A file that includes this is
// among the portable sources.
#pragma once

#include <cstring>

#include "gpu/runtime/for_each.h"
#include "gpu/runtime/image.h"

namespace vergence {

inline constexpr int kWordPixels = 32;

/// A word for each 32 pixels of a row, with the first in its lowest bit. Bits beyond the row's end are 0.
using Bitmap = Image<uint32_t>;

#ifdef __CUDACC__
template <class Test>
struct MarkByBallot {
  Test test;
  int first_x;
  int width;
  ImageView<uint32_t> words;

  __device__ void operator()(int x, int y) const {
    const uint32_t word = __ballot_sync(kAllLanes, x >= first_x && x < width && test(x, y) ? 1 : 0);
    if (x % kWordPixels == 0) words(x / kWordPixels, y) = word;
  }
};

template <class Step>
struct IfMarked {
  ImageView<const uint32_t> words;
  Step step;

  __device__ void operator()(int x, int y) const {
    if ((words(x / kWordPixels, y) >> x % kWordPixels & 1) != 0) step(x, y);
  }
};
#endif

/// Marks the pixels from column `first_x` on for which `test(x, y)` holds. A test without branches
/// vectorises.
template <class Test>
Bitmap mark_pixels(Device& device, int first_x, int width, int height, const Test& test) {
  Bitmap bitmap(device, divide_up(width, kWordPixels), height);
  const ImageView<uint32_t> words = bitmap.writable();
#ifdef __CUDACC__
  if (device.is_cuda()) {
    for_each_on_gpu(device, words.width * kWordPixels, height,
                    MarkByBallot<Test>{test, first_x, width, words});
    return bitmap;
  }
#endif
  device.parallel_for(height, [&](int begin, int end) {
    const Test local = test;
    const int columns = width;
    std::vector<uint8_t> row(static_cast<size_t>(words.width) * kWordPixels);
    uint8_t* const marks = row.data();
    for (int y = begin; y < end; ++y) {
      VERGENCE_VECTORISE
      for (int x = first_x; x < columns; ++x) marks[x] = local(x, y) ? 1 : 0;
      auto* const bits = reinterpret_cast<uint8_t*>(words.row(y));
      for (size_t i = 0; i < row.size() / 8; ++i) {
        // The multiplication gathers the low bits of eight bytes.
        uint64_t eight = 0;
        std::memcpy(&eight, marks + 8 * i, sizeof(eight));
        bits[i] = eight * 0x0102040810204080U >> 56;
      }
    }
  });
  return bitmap;
}

/// Calls `step(x, y)` for every marked pixel, in any order.
template <class Step>
void for_each_marked(Device& device, const Bitmap& bitmap, const Step& step) {
  const ImageView<const uint32_t> words = bitmap.view();
#ifdef __CUDACC__
  if (device.is_cuda())
    return for_each_on_gpu(device, words.width * kWordPixels, words.height, IfMarked<Step>{words, step});
#endif
  device.parallel_for(words.height, [&](int begin, int end) {
    const Step local = step;
    for (int y = begin; y < end; ++y) {
      for (int word = 0; word < words.width; ++word) {
        for (uint32_t bits = words(word, y); bits != 0; bits &= bits - 1)
          local(word * kWordPixels + lowest_bit(bits), y);
      }
    }
  });
}

}  // namespace vergence
