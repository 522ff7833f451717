#include "gpu/stixels/evidence.h"

#include "gpu/runtime/for_each.h"

namespace vergence {
namespace {

/// Texture is judged in square cells of this side, since single pixels are too noisy.
constexpr int kCellSide = 4;
/// The sky spreads down, sideways and up again this many times, which takes it around branches and poles.
constexpr int kSkyRounds = 3;
/// Beyond a crest the sky shows a little below the horizon, but not where the ground has this disparity.
constexpr float kSurelyGround = 3;

enum class Area : uint8_t { Textured, Plain, MayBeSky, Sky };

struct Cells {
  ImageView<const uint16_t> grey;
  ImageView<Area> areas;
  ImageView<float> brightest;
  float plain_contrast;
};

/// Looks at the cell and half of each neighbour, so that no edge can hide between two cells.
struct FindPlainCells : Cells {
  VERGENCE_HD void operator()(int column, int row) const {
    int least = INT32_MAX;
    int most = 0;
    for (int j = -2; j < kCellSide + 2; j += 2) {
      for (int i = -2; i < kCellSide + 2; i += 2) {
        const int x = column * kCellSide + i;
        const int y = row * kCellSide + j;
        const int sum =
            grey.clamped(x, y) + grey.clamped(x + 1, y) + grey.clamped(x, y + 1) + grey.clamped(x + 1, y + 1);
        least = std::min(least, sum);
        most = std::max(most, sum);
      }
    }
    const bool is_plain = static_cast<float>(most - least) < plain_contrast * static_cast<float>(most);
    areas(column, row) = is_plain ? Area::Plain : Area::Textured;
    brightest(column, row) = static_cast<float>(most) / 4;
  }
};

/// A plain area that goes on down to the ground is a wall or a van, even where it melts into the sky.
struct FindSkyCandidates : Cells {
  StixelCamera camera;
  GroundPlane ground;

  VERGENCE_HD void operator()(int column, int /*y*/) const {
    bool stands = false;
    for (int row = areas.height - 1; row >= 0; --row) {
      const float disparity = ground.at((static_cast<float>(column) + 0.5F) * kCellSide - camera.cx,
                                        (static_cast<float>(row) + 0.5F) * kCellSide - camera.cy);
      const bool is_plain = areas(column, row) == Area::Plain;
      stands = is_plain && (stands || disparity >= kSurelyGround);
      if (is_plain && !stands && disparity < 0) areas(column, row) = row == 0 ? Area::Sky : Area::MayBeSky;
    }
  }
};

/// Lets the sky spread both ways along each of some lines of cells.
struct SpreadSky {
  Area* areas;
  int line_stride;
  int cell_stride;
  int length;

  VERGENCE_HD void operator()(int line, int /*y*/) const {
    Area* cells = areas + static_cast<ptrdiff_t>(line) * line_stride;
    bool is_sky = false;
    for (int step = 0; step < 2 * length; ++step) {
      Area& area = cells[static_cast<ptrdiff_t>(std::min(step, 2 * length - 1 - step)) * cell_stride];
      if (is_sky && area == Area::MayBeSky) area = Area::Sky;
      is_sky = area == Area::Sky;
    }
  }
};

struct WeighPixels : Cells {
  ImageView<const uint8_t> classes;
  ImageView<const float> confidence;
  ImageView<float> worth;
  float guess_worth;

  /// A cell at the sky's edge is not plain, so its pixels belong to the sky if they have the sky's grey.
  VERGENCE_HD bool shows_sky(int x, int y) const {
    for (int row = y / kCellSide - 1; row <= y / kCellSide + 1; ++row) {
      for (int column = x / kCellSide - 1; column <= x / kCellSide + 1; ++column) {
        if (areas.clamped(column, row) != Area::Sky) continue;
        const float sky = brightest.clamped(column, row);
        if (std::abs(static_cast<float>(grey(x, y)) - sky) < 1.5F * plain_contrast * sky) return true;
      }
    }
    return false;
  }

  VERGENCE_HD void operator()(int x, int y) const {
    const bool has_view = grey.data != nullptr;
    const bool is_plain = has_view && areas(x / kCellSide, y / kCellSide) != Area::Textured;
    const float consistent = classes(x, y) == kConsistent ? 1 : 0;
    const float trust = is_plain ? 0 : confidence.data != nullptr ? confidence(x, y) : consistent;
    worth(x, y) = has_view && shows_sky(x, y) ? kOpenSky : guess_worth + (1 - guess_worth) * trust;
  }
};

}  // namespace

Image<float> weigh_evidence(Device& device, const Evidence& evidence, const StixelCamera& camera,
                            const std::optional<GroundPlane>& ground, const EvidenceSettings& settings) {
  Image<float> worth(device, evidence.classes.width(), evidence.classes.height());
  const int columns = divide_up(worth.width(), kCellSide);
  const int rows = divide_up(worth.height(), kCellSide);
  Image<Area> areas(device, columns, rows);
  Image<float> brightest(device, columns, rows);
  const Cells cells{evidence.grey.view(), areas.writable(), brightest.writable(), settings.plain_contrast};
  if (!evidence.grey.empty()) for_each(device, columns, rows, FindPlainCells{cells});
  if (!evidence.grey.empty() && ground) {
    for_each(device, columns, 1, FindSkyCandidates{cells, camera, *ground});
    for (int round = 0; round < kSkyRounds; ++round) {
      if (round > 0) for_each(device, rows, 1, SpreadSky{areas.data(), columns, 1, columns});
      for_each(device, columns, 1, SpreadSky{areas.data(), 1, columns, rows});
    }
  }
  for_each(device, worth.width(), worth.height(),
           WeighPixels{cells, evidence.classes.view(), evidence.confidence.view(), worth.writable(),
                       settings.guess_worth});
  return worth;
}

}  // namespace vergence
