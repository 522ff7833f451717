#pragma once

#include "gpu/runtime/buffer.h"
#include "gpu/runtime/portable.h"

namespace vergence {

/// The disparities min, min + 1, …, min + count − 1. An *index* counts them from 0.
struct DisparityRange {
  int min = 0;
  int count = 1;

  VERGENCE_HD int max() const { return min + count - 1; }
  bool operator==(const DisparityRange&) const = default;
};

/// A volume is laid out as [y][x][disparity index], with each pixel padded to `stride` cells.
struct VolumeShape {
  int width = 0;
  int height = 0;
  DisparityRange range;
  int stride = 0;

  VolumeShape() = default;
  /// The stride is a whole number of SIMD vectors, and of one GPU lane's share.
  VolumeShape(int columns, int rows, DisparityRange disparities)
      : width(columns),
        height(rows),
        range(disparities),
        stride(round_up(disparities.count, disparities.count > 1024 ? 64 : 32)) {}

  VERGENCE_HD size_t offset(int x, int y) const { return static_cast<size_t>(y * width + x) * stride; }
  VERGENCE_HD size_t cells() const { return offset(0, height); }
};

template <class T>
struct VolumeView : VolumeShape {
  T* data = nullptr;

  VERGENCE_HD T* at(int x, int y) const { return data + offset(x, y); }
};

/// Padding cells are initialised, but mean nothing.
template <class T>
class Volume : public Buffer<T> {
 public:
  Volume() = default;
  Volume(Device& device, const VolumeShape& shape) : Buffer<T>(device, shape.cells()), shape_(shape) {}

  const VolumeShape& shape() const { return shape_; }
  VolumeView<const T> view() const { return {shape_, this->data()}; }
  VolumeView<T> writable() { return {shape_, this->data()}; }

 private:
  VolumeShape shape_;
};

}  // namespace vergence
