// Host copies of images and volumes, for plain reference loops.
#pragma once

#include <QString>
#include <random>
#include <vector>

#include "gpu/runtime/image.h"
#include "gpu/runtime/volume.h"

namespace vergence::test {

class Random {
 public:
  explicit Random(unsigned seed) : engine_(seed) {}

  int between(int low, int high) { return low + static_cast<int>(engine_() % (high - low + 1)); }
  template <class T>
  T one_of(std::initializer_list<T> values) {
    return values.begin()[between(0, static_cast<int>(values.size()) - 1)];
  }

  /// Covers each kernel's sizes, counts on either side of them, and matches on either side of the image.
  DisparityRange range() {
    return {between(-40, 40),
            one_of({1, 2, 3, 7, 31, 32, 33, 70, 127, 128, 129, 228, 256, 300, 513, 1030, 2048})};
  }

 private:
  std::mt19937 engine_;
};

/// Values by column, row and layer; a layer is a channel or a disparity index.
template <class T>
struct Grid {
  int width;
  int height;
  int layers;
  std::vector<T> values;

  Grid(int columns, int rows, int layer_count = 1)
      : width(columns),
        height(rows),
        layers(layer_count),
        values(static_cast<size_t>(columns) * rows * layer_count) {}
  Grid(std::initializer_list<std::vector<T>> rows)
      : width(static_cast<int>(rows.begin()->size())), height(static_cast<int>(rows.size())), layers(1) {
    for (const auto& row : rows) values.insert(values.end(), row.begin(), row.end());
  }

  T& operator()(int x, int y, int layer = 0) { return values[(layer * height + y) * width + x]; }
  T operator()(int x, int y, int layer = 0) const { return values[(layer * height + y) * width + x]; }
  T clamped(int x, int y, int layer = 0) const {
    return (*this)(std::clamp(x, 0, width - 1), std::clamp(y, 0, height - 1), layer);
  }
  bool contains(int x, int y) const { return x >= 0 && x < width && y >= 0 && y < height; }

  template <class Visit>
  void each_pixel(const Visit& visit) const {
    for (int y = 0; y < height; ++y) {
      for (int x = 0; x < width; ++x) visit(x, y);
    }
  }

  template <class Visit>
  void each_cell(const Visit& visit) const {
    for (int layer = 0; layer < layers; ++layer) each_pixel([&](int x, int y) { visit(x, y, layer); });
  }

  Grid& randomise(Random& random, int low, int high, int scale = 1) {
    for (T& value : values) value = static_cast<T>(random.between(low, high) * scale);
    return *this;
  }
};

/// Empty if the grids are equal within the tolerance, or else where they first are not.
template <class T>
QString difference(const Grid<T>& actual, const Grid<T>& expected, double tolerance = 0) {
  if (actual.width != expected.width || actual.values.size() != expected.values.size())
    return "the sizes differ";
  QString first;
  actual.each_cell([&](int x, int y, int layer) {
    const double got = actual(x, y, layer);
    const double wanted = expected(x, y, layer);
    if (!first.isEmpty() || got == wanted || std::abs(got - wanted) <= tolerance) return;
    first = QString::asprintf("%g for %g at (%d, %d, %d) of %d x %d x %d", got, wanted, x, y, layer,
                              actual.width, actual.height, actual.layers);
  });
  return first;
}

template <class T>
Image<T> to_image(Device& device, const Grid<T>& grid) {
  Image<T> image(device, grid.width, grid.height, grid.layers);
  image.upload(grid.values.data());
  return image;
}

template <class T>
Grid<T> to_grid(const Image<T>& image) {
  Grid<T> grid(image.width(), image.height(), image.channels());
  image.download(grid.values.data());
  return grid;
}

/// The padding is 0, the cheapest cost, so that a kernel which looks at it goes wrong.
template <class T>
Volume<T> to_volume(Device& device, const Grid<T>& grid, int min_disparity = 0) {
  const VolumeShape shape(grid.width, grid.height, {min_disparity, grid.layers});
  std::vector<T> cells(shape.cells());
  grid.each_cell([&](int x, int y, int index) { cells[shape.offset(x, y) + index] = grid(x, y, index); });
  Volume<T> volume(device, shape);
  volume.upload(cells.data());
  return volume;
}

template <class T>
Grid<T> to_grid(const Volume<T>& volume) {
  const VolumeShape& shape = volume.shape();
  const std::vector<T> cells = volume.download();
  Grid<T> grid(shape.width, shape.height, shape.range.count);
  grid.each_cell([&](int x, int y, int index) { grid(x, y, index) = cells[shape.offset(x, y) + index]; });
  return grid;
}

/// One row of pixels, each given by its costs.
template <class T>
Grid<T> cost_row(const std::vector<std::vector<T>>& pixels) {
  Grid<T> grid(static_cast<int>(pixels.size()), 1, static_cast<int>(pixels[0].size()));
  grid.each_cell([&](int x, int y, int index) { grid(x, y, index) = pixels[x][index]; });
  return grid;
}

}  // namespace vergence::test

#define COMPARE_GRIDS(...) QCOMPARE(::vergence::test::difference(__VA_ARGS__), QString())
