#include "ui/model/workbench.h"

#include "app/jobs/safeguards.h"
#include "app/params/parameter_file.h"
#include "app/source/truth_lookup.h"
#include "ui/model/match_cache.h"
#include "ui/model/text.h"

namespace vergence {

Workbench::Workbench(const DeviceOptions& device_options, const Parameters& parameters,
                     RangePolicy range_policy)
    : model_(parameters),
      input_(range_policy),
      settings_tried_(parameters),
      checker_(input_, model_),
      in_flight_(device_options),
      device_(device_options) {
  for (const Worker* worker :
       std::array<const Worker*, 6>{&device_.worker(), &renderer_.worker(), &files_, &checker_.worker(),
                                    &frame_exporter_.worker(), &export_preview_.worker()})
    watch(*worker);
  connect(&model_, &ParameterModel::changed, this, &Workbench::follow_parameters);
  connect(&previews_, &PreviewSchedule::full_run_due, this, &Workbench::match);
  connect(&model_, &ParameterModel::drag_ended, this, [this] {
    settings_tried_.note_drag_end();
    if (previews_.is_full_run_pending()) match();
    device_.jobs().cancel_superseded();
    note_activity();
  });
  connect_input();
  connect_results();
  watch_staleness();
}

void Workbench::watch_staleness() {
  const auto is_behind = [this] { return shown_ && is_matching() && !shows_preview() && !is_up_to_date(); };
  const auto set_stale = [this](bool is_stale) {
    if (std::exchange(is_stale_, is_stale) != is_stale) emit stale_changed();
  };
  // Dimming for a moment would only flash.
  stale_delay_.setSingleShot(true);
  stale_delay_.setInterval(400);
  connect(&stale_delay_, &QTimer::timeout, this,
          [=, this] { set_stale(is_behind() && !input_.playhead().is_playing() && !input_.is_live()); });
  const auto follow = [=, this] {
    if (!is_behind()) return set_stale(false);
    if (!stale_delay_.isActive()) stale_delay_.start();
  };
  connect(this, &Workbench::busy_changed, this, follow);
  connect(this, &Workbench::view_settings_changed, this, follow);
  connect(this, &Workbench::shown_changed, this, [=, this] {
    stale_delay_.stop();
    set_stale(false);
    follow();
  });
}

SharedResult Workbench::completed(const OpenFrame& frame, const SharedResult& result, const Extras& extras,
                                  RangePolicy policy, const std::function<bool()>& should_stop) {
  const Extras present = extras_in(*result);
  if (extras.confidence <= present.confidence && extras.margin <= present.margin &&
      extras.stixels <= present.stixels && extras.obstacles <= present.obstacles)
    return result;
  return device_.run_and_wait<MatchCache>(frame.input->source(), should_stop, [&](MatchCache& cache) {
    if (frame.input->source()->is_live) return cache.full.complete(*result, extras);
    return cache.full.match(frame.input, frame, {result->parameters, policy, extras});
  });
}

SharedResult Workbench::match_aside(const OpenFrame& frame, const Parameters& parameters,
                                    RangePolicy policy) {
  return device_.run_and_wait<MatchCache>(frame.input->source(), {}, [&](MatchCache& cache) {
    SharedResult result = cache.others.match(frame.input, frame, {parameters, policy});
    cache.others.single_frames().clear_cache();
    return result;
  });
}

Workbench::~Workbench() {
  frame_exporter_.cancel();
  device_.jobs().cancel();
}

void Workbench::connect_input() {
  connect(&input_.worker(), &Worker::busy_changed, this, &Workbench::note_activity);
  connect(&input_.playhead(), &Playhead::changed, this, &Workbench::note_activity);
  connect(&input_, &InputModel::opened, this, [this] { said_notices_.clear(); });
  connect(&input_, &InputModel::failed, this, &Workbench::failed);
  connect(&input_, &InputModel::noticed, this, &Workbench::noticed);
  connect(&input_, &InputModel::truth_changed, this, &Workbench::present);
  connect(&input_, &InputModel::frame_changed, this, [this] {
    choose_view_for_input();
    const std::optional<RangeEstimate>& own = input_.frame()->range;
    if (!own || own->range == model_.parameters().range()) return match();
    model_.follow_range(own->range);  // Which matches.
  });
  connect(&input_, &InputModel::next_frame_read, this, [this] {
    OpenFrame& next = *input_.next_frame();
    if (is_matching())
      next.started =
          start_match(in_flight_, next.pair, next.with_own_range(model_.parameters()), wanted_extras());
  });
  connect(&input_, &InputModel::range_found, this,
          [this](DisparityRange range) { model_.set_range(range, "Find Range"); });
  connect(&model_, &ParameterModel::range_edited, &input_, &InputModel::keep_range);
}

void Workbench::connect_results() {
  connect(&device_, &DeviceThread::device_opened, this, &Workbench::device_opened);
  connect(&renderer_, &Renderer::rendered, this,
          [this](const SharedFrame& frame, const SharedPresentation& shown) {
            shown_ = shown;
            shown_frame_ = frame;
            emit shown_changed();
            emit frame_shown(frame, true);
          });
  connect(this, &Workbench::frame_shown, this, [this](const SharedFrame& frame, bool is_final) {
    if (is_final && frame->input == input_.frame()->input) input_.playhead().note_shown(frame->index);
  });
  for (const Worker* worker : {&device_.worker(), &renderer_.worker()})
    connect(worker, &Worker::failed, this, [this] { input_.playhead().set_playing(false); });
  connect(&frame_exporter_, &FrameExporter::finished, this,
          [this](const QString& sentence, bool is_complete) {
            if (is_complete) return emit saved(sentence);
            emit noticed(sentence);
          });
}

void Workbench::take_result(const SharedFrame& frame, const SharedResult& result, const Extras& extras) {
  const Matched arrived{result, result->stage_map.empty() ? "" : extras.map_after};
  if (result->reduction > 1) {
    if (result->pair == input_.frame()->pair) preview_ = arrived;
    return present();
  }
  result_frame_ = frame;
  full_ = arrived;
  preview_ = {};
  previews_.note_full_run(*result);
  settings_tried_.note_result(result);
  emit matched(frame, result);
  for (const Finding& notice : result->notices) {
    if (said_notices_.insert(notice.message).second) emit noticed(to_qt(notice.message), notice.remedies);
  }
  const bool stage_is_gone = view_settings_.stage == extras.map_after && full_.stage != extras.map_after;
  if (stage_is_gone) return edit_view_settings([](ViewSettings& settings) { settings.stage.clear(); });
  present();
}

void Workbench::add_task(ViewTask& task) {
  tasks_.push_back(&task);
  watch(task.worker());
  connect(&task.worker(), &Worker::failed, this, [this] { input_.playhead().set_playing(false); });
  connect(&task, &ViewTask::frame_shown, this, &Workbench::frame_shown);
  connect(&task, &ViewTask::edited, this, [this, &task] {
    if (this->task() == &task) match();
    emit task_edited();
  });
}

ViewTask* Workbench::task_of(const View* view) const {
  const auto found = std::ranges::find(tasks_, view, [](const ViewTask* task) { return &task->view(); });
  return found != tasks_.end() ? *found : nullptr;
}

void Workbench::choose_view_for_input() {
  if (!can_show(view_settings_.view)) {
    view_before_single_ = view_settings_.view;
    show_view(tasks_.at(0)->view());
  } else if (!input_.has_one_view() && view_before_single_) {
    show_view(*std::exchange(view_before_single_, nullptr));
  }
}

void Workbench::note_activity() {
  if (preview_.result && !previews_.is_full_run_pending() && !device_.worker().is_busy()) {
    preview_ = {};  // Its full run was cancelled, or has failed.
    present();
  }
  // The check waits for the picture. Playback may never rest, so there it waits for nothing.
  if (is_matching() && !input_.has_one_view() &&
      (!is_busy() || input_.playhead().is_playing() || input_.is_live()))
    checker_.check_if_needed();
  emit busy_changed();
}

void Workbench::load_parameters(const Path& path) {
  Parameters base;
  base.set_range(model_.parameters().range());
  files_.post([this, path, base] {
    return [this, loaded = read_parameter_file(path, base)] {
      model_.replace(loaded.parameters, "Load Parameters");
      InputOptions options = input_.request().options;
      if (loaded.corrections != Corrections()) options.corrections = loaded.corrections;
      if (loaded.camera != CameraOptions()) options.camera = loaded.camera;
      const InputOptions& present = input_.request().options;
      if (input_.has_one_view() ||
          (options.corrections == present.corrections && options.camera == present.camera))
        return;
      input_.keep_range();
      input_.edit_options([&](InputOptions& edited) { edited = options; },
                          saved_options_notices({loaded.camera, loaded.corrections}));
    };
  });
}

void Workbench::save_parameters(const Path& path) {
  files_.post([this, path, parameters = model_.parameters(), frame = input_.frame()] {
    check_outputs({path}, frame ? files_in_use(*frame, {parameters}) : parameters.files());
    write_file(path, encode_parameters(parameters));
    return [this, path] { emit saved(to_qt("Saved " + in_quotes(path) + ".")); };
  });
}

void Workbench::export_shown(const Export& file) {
  if (!shown_ || shown_->result->reduction > 1) return;
  files_.post([this, file, shown = shown_, frame = shown_frame_, policy = input_.range_policy()] {
    const std::vector<Export> files = {file, {&exports::kParameters, file.path.string() + ".json"}};
    check_exports(files, files_in_use(*frame, {shown->result->parameters}));
    const SharedResult result = completed(*frame, shown->result, extras_for(files), policy);
    return [this, file,
            notices = write_exports(files, shown->settings.export_content(*result, shown->evaluation))] {
      emit saved(to_qt("Exported " + in_quotes(file.path) + ", with its parameters."));
      if (!notices.empty()) emit noticed(messages_of(notices).join(' '));
    };
  });
}

void Workbench::export_frames(const FrameExport& job) {
  if (!input_.frame() || job.last >= input_.frame()->input->size()) return;
  frame_exporter_.start(job.last - job.first + 1,
                        frame_export_job(device_, in_flight_, job, input_.frame()->input, settings()));
}

Extras Workbench::wanted_extras() const {
  Extras extras = view_settings_.extras();
  // Every ± needs the margins of the network or the temporal filter, which come with the result. Others are
  // worked out pixel by pixel.
  extras.margin |= model_.parameters().refines() || model_.parameters().is_on(keys::kTemporalFrames);
  extras.flicker = input_.is_over_time();
  extras.still &= input_.is_over_time();
  extras.obstacles &= input_.frame()->pair->geometry.has_value();
  extras.probes = probes_;
  extras.map_after = view_settings_.stage;
  return extras;
}

void Workbench::follow_parameters() {
  settings_tried_.note_change(model_.parameters(), model_.is_dragging());
  const bool may_preview = model_.is_dragging() && input_.frame() && !input_.playhead().is_playing() &&
                           is_matching() && view_settings_.view->allows_preview;
  const int reduction = may_preview ? previews_.note_move(*input_.frame()->pair) : 1;
  if (reduction == 1) return match();
  start_matching(reduction);
}

void Workbench::start_matching(int reduction) {
  if (reduction > 1) ++preview_count_;
  const bool may_start_coarse = reduction == 1 && view_settings_.view->allows_preview && !preview_.result &&
                                !input_.playhead().is_playing() && !input_.is_live();
  const int first_look =
      may_start_coarse ? previews_.first_look(input_.frame()->pair, model_.parameters(), full_.result) : 1;
  device_.jobs().start([this, reduction, first_look, frame = input_.frame(), parameters = model_.parameters(),
                        extras = wanted_extras(), policy = input_.range_policy(),
                        is_running = input_.playhead().is_playing() || input_.is_live(),
                        previews_so_far = preview_count_.load()](const LatestJob::Ticket& ticket) {
    const auto is_cancelled = after_grace_period([ticket] { return ticket.is_cancelled(); });
    // A full run gives way to a preview at once.
    auto& cache =
        device_.prepare<MatchCache>(frame->input->source(), [this, reduction, previews_so_far, is_cancelled] {
          return (reduction == 1 && preview_count_ != previews_so_far) || is_cancelled();
        });
    if (first_look > 1) {
      ticket.deliver(
          [this, frame, extras, coarse = cache.previews.match(frame->pair, parameters, extras, first_look)] {
            take_result(frame, coarse, extras);
          });
    }
    // The map does not wait for the earlier frames that only the flicker and the objects need.
    const auto show_map = [&](const SharedResult& map) {
      if (is_running) return true;
      ticket.deliver([this, frame, map, extras] { take_result(frame, map, extras); });
      return !ticket.is_superseded();
    };
    const SharedResult result =
        reduction == 1 ? cache.full.match(frame->input, *frame, {parameters, policy, extras, show_map})
                       : cache.previews.match(frame->pair, parameters, extras, reduction);
    return [this, frame, result, extras] {
      if (result) take_result(frame, result, extras);
    };
  });
}

void Workbench::match() {
  previews_.cancel_full_run();
  if (!input_.frame()) return;
  if (!is_matching()) return task()->start();
  start_matching(1);
  if (!model_.is_dragging() && !input_.playhead().is_scrubbing()) device_.jobs().cancel_superseded();
}

void Workbench::cancel() {
  previews_.cancel_full_run();
  device_.jobs().cancel();
  input_.playhead().set_playing(false);
  note_activity();
}

bool Workbench::is_busy() const {
  return input_.worker().is_busy() || device_.worker().is_busy() || renderer_.worker().is_busy() ||
         std::ranges::any_of(tasks_, [](const ViewTask* task) { return task->worker().is_busy(); }) ||
         files_.is_busy() || previews_.is_full_run_pending() || preview_.result;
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
  if (!probes_.empty() && is_matching()) match();
}

bool Workbench::is_up_to_date() const {
  if (!is_matching()) return task()->is_up_to_date();
  return shown_ && !shows_preview() && input_.frame() && shown_->result->pair == input_.frame()->pair &&
         shown_->result->parameters == model_.parameters();
}

bool Workbench::has_final_match() const {
  // A run that is under way may yet replace it, even if it has been cancelled.
  return !device_.worker().is_busy() && full_.result && full_.result->pair == input_.frame()->pair &&
         full_.result->parameters == model_.parameters();
}

void Workbench::edit_view_settings(const std::function<void(ViewSettings&)>& edit) {
  const ViewSettings before = view_settings_;
  edit(view_settings_);
  if (!can_show(view_settings_.view)) view_settings_.view = &tasks_.at(0)->view();
  if (!view_settings_.view->can_show_stage) view_settings_.stage.clear();
  if (view_settings_ == before) return;
  input_.set_expectation(is_matching() ? Expect::StereoOrSingle : Expect::SingleIfUnclear);
  const bool changes_work = task() != task_of(before.view);
  if (changes_work) device_.jobs().cancel();
  const bool needs_extras =
      (view_settings_.extras() != before.extras() && view_settings_.extras() != Extras()) ||
      (view_settings_.stage != before.stage && !view_settings_.stage.empty());
  if (needs_extras || (changes_work && (!is_matching() || !has_final_match() || !probes_.empty()))) match();
  present();
  emit view_settings_changed();
}

void Workbench::present() {
  if (preview_.result && preview_.result->pair != input_.frame()->pair) preview_ = {};
  const Matched& latest = preview_.result ? preview_ : full_;
  if (!latest.result || !is_matching()) return;
  if (full_.result && full_.result->pair == input_.frame()->pair)
    result_frame_ = input_.frame();  // Its truth may be newer.
  ViewSettings settings = view_settings_;
  if (!settings.stage.empty()) settings.stage = latest.stage;  // Until the one that is wanted arrives.
  renderer_.request(preview_.result ? input_.frame() : result_frame_, latest.result, settings,
                    settings_tried_.previous());
}

}  // namespace vergence
