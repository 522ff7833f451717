#include <algorithm>

#include "app/camera/formats/formats.h"

namespace vergence {

/// The configuration names a file for each camera, and holds the cameras' poses on the body.
Calibration read_vins(const FieldFiles& files, const CalibrationOptions& options) {
  const Fields& configuration =
      *std::ranges::find_if(files, [](const Fields& file) { return file.has("cam1_calib"); });
  Fields joined(configuration.path());
  std::vector<Path> paths = {configuration.path()};
  for (const std::string camera : {"cam0", "cam1"}) {
    paths.push_back(configuration.path().parent_path() /
                    Path(configuration.text(camera + "_calib")).relative_path());
    const Fields lens = read_fields(paths.back());
    for (const Field& field : lens.all()) joined.add({camera + "." + field.name, field.words});
  }
  for (const Field& field : configuration.all()) {
    if (field.name.starts_with("body_T_cam")) joined.add(field);
  }
  Calibration calibration = read_by_shape({joined}, options);
  calibration.files = paths;
  return calibration;
}

}  // namespace vergence
