#include <fmt/format.h>
#include <openssl/evp.h>
#include <charconv>
#include <climits>
#include <nlohmann/json.hpp>
#include <utility>

#include "app/io/raw_grid.h"
#include "app/project/project_field.h"
#include "app/project/project_file.h"
#include "app/project/project_paths.h"
#include "gpu/runtime/limits.h"

namespace vergence {
namespace {

class ProjectReader {
 public:
  ProjectReader(const Path& file, int version) : file_(file), version_(version), paths_(file) {}

  Project project(const ProjectField& saved) const {
    Project project{
        .inputs = paths(saved["inputs"]),
        .source = {saved["layout"].text()},
        .options = {camera(saved["camera"]), corrections(saved["corrections"]), truth(saved["truth"])},
        .frame = frame(saved["frame"]),
        .parameters = parameters(saved["parameters"]),
        .range_follows_frame = saved["range_follows_frame"].flag(),
        .superres_camera = saved["superres"]["right_camera"].flag() ? Camera::Right : Camera::Left,
        .superres_region = region(saved["superres"]["region"]),
        .view = view(saved["view"])};
    if (saved.has("live_cameras")) project.live_cameras = saved["live_cameras"].text();
    if (project.inputs.empty() && project.live_cameras.empty()) saved["inputs"].refuse("is empty");
    for (const ProjectField& item : saved["frame_truths"].items())
      project.truths.push_back({frame(item["frame"]), truth(item)});
    for (const ProjectField& item : saved["snapshots"].items()) project.snapshots.push_back(snapshot(item));
    if (saved.has("unsaved_changes_of")) project.unsaved_changes_of = path(saved["unsaved_changes_of"]);
    return project;
  }

 private:
  Path path(const ProjectField& saved) const { return paths_.resolved(saved.text()); }

  std::vector<Path> paths(const ProjectField& saved) const {
    std::vector<Path> list;
    for (const ProjectField& item : saved.items()) {
      if (item.text().empty()) item.refuse("is empty");
      list.push_back(path(item));
    }
    return list;
  }

  FrameName frame(const ProjectField& saved) const {
    return {static_cast<size_t>(saved["index"].whole(0, INT32_MAX)), saved["name"].text()};
  }

  cv::Rect region(const ProjectField& saved) const {
    const auto side = [sides = saved.items(4)](size_t index) { return sides[index].whole(0, kMaxSide); };
    return {side(0), side(1), side(2), side(3)};
  }

  Corrections corrections(const ProjectField& saved) const {
    Corrections read{saved["swap"].flag(), saved["rectify"].choice<Rectify>(kRectifyNames),
                     saved["shift"].number(-kMaxSide, kMaxSide)};
    if (version_ == 1) return read;
    read.check = saved["check"].flag();
    read.order_is_given = saved["order_is_given"].flag();
    read.shift_is_given = saved["shift_is_given"].flag();
    read.vertical = saved["vertical"].flag();
    read.bayer = saved["bayer"].choice<Bayer>(kBayerNames);
    return read;
  }

  CameraOptions camera(const ProjectField& saved) const {
    const std::optional<double> unit = saved.number_if_given("metres_per_unit", 0, 1);
    if (unit && std::ranges::count(kLengthUnits, unit, &LengthUnit::metres) == 0)
      saved["metres_per_unit"].refuse("is not 1, 0.01, 0.001 or 0.0254");
    CameraOptions camera{paths(saved["calibration"]), unit, saved.number_if_given("focal_px", 1, 1e7),
                         saved.number_if_given("baseline", 1e-6, 1e9)};
    if (saved.has("typed_for")) {
      const std::vector<ProjectField> sides = saved["typed_for"].items(2);
      camera.typed_for = cv::Size2d(sides[0].number(1, 1e6), sides[1].number(1, 1e6));
    }
    // Version 1 saved a typed baseline in metres, whatever the unit beside it.
    if (const auto metres = saved.number_if_given("baseline_m", 1e-6, 1e6)) {
      camera.baseline = *metres / unit.value_or(1);
      if (!unit && *metres > kLongestBaselineWithoutUnit) camera.metres_per_unit = 1;
    }
    return camera;
  }

  TruthFiles truth(const ProjectField& saved) const {
    TruthFiles files{path(saved["disparity"]), path(saved["mask"])};
    files.encoding.format = saved["format"].choice<DisparityFormat>(kDisparityFormatNames);
    files.encoding.scale = saved.number_if_given("scale", 1e-6, 1e6);
    return files;
  }

  Parameters parameters(const ProjectField& saved) const {
    Parameters values;
    values.keep_older_results();

    for (const std::string& key : saved.keys()) {
      const std::string text = saved[key].scalar_text();
      try {
        values.set_text(parameter_named(key),
                        parameter_named(key).is_file() ? paths_.resolved(text).string() : text);
      } catch (const Error& error) {
        throw Error(fmt::format("In {}: {}", in_quotes(file_), error.what()));
      }
    }
    return values;
  }

  ValueRange color_range(const ProjectField& saved) const {
    const auto end = [ends = saved.items(2)](size_t index) {
      return static_cast<float>(ends[index].number(-2 * kMaxSide, 2 * kMaxSide));
    };
    return {end(0), end(1)};
  }

