#include "ui/features/limits/limits_feature.h"

#include <QCryptographicHash>
#include <QDir>
#include <QStandardPaths>

#include "app/core/failure.h"
#include "app/io/image_file.h"
#include "app/pipeline/work_limits.h"
#include "ui/model/text.h"

namespace vergence {
namespace {

/// The file is named by its content, so that no step to undo and no saved project sees its mask change.
Path save_drawn_mask(const cv::Mat1b& mask) {
  const QDir folder(QStandardPaths::writableLocation(QStandardPaths::AppDataLocation) + "/masks");
  folder.mkpath(".");
  const std::string bytes = encode_image("mask.png", mask);
  const QByteArray digest =
      QCryptographicHash::hash(QByteArray::fromStdString(bytes), QCryptographicHash::Sha256);
  Path path = to_path(folder.filePath("drawn-" + digest.toHex().left(12) + ".png"));
  write_file(path, bytes);
  return path;
}

void add_to_mask(Parameters& parameters, cv::Rect area, cv::Size size) {
  cv::Mat1b mask = ignored_pixels(parameters, size).clone();
  if (mask.empty()) mask = cv::Mat1b::zeros(size);
  mask(area) = UINT8_MAX;
  parameters.set_text(keys::kWorkIgnore, save_drawn_mask(mask).string());
}

Parameters without_crop_and_mask(Parameters parameters) {
  set_crop(parameters, {});
  parameters.set_text(keys::kWorkIgnore, "");
  return parameters;
}

}  // namespace

void add_work_limits(MainWindow& window) {
  Workbench& workbench = window.workbench();
  ParameterModel& model = workbench.model();
  Viewport& viewport = window.panes().viewport();
  const auto with_outline = [&](const QString& what, void (*edit)(Parameters&, cv::Rect, cv::Size)) {
    return [&, what, edit] {
      const QRect outline = viewport.region();
      if (outline.isEmpty())
        return emit workbench.noticed("Hold Shift and drag a rectangle on the picture first.");
      Parameters parameters = model.parameters();
      const std::string failure = failure_of([&] {
        edit(parameters, {outline.x(), outline.y(), outline.width(), outline.height()},
             {viewport.image_size().width(), viewport.image_size().height()});
      });
      if (!failure.empty()) return emit workbench.failed(to_qt(failure));
      viewport.set_region({});
      model.replace(parameters, what);
    };
  };
  const auto has_picture = [&workbench] { return workbench.shown() != nullptr; };
  window.add_actions(for_matching_views(
      workbench,
      {{"&Edit",
        "Cr&op to Outline",
        {},
        with_outline("Crop",
                     [](Parameters& parameters, cv::Rect area, cv::Size) { set_crop(parameters, area); }),
        has_picture},
       {"&Edit", "Add Outline to Mas&k", {}, with_outline("Mask", add_to_mask), has_picture},
       {"&Edit",
        "Match the &Whole Picture",
        {},
        [&model] { model.replace(without_crop_and_mask(model.parameters()), "Match the Whole Picture"); },
        [&model] { return without_crop_and_mask(model.parameters()) != model.parameters(); }},
       {"&Edit", ""}}));
  QObject::connect(&model, &ParameterModel::changed, &window, &MainWindow::refresh_actions);
}

}  // namespace vergence
