#include "ui/model/workbench.h"

#include "app/io/truth_lookup.h"
#include "app/params/parameter_file.h"
#include "ui/model/text.h"

namespace vergence {

Workbench::Workbench(const DeviceOptions& device_options, const Parameters& parameters,
                     RangePolicy range_policy)
    : model_(parameters),
      input_(range_policy),
      settings_tried_(parameters),
      inspector_(input_, model_),
      matcher_(device_options),
      superres_(input_, model_, matcher_),
      frame_exporter_(matcher_) {
  for (const Worker* worker :
       std::array<const Worker*, 6>{&superres_.worker(), &matcher_.worker(), &painter_.worker(), &files_,
                                    &inspector_.worker(), &frame_exporter_.worker()}) {
    watch(*worker);
  }
  connect(&model_, &ParameterModel::changed, this, &Workbench::follow_parameters);
  connect(&previews_, &PreviewSchedule::full_run_due, this, &Workbench::match);
  connect(&model_, &ParameterModel::drag_ended, this, [this] {
    settings_tried_.note_drag_end();
    if (previews_.owes_full_run()) match();
    matcher_.cancel_outdated();
    note_activity();
  });
  connect_input();
  connect_results();
  connect_superres();
}

Workbench::~Workbench() {
  frame_exporter_.cancel();
  matcher_.cancel_all();
}

void Workbench::connect_input() {
  connect(&input_.worker(), &Worker::busy_changed, this, &Workbench::note_activity);
  connect(&input_.playhead(), &Playhead::changed, this, &Workbench::note_activity);
  connect(&input_, &InputModel::failed, this, &Workbench::failed);
  connect(&input_, &InputModel::noticed, this, &Workbench::noticed);
  connect(&input_, &InputModel::truth_changed, this, &Workbench::present);
  connect(&input_, &InputModel::frame_changed, this, [this] {
    suit_view_to_input();
    const std::optional<RangeEstimate>& own = input_.frame()->range;
    if (!own || own->range == model_.parameters().range()) return match();
    model_.follow_range(own->range);  // Which matches.
  });
  connect(&input_, &InputModel::range_found, this,
          [this](DisparityRange range) { model_.set_range(range, "Find Range"); });
  connect(&model_, &ParameterModel::range_edited, &input_, &InputModel::keep_range);
}

void Workbench::connect_results() {
  connect(&matcher_, &Matcher::device_opened, this, &Workbench::device_opened);
  connect(&matcher_, &Matcher::matched, this, &Workbench::take_result);
  connect(&painter_, &Painter::painted, this,
          [this](const SharedFrame& frame, const SharedPresentation& shown) {
            shown_ = shown;
            shown_frame_ = frame;
            emit shown_changed();
            if (frame->input == input_.frame()->input) input_.playhead().note_shown(frame->index);
          });
  for (const Worker* worker : {&matcher_.worker(), &painter_.worker(), &superres_.worker()})
    connect(worker, &Worker::failed, this, [this] { input_.playhead().set_playing(false); });
  connect(&frame_exporter_, &FrameExporter::finished, this, [this](const QString& sentence, bool is_whole) {
    if (is_whole) return emit saved(sentence);
    emit noticed(sentence);
  });
}

void Workbench::take_result(const SharedFrame& frame, const SharedResult& result, const Extras& extras) {
  const Matched matched{result, result->stage_map.empty() ? "" : extras.map_after};
  if (result->reduction > 1) {
    if (result->pair == full_.result->pair) preview_ = matched;
    return present();
  }
  result_frame_ = frame;
  full_ = matched;
  preview_ = {};
  previews_.note_full_run(*result);
  settings_tried_.note_result(result);
  if (result->stixels && result->parameters.is(choices::kStixelsGroundFitted))
    model_.note_fitted_ground(result->stixels->pose());
  const bool stage_is_gone = view_settings_.stage == extras.map_after && full_.stage != extras.map_after;
  if (stage_is_gone) return edit_view_settings([](ViewSettings& settings) { settings.stage.clear(); });
  present();
}

void Workbench::connect_superres() {
  connect(&superres_, &SuperresModel::edited, this, [this] {
    if (shows_superres()) match();
  });
  connect(&superres_, &SuperresModel::shown_changed, this, [this] {
    const SuperresPicture& shown = *superres_.shown();
    if (shown.is_final() && shown.frame->input == input_.frame()->input)
      input_.playhead().note_shown(shown.frame->index);
  });
}

void Workbench::suit_view_to_input() {
  if (input_.has_one_view() && !shows_superres()) {
    view_before_single_ = view_settings_.view;
    edit_view_settings([](ViewSettings& settings) { settings.view = View::Superres; });
  } else if (!input_.has_one_view() && view_before_single_) {
    edit_view_settings([view = *view_before_single_](ViewSettings& settings) { settings.view = view; });
    view_before_single_.reset();
  }
}

void Workbench::note_activity() {
  if (preview_.result && !previews_.owes_full_run() && !matcher_.worker().is_busy()) {
    preview_ = {};  // Its full run was cancelled, or has failed.
    present();
  }
  // The check waits for the picture. Playback may never rest, so there it waits for nothing.
  if (!shows_superres() && !input_.has_one_view() && (!is_busy() || input_.playhead().is_playing()))
    inspector_.check_if_needed();
  emit busy_changed();
}

void Workbench::load_parameters(const Path& path) {
  Parameters base;
  base.set_range(model_.parameters().range());
  files_.post([this, path, base] {
    return [this, loaded = read_parameters(path, base), corrections = read_corrections(path)] {
      model_.replace(loaded, "Load Parameters");
      if (input_.has_one_view() || corrections == Corrections() ||
          corrections == input_.request().options.corrections)
        return;
      input_.keep_range();
      input_.edit_options([&](InputOptions& options) { options.corrections = corrections; });
    };
  });
}

void Workbench::save_parameters(const Path& path) {
  files_.post([this, path, parameters = model_.parameters(), frame = input_.frame()] {
    if (frame) check_outputs({path}, input_files(*frame->pair, frame->truth));
    write_file(path, encode_parameters(parameters));
    return [this, path] { emit saved(to_qt("Saved " + in_quotes(path) + ".")); };
  });
}

void Workbench::export_shown(const Export& file) {
  if (!shown_ || shown_->result->reduction > 1) return;
  files_.post([this, file, shown = shown_] {
    write_exports({file, {ExportKind::Parameters, file.path.string() + ".json"}}, *shown->result,
                  shown->settings.style, shown->evaluation, shown->settings.stixels);
    return [this, file] { emit saved(to_qt("Exported " + in_quotes(file.path) + ", with its parameters.")); };
  });
}

void Workbench::export_frames(const FrameExport& job) {
  if (!input_.frame() || job.last >= input_.frame()->input->size()) return;
  frame_exporter_.start(job, input_.frame()->input, model_.parameters(), input_.range_policy_of_frames());
}

void Workbench::export_superres(const SuperresExport& job) {
  if (!input_.frame() || (job.range && job.range->second >= input_.frame()->input->size())) return;
  frame_exporter_.start(job, superres_.request(), superres_.finished(), model_.parameters());
}

Extras Workbench::wanted_extras() const {
  Extras extras = extras_for(view_settings_.view);
  extras.probes = probes_;
  extras.map_after = view_settings_.stage;
  return extras;
}

void Workbench::follow_parameters() {
  settings_tried_.note_change(model_.parameters(), model_.is_dragging());
  const bool may_preview = model_.is_dragging() && input_.frame() && !input_.playhead().is_playing() &&
                           !shows_superres() && view_settings_.view != View::Stixels;
  const int reduction = may_preview ? previews_.note_move(*input_.frame()->pair) : 1;
  if (reduction == 1) return match();
  matcher_.request_preview(input_.frame(), model_.parameters(), wanted_extras(), reduction);
}

void Workbench::match() {
  previews_.forgive();
  if (!input_.frame()) return;
  if (shows_superres()) return superres_.solve();
  matcher_.request(input_.frame(), model_.parameters(), wanted_extras());
  if (!model_.is_dragging() && !input_.playhead().is_scrubbing()) matcher_.cancel_outdated();
}

void Workbench::cancel() {
  previews_.forgive();
  matcher_.cancel_all();
  input_.playhead().set_playing(false);
  note_activity();
}

bool Workbench::is_busy() const {
  return input_.worker().is_busy() || matcher_.worker().is_busy() || painter_.worker().is_busy() ||
         superres_.worker().is_busy() || files_.is_busy() || previews_.owes_full_run() || preview_.result;
}

bool Workbench::is_idle() const {
  return !is_busy() &&
         std::ranges::none_of(watched_, [](const auto& worker) { return worker && worker->is_busy(); });
}

void Workbench::watch(const Worker& worker) {
  watched_.emplace_back(&worker);
  connect(&worker, &Worker::busy_changed, this, &Workbench::note_activity);
  connect(&worker, &Worker::failed, this, &Workbench::failed);
}

void Workbench::set_probes(std::vector<cv::Point> pixels) {
  if (pixels == probes_) return;
  probes_ = std::move(pixels);
  if (!probes_.empty() && !shows_superres()) match();
}

bool Workbench::is_up_to_date() const {
  if (shows_superres()) return superres_.finished() != nullptr;
  return shown_ && !shows_preview() && input_.frame() && shown_->result->pair == input_.frame()->pair &&
         shown_->result->parameters == model_.parameters();
}

bool Workbench::has_final_match() const {
  // A run that is under way may yet replace it, even if it has been cancelled.
  return !matcher_.worker().is_busy() && full_.result && full_.result->pair == input_.frame()->pair &&
         full_.result->parameters == model_.parameters();
}

void Workbench::edit_view_settings(const std::function<void(ViewSettings&)>& edit) {
  const ViewSettings before = view_settings_;
  edit(view_settings_);
  if (input_.has_one_view()) view_settings_.view = View::Superres;
  if (!can_show_stage(view_settings_.view)) view_settings_.stage.clear();
  if (view_settings_ == before) return;
  input_.set_prefers_single_view(shows_superres());
  const bool changes_work = shows_superres() != (before.view == View::Superres);
  if (changes_work) matcher_.cancel_all();
  const bool needs_extras =
      (view_settings_.view != before.view && extras_for(view_settings_.view) != Extras()) ||
      (view_settings_.stage != before.stage && !view_settings_.stage.empty());
  if (needs_extras || (changes_work && (shows_superres() || !has_final_match() || !probes_.empty()))) match();
  present();
  emit view_settings_changed();
}

void Workbench::present() {
  const Matched& matched = preview_.result ? preview_ : full_;
  if (!matched.result || shows_superres()) return;
  if (matched.result->pair == input_.frame()->pair)
    result_frame_ = input_.frame();  // Its truth may be newer.
  ViewSettings settings = view_settings_;
  if (!settings.stage.empty()) settings.stage = matched.stage;  // Until the one that is wanted arrives.
  painter_.request(result_frame_, matched.result, settings, settings_tried_.previous());
}

}  // namespace vergence
