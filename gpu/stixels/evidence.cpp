#include "gpu/stixels/evidence.h"

#include "gpu/runtime/for_each_team.h"

namespace vergence {
namespace {

/// Texture is judged in square cells of this side, since single pixels are too noisy.
constexpr int kCellSide = 4;
/// Once it has come down, the sky spreads sideways, down and up this many times, which takes it around
/// branches and poles.
constexpr int kSkyRounds = 2;
/// Beyond a crest the sky shows a little below the horizon, but not where the ground has this disparity.
constexpr float kSurelyGround = 3;

/// A bit for each of some cells that lie side by side, with the leftmost in the lowest.
using CellBits = uint32_t;
constexpr int kCellsInWord = 32;

struct Cells {
  ImageView<const uint16_t> grey;
  ImageView<float> brightest;
  ImageView<CellBits> plain;
  ImageView<CellBits> sky;
  float plain_contrast;

  VERGENCE_HD static bool is_set(const ImageView<CellBits>& bits, int column, int row) {
    return (bits(column / kCellsInWord, row) >> column % kCellsInWord & 1) != 0;
  }
};

/// The plain cells that lie where the ground surely is, and those that lie above the horizon.
struct PlainPlaces {
  ImageView<CellBits> on_ground;
  ImageView<CellBits> above_horizon;
};

/// A team fills one word of each mask.
struct FindPlainCells : Cells {
  using Members = Team<kCellsInWord>;
  PlainPlaces places;
  StixelCamera camera;
  GroundPlane ground;

  /// Looks at the cell and half of each neighbour, so that no edge can hide between two cells.
  VERGENCE_HD bool judge(int column, int row) const {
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
    brightest(column, row) = static_cast<float>(most) / 4;
    return static_cast<float>(most - least) < plain_contrast * static_cast<float>(most);
  }

  VERGENCE_HD void operator()(int word, int row) const {
    CellBits all = 0;
    CellBits low = 0;
    CellBits high = 0;
    Members::share(std::min(+kCellsInWord, brightest.width - word * kCellsInWord), [&](int place) {
      const int column = word * kCellsInWord + place;
      const CellBits bit = judge(column, row) ? CellBits{1} << place : 0;
      const float disparity = ground.at((static_cast<float>(column) + 0.5F) * kCellSide - camera.cx,
                                        (static_cast<float>(row) + 0.5F) * kCellSide - camera.cy);
      all |= bit;
      low |= disparity >= kSurelyGround ? bit : 0;
      high |= disparity < 0 ? bit : 0;
    });
    all = Members::reduce(all);
    low = Members::reduce(low);
    high = Members::reduce(high);
    if (Members::rank() != 0) return;
    plain(word, row) = all;
    sky(word, row) = 0;
    places.on_ground(word, row) = low;
    places.above_horizon(word, row) = high;
  }
};

/// One team lets the sky spread from the top of the image, through the plain cells above the horizon.
struct SpreadSky : Cells {
  using Members = Team<512>;
  PlainPlaces places;

  /// Lets the cells of `flooded` spread down or up through those that are `open`. A warp takes a column of
  /// words, and each doubling of the distance takes it one step.
  VERGENCE_HD void spread_vertically(bool is_down, CellBits* flooded, const CellBits* open) const {
    Members::share_among_warps(sky.width, [&](int word) {
      CellBits before = 0;
      for (int done = 0; done < sky.height; done += Members::kLanes) {
        const int step = done + Members::lane();
        const int index = (is_down ? step : sky.height - 1 - step) * sky.width + word;
        CellBits own = step < sky.height ? flooded[index] : 0;
        CellBits passable = step < sky.height ? open[index] : 0;
        for (int distance = 1; distance < Members::kLanes; distance *= 2) {
          const int other = std::max(0, Members::lane() - distance);
          own |= passable & Members::from_lane(own, other);
          passable &= Members::from_lane(passable, other);
        }
        own |= passable & before;
        if (step < sky.height) flooded[index] = own;
        before = Members::from_lane(own, Members::kLanes - 1);
      }
    });
    Members::meet();
  }

