#include "app/stixels/obstacle.h"

#include <fmt/format.h>

#include <array>

#include "app/io/files.h"
#include "app/stixels/stixel_json.h"

namespace vergence {
namespace {

constexpr std::array<std::pair<const char*, float Obstacle::*>, 9> kObstacleMeasures = {
    {{"x_m", &Obstacle::x_m},
     {"z_m", &Obstacle::z_m},
     {"width_m", &Obstacle::width_m},
     {"height_m", &Obstacle::height_m},
     {"vx_mps", &Obstacle::vx_mps},
     {"vz_mps", &Obstacle::vz_mps},
     {"ttc_s", &Obstacle::ttc_s},
     {"z_margin_m", &Obstacle::z_margin_m},
     {"speed_margin_mps", &Obstacle::speed_margin_mps}}};

std::string obstacles_as_csv(const std::vector<Obstacle>& obstacles) {
  std::string text = "id";
  for (const auto& [name, measure] : kObstacleMeasures) text += std::string(",") + name;
  text += ",left,top,right,bottom\n";
  for (const Obstacle& obstacle : obstacles) {
    text += std::to_string(obstacle.id);
    for (const auto& [name, measure] : kObstacleMeasures) text += "," + cell_of_measure(obstacle.*measure);
    const cv::Rect& box = obstacle.box;
    text += fmt::format(",{},{},{},{}\n", box.x, box.y, box.br().x - 1, box.br().y - 1);
  }
  return text;
}

}  // namespace

std::string encode_obstacles(const Path& path, const std::vector<Obstacle>& obstacles) {
  if (extension_of(path) == ".csv") return obstacles_as_csv(obstacles);
  Json rows = Json::array();
  for (const Obstacle& obstacle : obstacles) {
    Json row = {{"id", obstacle.id}};
    for (const auto& [name, measure] : kObstacleMeasures) row[name] = json_of_measure(obstacle.*measure);
    const cv::Rect& box = obstacle.box;
    row.update({{"left", box.x}, {"top", box.y}, {"right", box.br().x - 1}, {"bottom", box.br().y - 1}});
    rows.push_back(row);
  }
  return Json{{"objects", rows}}.dump() + "\n";
}

}  // namespace vergence
