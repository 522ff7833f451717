#include <openssl/evp.h>
#include <bit>

#include "app/params/parameter_json.h"
#include "app/project/project_file.h"
#include "app/project/project_paths.h"

namespace vergence {
namespace {

class ProjectWriter {
 public:
  explicit ProjectWriter(const Path& path) : paths_(path) {}

  Json write(const Project& project) const {
    const cv::Rect& region = project.superres_region;
    Json file = {{"format", kProjectFormat},
                 {"version", project.live_cameras.empty() ? kProjectVersionForFiles : kProjectFileVersion},
                 {"inputs", write(project.inputs)},
                 {"layout", project.source.layout},
                 {"frame", write(project.frame)},
                 {"camera", write(project.options.camera)},
                 {"corrections", json_of(project.options.corrections)},
                 {"truth", write(project.options.truth)},
                 {"frame_truths", write(project.truths)},
                 {"range_follows_frame", project.range_follows_frame},
                 {"parameters", write(project.parameters)},
                 {"superres",
                  {{"right_camera", project.superres_camera == Camera::Right},
                   {"region", {region.x, region.y, region.width, region.height}}}},
                 {"view", write(project.view)}};
    if (!project.unsaved_changes_of.empty()) file["unsaved_changes_of"] = write(project.unsaved_changes_of);
    if (!project.live_cameras.empty()) file["live_cameras"] = project.live_cameras;
    file["snapshots"] = write(project.snapshots);
    return file;
  }

 private:
  template <class Item>
  Json write(const std::vector<Item>& items) const {
    Json list = Json::array();
    for (const Item& item : items) list.push_back(write(item));
    return list;
  }

  Json write(const Path& path) const { return paths_.stored(path); }
  Json write(const FrameName& frame) const { return {{"index", frame.index}, {"name", frame.name}}; }

  Json write(const CameraOptions& camera) const {
    Json saved = {{"calibration", write(camera.calibration)}};
    if (camera.metres_per_unit) saved["metres_per_unit"] = *camera.metres_per_unit;
    if (camera.focal_px) saved["focal_px"] = *camera.focal_px;
    if (camera.baseline) saved["baseline"] = *camera.baseline;
    if (camera.typed_for) saved["typed_for"] = {camera.typed_for->width, camera.typed_for->height};
    return saved;
  }

  Json write(const TruthFiles& files) const {
    Json saved = {{"disparity", write(files.disparity)},
                  {"mask", write(files.mask)},
                  {"format", kDisparityFormatNames.at(static_cast<size_t>(files.encoding.format))}};
    if (files.encoding.scale) saved["scale"] = *files.encoding.scale;
    return saved;
  }

  Json write(const GivenTruth& truth) const {
    Json saved = write(truth.files);
    saved["frame"] = write(truth.frame);
    return saved;
  }

  Json write(const Parameters& parameters) const {
    Json saved;
    for (const Parameter& parameter : parameter_table()) {
      saved[parameter.key] = parameter.is_file() ? write(Path(parameters.text(parameter)))
                                                 : json_of(parameter.domain, parameters.value(parameter));
    }
    return saved;
  }

  Json write(const ProjectView& view) const {
    Json saved = {{"name", view.name},
                  {"panes", view.panes},
                  {"colors", kColorMapNames.at(static_cast<size_t>(view.style.map))},
                  {"opacity", view.style.opacity},
                  {"stixels",
                   {{"ground", view.stixels.ground},
                    {"sky", view.stixels.sky},
                    {"free_space", view.stixels.free_space},
                    {"objects", view.stixels.objects},
                    {"opacity", view.stixels.opacity}}},
                  {"holes_are_bad", view.holes == Holes::CountAsBad},
                  {"input_mode", view.input_mode},
                  {"row_guides", view.row_guides},
                  {"compare_mode", view.compare_mode},
                  {"compare_score", view.compare_score},
                  {"snapshot", view.snapshot}};
    saved["cloud"] = {{"coloring", kCloudColoringNames.at(static_cast<size_t>(view.cloud.coloring))},
                      {"point_size", view.cloud.point_size},
                      {"grid", view.cloud.has_grid},
                      {"drive", view.cloud.shows_drive},
                      {"clean", view.cloud.filter.is_clean},
                      {"near", view.cloud.filter.nearest_m}};
    if (std::isfinite(view.cloud.filter.farthest_m)) saved["cloud"]["far"] = view.cloud.filter.farthest_m;
    if (const auto& range = view.style.locked_range) saved["color_range"] = {range->low, range->high};
    return saved;
  }

  Json write(const Scores& scores) const {
    Json saved = {{"pixels", scores.pixels}};
    for (const Metric& metric : kMetrics) saved[std::string(metric.key)] = scores.*metric.value;
    return saved;
  }

  Json write(const SharedSnapshot& snapshot) const {
    // They are written as text, since many readers of JSON round numbers of 64 bits.
    Json saved = {{"name", snapshot->name},
                  {"origin", snapshot->origin},
                  {"frame", write(snapshot->frame)},
                  {"left_hash", std::to_string(snapshot->fingerprint.left)},
                  {"right_hash", std::to_string(snapshot->fingerprint.right)}};
    if (!snapshot->folder.empty()) saved["folder"] = write(snapshot->folder);
    if (snapshot->parameters) saved["parameters"] = write(*snapshot->parameters);
    if (snapshot->scores) saved["scores"] = write(*snapshot->scores);
    static_assert(std::endian::native == std::endian::little);
    const cv::Mat map =
        snapshot->disparity.isContinuous() ? snapshot->disparity : snapshot->disparity.clone();
    saved["width"] = map.cols;
    saved["height"] = map.rows;
    const auto bytes = static_cast<int>(map.total() * sizeof(float));
    std::string text((static_cast<size_t>(bytes) + 2) / 3 * 4, '\0');
    EVP_EncodeBlock(reinterpret_cast<uint8_t*>(text.data()), map.data, bytes);
    saved["disparity"] = std::move(text);
    return saved;
  }

  ProjectPaths paths_;
};

}  // namespace

std::string encode_project(const Path& path, const Project& project) {
  std::string bytes;
  try {
    bytes = ProjectWriter(path).write(project).dump(2) + "\n";
  } catch (const Json::type_error&) {
    fail_to_write(path, "the name of one of its files is not in UTF-8, so rename that file");
  }
  if (bytes.size() > INT32_MAX)
    fail_to_write(path, "it would be larger than 2 GiB, so delete some snapshots");
  return bytes;
}

}  // namespace vergence
