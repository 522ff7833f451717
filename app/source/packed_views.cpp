#include "app/source/packed_views.h"

#include <fmt/format.h>

#include <array>

#include "app/io/files.h"
#include "app/io/image_file.h"
#include "app/source/likeness.h"
#include "app/source/single_view.h"

namespace vergence {
namespace {

constexpr double kClearLikeness = 0.3;
/// No stereo camera packs two views into a picture whose sides are both shorter.
constexpr int kLeastPackedSide = 128;

std::array<cv::Mat, 2> halves_of(const cv::Mat& picture, Packing packing) {
  if (packing != Packing::TopBottom && packing != Packing::BottomTop) {
    const int width = picture.cols / 2;
    return {picture.colRange(0, width), picture.colRange(width, 2 * width)};
  }
  const int height = picture.rows / 2;
  return {picture.rowRange(0, height), picture.rowRange(height, 2 * height)};
}

std::optional<double> likeness_of_halves(const cv::Mat& picture, Packing packing) {
  const auto halves = halves_of(picture, packing);
  return view_likeness(halves[0], halves[1]);
}

[[noreturn]] void ask_for_packing(const Path& input, bool is_top_bottom_likelier) {
  std::vector<UnclearLayout::Candidate> candidates = {{"Side by side", {packing_name(Packing::SideBySide)}},
                                                      {"Top and bottom", {packing_name(Packing::TopBottom)}}};
  if (is_top_bottom_likelier) std::swap(candidates[0], candidates[1]);
  throw UnclearLayout(
      fmt::format("It is not clear whether {} holds both views. If it does not, give the other view as well.",
                  in_quotes(input)),
      candidates);
}

}  // namespace

std::string packing_name(Packing packing) {
  if (packing == Packing::OneView) return "single-view";
  if (packing == Packing::CrossEyed) return "cross-eyed";
  if (packing == Packing::BottomTop) return "bottom-top";
  if (packing == Packing::TwoPages) return "two-page";
  return packing == Packing::SideBySide ? "side-by-side" : "top-bottom";
}

StoredViews unpack_views(const cv::Mat& picture, Packing packing, const Path& file) {
  if (packing == Packing::OneView) return {picture, {}, {file, file}};
  auto halves = halves_of(picture, packing);
  if (packing == Packing::CrossEyed || packing == Packing::BottomTop) std::swap(halves[0], halves[1]);
  if (halves[0].empty()) fail_to_read(file, "it is too small to hold two views");
  return {halves[0], halves[1], {file, file}};
}

std::optional<Packing> detect_packing(const Path& input, const std::vector<size_t>& samples,
                                      const std::function<cv::Mat(size_t)>& read_sample) {
  std::string first_failure;
  int seen = 0;
  int single_views = 0;
  double top_bottom_lead = 0;
  for (const size_t sample : samples) {
    cv::Mat picture;
    try {
      picture = read_sample(sample);
    } catch (const Error& error) {
      if (first_failure.empty()) first_failure = error.what();
      continue;
    }
    const std::optional<double> across = likeness_of_halves(picture, Packing::SideBySide);
    const std::optional<double> down = likeness_of_halves(picture, Packing::TopBottom);
    const double best = std::max(across.value_or(0), down.value_or(0));
    const double lead = down.value_or(0) - across.value_or(0);
    if (best >= kClearLikeness && std::abs(lead) > best / 2) {
      return lead > 0 ? Packing::TopBottom : Packing::SideBySide;
    }
    ++seen;
    const bool is_tiny = std::max(picture.cols, picture.rows) < kLeastPackedSide;
    if (is_tiny || ((across || down) && best < kUnrelatedLikeness)) ++single_views;
    top_bottom_lead += lead;
  }
  if (seen == 0) throw Error(first_failure);
  if (2 * single_views <= seen) ask_for_packing(input, top_bottom_lead > 0);
  return {};
}

std::optional<Packing> detect_packing_of_images(const Path& input, const std::vector<Path>& files) {
  std::vector<size_t> samples = {files.size() / 2, 0, files.size() - 1};
  samples.resize(std::min(samples.size(), files.size()));
  const auto packing = detect_packing(input, samples, [&](size_t index) { return read_image(files[index]); });
  return !packing && count_pages(files[0]) == 2 ? Packing::TwoPages : packing;
}

void fail_as_single_view(const Path& file) {
  throw NoSecondView(
      fmt::format("{} seems to hold only one view, so give the other as well.", in_quotes(file)),
      {{"layout", {"side-by-side", "top-bottom"}, "if it holds both"}});
}

}  // namespace vergence