  CloudStyle cloud(const ProjectField& saved) const {
    return {{saved["clean"].flag(), saved["near"].number(0, 9999),
             saved.number_if_given("far", 0, 9999).value_or(INFINITY)},
            saved["coloring"].choice<CloudColoring>(kCloudColoringNames),
            static_cast<float>(saved["point_size"].number(0.1, 10)),
            saved["grid"].flag(),
            saved.has("drive") && saved["drive"].flag()};
  }

  ProjectView view(const ProjectField& saved) const {
    const ProjectField stixels = saved["stixels"];
    ProjectView view{
        .name = saved["name"].text(),
        .panes = saved["panes"].whole(1, 4),
        .style = {saved["colors"].choice<ColorMap>(kColorMapNames), std::nullopt,
                  static_cast<float>(saved["opacity"].number(0, 1))},
        .stixels = {stixels["ground"].flag(), stixels["sky"].flag(), stixels["free_space"].flag(),
                    static_cast<float>(stixels["opacity"].number(0, 1)),
                    !stixels.has("objects") || stixels["objects"].flag()},
        .holes = saved["holes_are_bad"].flag() ? Holes::CountAsBad : Holes::Fill,
        .input_mode = saved["input_mode"].text(),
        .row_guides = saved["row_guides"].flag(),
        .compare_mode = saved["compare_mode"].text(),
        .compare_score = saved["compare_score"].text(),
        .snapshot = static_cast<size_t>(saved["snapshot"].whole(0, INT32_MAX))};
    if (view.panes == 3) saved["panes"].refuse("is not 1, 2 or 4");
    if (saved.has("cloud")) view.cloud = cloud(saved["cloud"]);
    if (saved.has("color_range")) view.style.locked_range = color_range(saved["color_range"]);
    return view;
  }

  Scores scores(const ProjectField& saved) const {
    Scores values{.pixels = saved["pixels"].whole(0, kMaxPixels)};
    for (const Metric& metric : kMetrics) {
      // A snapshot has only the scores that there were when it was taken.
      const std::string key(metric.key);
      values.*metric.value = !saved.has(key) || saved[key].is_null() ? NAN : saved[key].number(0, DBL_MAX);
    }
    return values;
  }

  uint64_t hash(const ProjectField& saved) const {
    const std::string& text = saved.text();
    uint64_t value = 0;
    const auto parsed = std::from_chars(text.data(), text.data() + text.size(), value);
    if (parsed.ec != std::errc() || parsed.ptr != text.data() + text.size()) saved.refuse("is not a hash");
    return value;
  }

  cv::Mat1f disparity(const ProjectField& saved) const {
    const int width = saved["width"].whole(1, kMaxSide);
    const int height = saved["height"].whole(1, kMaxSide);
    const ProjectField field = saved["disparity"];
    const std::string& text = field.text();
    const size_t size = sizeof(float) * width * height;
    std::string bytes(std::min<size_t>(text.size(), INT_MAX), '\0');
    const int decoded =
        EVP_DecodeBlock(reinterpret_cast<uint8_t*>(bytes.data()),
                        reinterpret_cast<const uint8_t*>(text.data()), static_cast<int>(bytes.size()));
    const int padding = text.ends_with("==") ? 2 : text.ends_with('=') ? 1 : 0;
    if (std::cmp_not_equal(decoded - padding, size))
      saved["disparity"].refuse("does not hold the values that its width and height need");
    bytes.resize(size);
    cv::Mat1f map = decode_raw_grid(file_, {1.0 * width, 1.0 * height, CV_32F, std::endian::little}, bytes);
    for (float& value : map) {
      if (!std::isfinite(value)) value = INFINITY;
    }
    return map;
  }

  SharedSnapshot snapshot(const ProjectField& saved) const {
    Snapshot snapshot{.name = saved["name"].text(),
                      .disparity = disparity(saved),
                      .frame = frame(saved["frame"]),
                      .fingerprint = {hash(saved["left_hash"]), hash(saved["right_hash"])},
                      .origin = saved["origin"].text()};
    if (saved.has("folder")) snapshot.folder = path(saved["folder"]);
    if (saved.has("parameters")) snapshot.parameters = parameters(saved["parameters"]);
    if (saved.has("scores")) snapshot.scores = scores(saved["scores"]);
    return std::make_shared<const Snapshot>(std::move(snapshot));
  }

  const Path& file_;
  int version_;
  ProjectPaths paths_;
};

}  // namespace

Project decode_project(const Path& path, std::string_view bytes) {
  // nlohmann::ordered_json would copy itself recursively as it grows, and overflow the stack on deep nesting.
  const nlohmann::json file = nlohmann::json::parse(bytes, nullptr, /*allow_exceptions=*/false);
  if (file.is_discarded()) fail_to_read(path, "it is not a Vergence project, or is cut short or damaged");
  const ProjectField root(path, file);
  if (!root.has("format") || root["format"].text() != kProjectFormat)
    fail_to_read(path, "it is not a Vergence project");
  const int version = root["version"].whole(1, INT32_MAX);
  if (version > kProjectFileVersion)
    fail_to_read(path, fmt::format("it has format version {}, which needs a newer Vergence", version));
  return ProjectReader(path, version).project(root);
}

}  // namespace vergence
