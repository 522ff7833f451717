// What the first pass of SGM hands to the second on a GPU: the sums of all paths but the two along the rows.
#pragma once

#include "gpu/sgm/warp_path.cuh"

namespace vergence {

/// Four paths have one plane with the sum of two, in 9 bits. Eight have two with the sums of three, in 10
/// bits. The low bytes form volumes, and the carries follow them as [plane][pixel][lane].
template <int K, int Paths>
class PartialSums {
  static constexpr int kCarryBits = Paths == 4 ? 1 : 2;
  static constexpr int kWordBits = 4 * kCarryBits;

 public:
  static constexpr int kPlanes = Paths == 4 ? 1 : 2;

  /// The carries of a lane's cells, in as few units as hold them.
  struct Carries {
    static constexpr int kBytes = divide_up(K * kCarryBits, 8);
    using Unit =
        std::conditional_t<kBytes == 1, uint8_t, std::conditional_t<kBytes == 2, uint16_t, uint32_t>>;
    Unit units[kBytes / sizeof(Unit)];
  };

  /// A lane's share of one pixel, as it was loaded.
  struct Loaded {
    LaneCells<K, uint8_t> low[kPlanes];
    Carries carries[kPlanes];

    __device__ void add_to(uint32_t (&sums)[K / 2]) const {
#pragma unroll
      for (int word = 0; word < K / 4; ++word) {
        uint32_t upper = 0;
#pragma unroll
        for (int plane = 0; plane < kPlanes; ++plane)
          upper += spread(carries[plane].units[word * kWordBits / 32] >> word * kWordBits % 32);
#pragma unroll
        for (int plane = 0; plane < kPlanes; ++plane) {
          sums[2 * word] += low[plane].pair(2 * word, plane == 0 ? upper : 0);
          sums[2 * word + 1] += low[plane].pair(2 * word + 1, plane == 0 ? upper : 0);
        }
      }
    }
  };

  static size_t bytes(const VolumeShape& shape) {
    return kPlanes * (shape.cells() + sizeof(Carries) * kWarpSize * shape.width * shape.height);
  }

  PartialSums(const VolumeShape& shape, uint8_t* memory)
      : pixels_(shape.width * shape.height),
        low_(memory),
        carries_(reinterpret_cast<Carries*>(memory + kPlanes * shape.cells())) {}

  __device__ void store(int plane, uint32_t pixel, const LaneShare<K>& share, const uint32_t (&sums)[K / 2],
                        bool is_wanted = true) const {
    Carries carries{};
#pragma unroll
    for (int word = 0; word < K / 4; ++word) {
      carries.units[word * kWordBits / 32] |= gather(__byte_perm(sums[2 * word], sums[2 * word + 1], 0x7531))
                                              << word * kWordBits % 32;
    }
    pixel += plane * pixels_;
    const auto low = LaneCells<K, uint8_t>::of(sums);
    auto* const cells = reinterpret_cast<LaneCells<K, uint8_t>*>(low_ + share.cells_of(pixel));
    Carries* const place = carries_ + size_t{pixel} * kWarpSize + share.lane;
    if (is_wanted && share.is_stored) *cells = low;
    if (is_wanted) *place = carries;
  }

  __device__ Loaded load(uint32_t pixel, const LaneShare<K>& share) const {
    Loaded loaded;
#pragma unroll
    for (int plane = 0; plane < kPlanes; ++plane, pixel += pixels_) {
      loaded.low[plane] = LaneCells<K, uint8_t>::load(low_ + share.cells_of(pixel));
      loaded.carries[plane] = carries_[size_t{pixel} * kWarpSize + share.lane];
    }
    return loaded;
  }

  /// Has the warp bring `Count` pixels from `first` on into the L2 cache.
  template <int Count>
  __device__ void prefetch(uint32_t first, const LaneShare<K>& share) const {
#pragma unroll
    for (int plane = 0; plane < kPlanes; ++plane, first += pixels_) {
      prefetch_as_warp(low_ + size_t{first} * share.stride, Count * share.stride);
      prefetch_as_warp(carries_ + size_t{first} * kWarpSize, Count * kWarpSize * sizeof(Carries));
    }
  }

 private:
  // Multiplications gather the low bits of four bytes, and spread them again.
  __device__ static uint32_t gather(uint32_t bytes) {
    return kCarryBits == 1 ? (bytes & 0x01010101U) * 0x10204080U >> 28
                           : (bytes & 0x03030303U) * 0x01041040U >> 24;
  }

  __device__ static uint32_t spread(uint32_t bits) {
    if constexpr (kCarryBits == 1) return (bits & 0xF) * 0x00204081U & 0x01010101U;
    return ((bits & 0xFF) * 0x1001U & 0x000F000FU) * 0x41U & 0x03030303U;
  }

  uint32_t pixels_;
  uint8_t* low_;
  Carries* carries_;
};

}  // namespace vergence
