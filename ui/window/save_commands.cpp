#include "ui/window/save_commands.h"

#include "ui/model/text.h"
#include "ui/widgets/file_dialogs.h"

namespace vergence {
namespace {

const QString kParameterFilter = "Parameters (*.json)";

struct ExportPrompt {
  QString title;
  QString name;
  QStringList filters = {"PNG (*.png)"};
};

ExportPrompt prompt_for(ExportKind kind) {
  switch (kind) {
    case ExportKind::Color:
      return {"Export Colour Picture", "disparity-colour"};
    case ExportKind::Outliers:
      return {"Export Outlier Map", "outliers"};
    case ExportKind::ErrorPicture:
      return {"Export Error Picture", "error"};
    case ExportKind::Confidence:
      return {"Export Confidence", "confidence", {"PNG (*.png)", "PFM (*.pfm)"}};
    case ExportKind::Depth:
      return {"Export Depth",
              "depth",
              {"PFM, in metres (*.pfm)", "16-bit PNG, in millimetres (*.png)",
               "TIFF, in metres (*.tiff *.tif)", "OpenEXR, in metres (*.exr)", "NumPy, in metres (*.npy)"}};
    case ExportKind::Cloud:
      return {"Export Point Cloud", "cloud", {"PLY (*.ply)"}};
    case ExportKind::Stixels:
      return {"Export Stixels", "stixels", {"JSON (*.json)", "CSV (*.csv)"}};
    case ExportKind::StixelOverlay:
      return {"Export Stixel Overlay", "stixels"};
    default:
      return {"Export Disparity", "disparity", kDisparityFilters};
  }
}

}  // namespace

void ask_to_load_parameters(QWidget& window, Workbench& workbench) {
  const QString file = ask_for_file(window, "Load Parameters", kParameterFilter, "save");
  if (!file.isEmpty()) workbench.load_parameters(to_path(file));
}

void ask_to_save_parameters(QWidget& window, Workbench& workbench) {
  const QString file = ask_where_to_save(window, "Save Parameters", "parameters", {kParameterFilter});
  if (!file.isEmpty()) workbench.save_parameters(to_path(file));
}

void ask_to_export(QWidget& window, Workbench& workbench, ExportKind kind) {
  workbench.input().playhead().set_playing(false);  // The frame in sight is the one that is meant.
  const ExportPrompt prompt = prompt_for(kind);
  const QString file = ask_where_to_save(window, prompt.title, prompt.name, prompt.filters);
  if (!file.isEmpty()) workbench.export_shown({kind, to_path(file)});
}

}  // namespace vergence
