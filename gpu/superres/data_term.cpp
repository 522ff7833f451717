#include "gpu/superres/data_term.h"

#include "gpu/superres/blur.h"
#include "gpu/superres/sample_tile.h"

namespace vergence {
namespace {

template <class Visit>
void visit_patch(const SampleTile& tile, int width, const Visit& visit) {
  const bool is_inner = tile.left >= 0 && tile.left + kPatchWidth <= width;
  for (int y = 0; y < kPatchHeight; ++y) {
    if (is_inner) visit(0, y, kPatchWidth);
    for (int x = 0; !is_inner && x < kPatchWidth; ++x) visit(x, y, 1);
  }
}

struct DenseLayout {
  static int column(int x) { return x; }
  static int row(int y) { return y * kPatchWidth; }
};

void project_tile_on_cpu(const TileWork& work, const SampleTile& tile) {
  float patch[kPatchCells];
  int pull[kPatchCells] = {};
  visit_patch(tile, work.blurred.width, [&](int x, int y, int count) {
    std::copy_n(&tile.pixel(work.blurred, x, y), count, patch + y * kPatchWidth + x);
  });
  int64_t energy = 0;
  for (int index = tile.first; index < tile.end; ++index)
    energy +=
        tile.project<DenseLayout>(work, index, patch, [&](int cell, int amount) { pull[cell] += amount; });
  visit_patch(tile, work.pull.width, [&](int x, int y, int count) {
    int* target = &tile.pixel(work.pull, x, y);
    for (int i = 0; i < count; ++i) target[i] += pull[y * kPatchWidth + x + i];
  });
  work.energies[tile.number] = static_cast<double>(energy);
}

/// The patches of neighbouring rows of tiles overlap, so even and odd rows take turns.
void project_tiles_on_cpu(Device& device, const Samples& samples, const TileWork& work) {
  for (int parity = 0; parity < 2; ++parity) {
    device.parallel_for((samples.tiles_down() + 1 - parity) / 2 * samples.channels, [&](int begin, int end) {
      for (int job = begin; job < end; ++job) {
        const int row = job / samples.channels * 2 + parity;
        for (int column = 0; column < samples.tiles_across(); ++column)
          project_tile_on_cpu(work, {work, column, row, job % samples.channels});
      }
    });
  }
}

}  // namespace

DataTerm evaluate_data_term(Device& device, const Samples& samples, const Image<float>& sharp,
                            float psf_sigma, Loss loss, float softness) {
  const float sigma = static_cast<float>(samples.scale) * psf_sigma;
  const float weight =
      static_cast<float>(samples.scale * samples.scale) / static_cast<float>(samples.frame_count);
  const int tiles = samples.tiles_across() * samples.tiles_down() * samples.channels;
  DataTerm term{{}, SumParts(device, tiles, 1), weight / kEnergyUnit};
  Image<int> pull(device, samples.width, samples.height, samples.channels);
  {
    pull.clear();
    const Image<float> blurred = gaussian_blur(device, sharp, sigma);
    const TileWork work{blurred.view(),
                        pull.writable(),
                        samples.tile_starts.data(),
                        samples.points.data(),
                        samples.values.data(),
                        samples.points.size(),
                        loss,
                        softness,
                        term.fixed_energies.data()};
    if (!device.is_cuda()) {
      project_tiles_on_cpu(device, samples, work);
    } else if constexpr (kBuiltWithCuda) {
      project_tiles_on_gpu(device, work);
    }
  }
  term.gradient =
      gaussian_blur(device, pull, sigma, (loss == Loss::Squared ? 2.0F : 1.0F) * weight / kPullUnit);
  return term;
}

}  // namespace vergence
