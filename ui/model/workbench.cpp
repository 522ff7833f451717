#include "ui/model/workbench.h"

#include <QCoreApplication>

#include "app/params/parameter_file.h"
#include "app/text/failure.h"
#include "ui/model/text.h"

namespace vergence {

Workbench::Workbench(const DeviceOptions& device_options, const Parameters& parameters)
    : model_(parameters), settings_tried_(parameters), matcher_(device_options) {
  for (const Worker* worker : std::array<const Worker*, 3>{&matcher_.worker(), &painter_, &files_}) {
    connect(worker, &Worker::busy_changed, this, &Workbench::busy_changed);
    connect(worker, &Worker::failed, this, &Workbench::failed);
  }
  connect(&model_, &ParameterModel::changed, this, [this] {
    settings_tried_.note_change(model_.parameters(), model_.is_dragging());
    match();
  });
  connect(&model_, &ParameterModel::drag_ended, this, [this] { settings_tried_.note_drag_end(); });
  connect(&model_, &ParameterModel::drag_ended, &matcher_, &Matcher::cancel_outdated);
  connect(&matcher_, &Matcher::device_opened, this, &Workbench::device_opened);
  connect(&matcher_, &Matcher::matched, this, [this](const SharedResult& result) {
    if (result_ && result->pair != result_->pair) result_truth_.reset();
    result_ = result;
    settings_tried_.note_result(result);
    present();
  });
}

Workbench::~Workbench() {
  matcher_.cancel_all();
  painter_.drop_waiting();
}

void Workbench::open(const Path& left, const Path& right, const TruthFiles& truth) {
  files_.post([this, left, right, truth]() -> Worker::Delivery {
    const SharedPair pair = read_stereo_pair(left, right);
    try {
      return [this, pair, found = read_truth_of(*pair, truth)] {
        adopt(pair, found.truth);
        if (!found.notice.empty()) emit noticed(to_qt(found.notice));
      };
    } catch (const std::exception& failure) {
      return [this, pair, sentence = to_qt(failure_text(failure))] {
        adopt(pair);
        emit failed(sentence);
      };
    }
  });
}

void Workbench::open_sample(const TruthFiles& truth) {
  const Path programs = to_path(QCoreApplication::applicationDirPath());
  const Path sample = programs.parent_path() / "share/vergence/samples/motorcycle";
  open(sample / "im0.png", sample / "im1.png", truth);
}

void Workbench::open_truth(const TruthFiles& files) {
  if (!pair_) return emit failed("Open a pair before its ground truth.");
  files_.post([this, files, pair = pair_]() -> Worker::Delivery {
    try {
      return [this, pair, truth = read_truth(files, pair->size())] {
        if (pair == pair_) adopt_truth(truth);
      };
    } catch (const UnclearEncoding& unclear) {
      return [this, files, likely = unclear.likely] { emit truth_unclear(files, likely); };
    }
  });
}

void Workbench::open_mask(const Path& path) {
  if (!truth_) return emit failed("Open the ground truth before its mask.");
  TruthFiles files = truth_->files;
  files.mask = path;
  open_truth(files);
}

void Workbench::swap_views() {
  if (pair_) adopt(swapped(*pair_));
}

void Workbench::adopt(const SharedPair& pair, const SharedTruth& truth) {
  pair_ = pair;
  truth_ = truth;
  match();
  emit opened(pair);
}

void Workbench::adopt_truth(const SharedTruth& truth) {
  truth_ = truth;
  present();
  emit truth_changed();
}

void Workbench::load_parameters(const Path& path) {
  Parameters base;
  base.set_range(model_.parameters().range());
  files_.post([this, path, base] {
    return [this, loaded = read_parameters(path, base)] { model_.replace(loaded, "Load Parameters"); };
  });
}

void Workbench::save_parameters(const Path& path) {
  files_.post([this, path, parameters = model_.parameters(), pair = pair_, truth = truth_] {
    if (pair) check_outputs({path}, input_files(*pair, truth));
    write_file(path, encode_parameters(parameters));
    return [this, path] { emit saved(to_qt("Saved " + in_quotes(path) + ".")); };
  });
}

void Workbench::export_shown(const Export& file) {
  if (!shown_) return;
  files_.post([this, file, shown = shown_] {
    write_exports({file, {ExportKind::Parameters, file.path.string() + ".json"}}, *shown->result,
                  shown->settings.style, shown->evaluation);
    return [this, file] { emit saved(to_qt("Exported " + in_quotes(file.path) + ", with its parameters.")); };
  });
}

void Workbench::match() {
  if (!pair_) return;
  matcher_.request(pair_, model_.parameters(), view_settings_.view == View::Confidence);
  if (!model_.is_dragging()) matcher_.cancel_outdated();
}

void Workbench::cancel() {
  matcher_.cancel_all();
  emit busy_changed();
}

bool Workbench::is_busy() const {
  return matcher_.worker().is_busy() || painter_.is_busy() || files_.is_busy();
}

bool Workbench::is_up_to_date() const {
  return shown_ && shown_->result->pair == pair_ && shown_->result->parameters == model_.parameters();
}

void Workbench::edit_view_settings(const std::function<void(ViewSettings&)>& edit) {
  const ViewSettings before = view_settings_;
  edit(view_settings_);
  if (view_settings_ == before) return;
  if (view_settings_.view == View::Confidence && before.view != View::Confidence) match();
  present();
  emit view_settings_changed();
}

void Workbench::present() {
  if (!result_) return;
  if (result_->pair == pair_) result_truth_ = truth_;
  painter_.post_latest([this, result = result_, settings = view_settings_, truth = result_truth_,
                        previous = settings_tried_.previous()] {
    return [this, presentation = presenter_.present(result, settings, truth, previous)] {
      shown_ = presentation;
      emit shown_changed();
    };
  });
}

}  // namespace vergence
