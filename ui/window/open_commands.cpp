#include "ui/window/open_commands.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include "app/camera/calibration.h"
#include "app/project/project_file.h"
#include "app/source/listing.h"
#include "app/source/names.h"
#include "ui/model/text.h"
#include "ui/widgets/file_dialogs.h"
#include "ui/window/encoding_dialog.h"
#include "ui/window/layout_dialog.h"
#include "ui/window/recent_inputs.h"

namespace vergence {
namespace {

QString image_patterns() {
  return "*" + QStringList(kImageExtensions.begin(), kImageExtensions.end()).join(" *");
}

QString source_patterns() {
  return to_qt(fmt::format("*{}", fmt::join(source_extensions(), " *")));
}

}  // namespace

OpenCommands::OpenCommands(Workbench& workbench, QWidget& window, Banner& banner)
    : workbench_(workbench), input_(workbench.input()), window_(window), banner_(banner) {
  connect(&input_, &InputModel::opened, this, [this] {
    waiting_left_view_.reset();
    remember_input(input_.request());
    if (!waiting_parameters_.empty()) workbench_.load_parameters(std::exchange(waiting_parameters_, {}));
  });
  connect(&input_, &InputModel::failed, this, [this] { waiting_parameters_.clear(); });
  connect(&input_, &InputModel::options_changed, this, [this] { remember_input(input_.request()); });
  connect(&banner, &Banner::dismissed, this, [this] { waiting_left_view_.reset(); });
  connect(&input_, &InputModel::layout_unclear, this, [this](const LayoutQuestion& question) {
    if (question.is_lone_image) return wait_for_right_view(question);
    ask_for_layout(window_, question, input_);
  });
  const auto ask = [this](const TruthFiles& files, DisparityFormat likely) {
    if (const auto settled = ask_for_encoding(window_, "Open Ground Truth", files, likely))
      input_.open_truth(*settled);
  };
  // Queued, so that the workbench is not busy for as long as the question stands.
  connect(&input_, &InputModel::truth_unclear, this, ask, Qt::QueuedConnection);
}

void OpenCommands::ask_to_open() {
  const QStringList files =
      ask_for_files(window_, "Open Both Views, a File That Holds Both, or Frames",
                    "Images, videos and projects (" + source_patterns() + " *.vergence);;All files (*)");
  if (files.isEmpty()) return;
  waiting_left_view_.reset();
  take(files);
}

void OpenCommands::ask_to_open_folder() {
  const QString folder = ask_for_folder(window_, "Open Folder");
  if (!folder.isEmpty()) input_.open({{to_path(folder)}});
}

void OpenCommands::ask_for_right_view() {
  const QString file =
      ask_for_file(window_, "Open the Right View", "Images (" + image_patterns() + ");;All files (*)");
  if (!file.isEmpty()) take_views({{to_path(file)}});
}

void OpenCommands::ask_to_open_truth() {
  const QString file = ask_for_file(window_, "Open Ground Truth", kMapFilter);
  if (!file.isEmpty()) input_.open_truth({to_path(file)});
}

void OpenCommands::ask_to_open_mask() {
  const QString file = ask_for_file(window_, "Open Mask", kMapFilter);
  if (!file.isEmpty()) input_.open_mask(to_path(file));
}

void OpenCommands::take(QStringList files) {
  if (std::ranges::any_of(to_paths(files), is_project_file)) {
    if (files.size() > 1) return banner_.show_hint("A project names its own inputs, so open it by itself.");
    return emit project_chosen(to_path(files.front()));
  }
  // By name, left comes first in every common scheme: left and right, L and R, im0 and im1.
  files.sort(Qt::CaseInsensitive);
  OpenRequest request;
  TruthFiles& truth = request.options.truth;
  std::vector<Path>& calibration = request.options.camera.calibration;
  for (const Path& file : to_paths(files)) {
    const std::string extension = extension_of(file);
    if (looks_like_calibration(file)) {
      calibration.push_back(file);
    } else if (extension == ".onnx" || extension == ".py") {
      workbench_.model().set_file(keys::kNetworkFile, to_qt(file.string()));
    } else if (extension == ".json") {
      waiting_parameters_ = file;
    } else if (extension == ".pfm" || extension == ".npy") {
      if (!truth.disparity.empty())
        return banner_.show_hint("A pair has one ground truth, so drop one .pfm or .npy file.");
      truth.disparity = file;
    } else {
      request.paths.push_back(file);
    }
  }
  if (!request.paths.empty()) return take_views(request);
  if (!waiting_parameters_.empty()) workbench_.load_parameters(std::exchange(waiting_parameters_, {}));
  if (!truth.disparity.empty()) input_.open_truth(truth);
  if (!calibration.empty())
    input_.edit_options([&](InputOptions& options) { options.camera = {calibration}; });
}

void OpenCommands::take_views(OpenRequest request) {
  if (request.paths.size() > 2 && !std::ranges::all_of(request.paths, is_plain_image)) {
    return banner_.show_hint(
        QString("A pair is two views, and these are %1. For a sequence, drop its folder.")
            .arg(request.paths.size()));
  }
  if (request.paths.size() > 2)
    std::ranges::sort(request.paths, [](const Path& a, const Path& b) {
      return is_naturally_before(a.string(), b.string());
    });
  const std::optional<OpenRequest> left = std::exchange(waiting_left_view_, std::nullopt);
  if (left && request.paths.size() == 1 && is_plain_image(request.paths.front())) {
    request.paths.insert(request.paths.begin(), left->paths.front());
    if (request.options.camera.calibration.empty()) request.options.camera = left->options.camera;
    if (request.options.truth.disparity.empty()) request.options.truth = left->options.truth;
  }
  input_.open(request);
}

void OpenCommands::wait_for_right_view(const LayoutQuestion& question) {
  waiting_left_view_ = question.request;
  banner_.show_hint(to_qt(in_quotes(question.request.paths.front().filename())) +
                    " is the left view. Now drop the right one.");
  banner_.offer("Choose It…", [this] { ask_for_right_view(); });
  if (!question.choices.empty())
    banner_.offer("This Holds Both…", [this, question] { ask_for_layout(window_, question, input_); });
}

void OpenCommands::fill_recent_menu(QMenu& menu) {
  menu.clear();
  for (const OpenRequest& request : recent_inputs()) {
    menu.addAction(without_mnemonic(input_title(request.paths)), this, [this, request] {
      if (is_project_file(request.paths.front())) return emit project_chosen(request.paths.front());
      input_.open(request);
    });
  }
  if (menu.isEmpty()) menu.addAction("Nothing yet")->setEnabled(false);
}

}  // namespace vergence
