#include "ui/model/rig_memory.h"

#include <QSettings>
#include <QSize>

#include "app/core/failure.h"
#include "app/io/files.h"
#include "ui/model/text.h"

namespace vergence {
namespace {

constexpr std::pair<const char*, std::optional<double> CameraOptions::*> kRememberedNumbers[] = {
    {"focal_px", &CameraOptions::focal_px},
    {"baseline", &CameraOptions::baseline},
    {"metres_per_unit", &CameraOptions::metres_per_unit}};

Path folder_of_frame(const Source& source, size_t index) {
  if (source.is_live) return source.layout;
  const std::vector<Path> files = source.describe(index).files;
  return files.empty() ? Path() : absolute_path(files.front()).parent_path();
}

KnownRig stored_rig(const QVariant& stored) {
  const QVariantMap entry = stored.toMap();
  const QSize size = entry["size"].toSize();
  KnownRig rig{to_path(entry["folder"].toString()),
               {size.width(), size.height()},
               {to_paths(entry["calibration"].toStringList())}};
  for (const auto& [name, number] : kRememberedNumbers) {
    if (entry.contains(name)) rig.camera.*number = entry[name].toDouble();
  }
  return rig;
}

}  // namespace

std::vector<KnownRig> remembered_rigs() {
  std::vector<KnownRig> rigs;
  for (const QVariant& stored : QSettings().value("rigs").toList()) rigs.push_back(stored_rig(stored));
  return rigs;
}

void remember_rig(const OpenFrame& frame) {
  constexpr int kMostRigs = 32;
  const Path folder = folder_of_frame(*frame.input->source(), frame.index);
  const cv::Size size = frame.pair->size();
  QVariantList rigs = QSettings().value("rigs").toList();
  rigs.removeIf([&](const QVariant& stored) {
    const KnownRig rig = stored_rig(stored);
    return rig.folder == folder && rig.size == size;
  });
  if (const CameraOptions& camera = frame.input->options().camera; camera != CameraOptions()) {
    QStringList calibration;
    for (const Path& file : camera.calibration) calibration << to_qt(absolute_path(file).string());
    QVariantMap entry{{"folder", to_qt(folder.string())},
                      {"size", QSize(size.width, size.height)},
                      {"calibration", calibration}};
    for (const auto& [name, number] : kRememberedNumbers) {
      if (const std::optional<double> value = camera.*number) entry[name] = *value;
    }
    rigs.prepend(entry);
  }
  QSettings().setValue("rigs", rigs.mid(0, kMostRigs));
}

OpenedInput open_with_known_rig(const SharedSource& source, OpenRequest request, RangePolicy policy,
                                const std::vector<KnownRig>& rigs) {
  CameraOptions& camera = request.options.camera;
  const bool may_recall =
      camera == CameraOptions() && !source->has_one_view && request.frame < source->size();
  const auto fits = [&](const KnownRig& rig) {
    cv::Size size;
    // A frame that cannot be read is reported when it is opened.
    if (rig.folder == folder_of_frame(*source, request.frame))
      failure_of([&] { size = source->read(request.frame)->size(); });
    return size == rig.size;
  };
  const auto known = may_recall ? std::ranges::find_if(rigs, fits) : rigs.end();
  if (known == rigs.end()) return open_leniently(source, request, policy);

  camera = known->camera;
  if (camera.focal_px) camera.typed_for = known->size;
  OpenedInput opened = open_leniently(source, request, policy);
  if (opened.frame.input->options().camera == camera) {
    const std::string what = !camera.calibration.empty()
                                 ? "the calibration " + in_quotes(camera.calibration.front().filename())
                             : camera.focal_px ? "the focal length and the baseline"
                                               : "the baseline's unit";
    opened.notices = {{"rig_remembered",
                       source->is_live ? "These cameras have " + what + " that they had last."
                                       : "This pair has " + what + " of the last one from its folder.",
                       Severity::Info,
                       {{"calib"}}}};
  }
  return opened;
}

}  // namespace vergence
