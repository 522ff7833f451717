#include "app/stixels/stixel_file.h"

#include "app/stixels/stixel_json.h"

namespace vergence {
namespace {

std::string stixels_as_csv(const StixelWorld& world) {
  std::string text = "class,x,width,top,bottom,disparity,distance_m,height_m\n";
  for (const Stixel& stixel : world.stixels) {
    text += kStixelClassNames.at(static_cast<size_t>(stixel.kind));
    for (const int whole : {stixel.x, stixel.width, stixel.top, stixel.bottom})
      text += "," + std::to_string(whole);
    for (const float real : {stixel.disparity, stixel.distance_m, stixel.height_m})
      text += "," + cell_of_measure(real);
    text += '\n';
  }
  return text;
}

std::string stixels_as_json(const StixelWorld& world) {
  Json stixels = Json::array();
  for (const Stixel& stixel : world.stixels) {
    stixels.push_back({{"class", kStixelClassNames.at(static_cast<size_t>(stixel.kind))},
                       {"x", stixel.x},
                       {"width", stixel.width},
                       {"top", stixel.top},
                       {"bottom", stixel.bottom},
                       {"disparity", json_of_measure(stixel.disparity)},
                       {"distance_m", json_of_measure(stixel.distance_m)},
                       {"height_m", json_of_measure(stixel.height_m)}});
  }
  return Json{{"stixels", stixels}, {"ground", json_of_ground(world)}}.dump() + "\n";
}

}  // namespace

void check_stixel_extension(const Path& path) {
  const std::string extension = extension_of(path);
  if (extension != ".json" && extension != ".csv")
    fail_to_write(path, "a stixel file's name ends in .json or .csv");
}

std::string encode_stixels(const Path& path, const StixelWorld& world) {
  check_stixel_extension(path);
  return extension_of(path) == ".csv" ? stixels_as_csv(world) : stixels_as_json(world);
}

}  // namespace vergence