  /// Likewise along one row, where the doubling happens within each word.
  template <bool ToRight>
  VERGENCE_HD void spread_sideways(CellBits* flooded, const CellBits* open) const {
    const auto ahead = [](CellBits bits, int cells) { return ToRight ? bits << cells : bits >> cells; };
    CellBits before = 0;
    for (int step = 0; step < sky.width; ++step) {
      const int word = ToRight ? step : sky.width - 1 - step;
      CellBits passable = open[word];
      CellBits own = flooded[word] |
                     (passable & (ToRight ? before >> (kCellsInWord - 1) : before << (kCellsInWord - 1)));
      for (int distance = 1; distance < kCellsInWord; distance *= 2) {
        own |= passable & ahead(own, distance);
        passable &= ahead(passable, distance);
      }
      flooded[word] = before = own;
    }
  }

  VERGENCE_HD void operator()(int /*x*/, int /*y*/) const {
    constexpr int kMostLocalWords = 4096;
    VERGENCE_TEAM_LOCAL CellBits local[2][kMostLocalWords];
    const int words = sky.width * sky.height;
    CellBits* const flooded = words <= kMostLocalWords ? local[0] : sky.data;
    CellBits* const open = words <= kMostLocalWords ? local[1] : places.on_ground.data;
    Members::share(words, [&](int i) {
      flooded[i] = places.on_ground.data[i];
      open[i] = plain.data[i];
    });
    Members::meet();
    // A plain area that goes on down to the ground is a wall or a van, even where it melts into the sky.
    spread_vertically(false, flooded, open);
    Members::share(words, [&](int i) {
      open[i] = places.above_horizon.data[i] & ~flooded[i];
      flooded[i] = i < sky.width ? open[i] : 0;
    });
    Members::meet();
    spread_vertically(true, flooded, open);
    for (int round = 0; round < kSkyRounds; ++round) {
      Members::share(sky.height, [&](int row) {
        const int first = row * sky.width;
        spread_sideways<true>(flooded + first, open + first);
        spread_sideways<false>(flooded + first, open + first);
      });
      Members::meet();
      spread_vertically(true, flooded, open);
      spread_vertically(false, flooded, open);
    }
    Members::share(words, [&](int i) { sky.data[i] = flooded[i]; });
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
        if (!brightest.contains(column, row) || !is_set(sky, column, row)) continue;
        const float shade = brightest(column, row);
        if (std::abs(static_cast<float>(grey(x, y)) - shade) < 1.5F * plain_contrast * shade) return true;
      }
    }
    return false;
  }

  VERGENCE_HD void operator()(int x, int y) const {
    const bool has_view = grey.data != nullptr;
    const bool is_plain = has_view && is_set(plain, x / kCellSide, y / kCellSide);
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
  const int words = divide_up(columns, kCellsInWord);
  Image<float> brightest(device, columns, rows);
  Image<CellBits> masks(device, words, rows, 4);
  const auto mask = [&](int plane) {
    return ImageView<CellBits>{masks.writable().row(0, plane), words, rows};
  };
  const Cells cells{evidence.grey.view(), brightest.writable(), mask(0), mask(1), settings.plain_contrast};
  const PlainPlaces places{mask(2), mask(3)};
  if (!evidence.grey.empty()) {
    for_each_team(device, words, rows, FindPlainCells{cells, places, camera, ground.value_or(GroundPlane())});
    if (ground) for_each_team(device, 1, 1, SpreadSky{cells, places});
  }
  for_each(device, worth.width(), worth.height(),
           WeighPixels{cells, evidence.classes.view(), evidence.confidence.view(), worth.writable(),
                       settings.guess_worth});
  return worth;
}

}  // namespace vergence
