// ROS bags are unpacked by the Python package, so all that is done here is to say so.
#include "app/source/kinds.h"

namespace vergence {
namespace {

bool is_bag_file(const Path& path) {
  const std::string extension = extension_of(path);
  return (extension == ".bag" || extension == ".db3" || extension == ".mcap") && is_existing_file(path);
}

bool is_bag(const Path& path) {
  if (!is_existing_file(path / "metadata.yaml")) return is_bag_file(path);
  std::error_code error;
  return std::ranges::any_of(std::filesystem::directory_iterator(path, error), is_bag_file);
}

}  // namespace

SharedSource refuse_ros_bag(const SourceRequest& request) {
  const auto bag = std::ranges::find_if(request.inputs, is_bag);
  if (bag == request.inputs.end()) return nullptr;
  fail_to_read(*bag,
               "it is a ROS bag. Unpack it with 'vergence-bag BAG -o FOLDER', which comes with Vergence's "
               "Python package, and open the folder");
}

}  // namespace vergence
