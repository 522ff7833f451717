#include "ui/features/project/project_model.h"

#include "app/jobs/safeguards.h"
#include "app/project/project_file.h"
#include "app/project/project_paths.h"
#include "app/source/truth_lookup.h"
#include "ui/model/text.h"

namespace vergence {

namespace {

/// A file that is missing has the earliest time there is.
std::filesystem::file_time_type time_of_writing(const Path& file) {
  std::error_code ignored;
  return std::filesystem::last_write_time(file, ignored);
}

}  // namespace

ProjectModel::ProjectModel(const ProjectParts& parts, QObject* parent)
    : QObject(parent), parts_(parts), workbench_(parts.workbench) {
  InputModel& input = workbench_.input();
  workbench_.watch(files_);
  connect(&input, &InputModel::opened, this, [this] { has_new_input_ = !is_adopting_; });
  connect(&input, &InputModel::frame_changed, this, [this] {
    const bool is_new = std::exchange(has_new_input_, false);
    if (is_new) leave_project();
    if (is_new) resume_live_work();
    // A camera's next pair is no change, and would have the snapshots written again every second.
    if (is_new || !workbench_.input().is_live()) note_change();
  });
  connect(&input, &InputModel::truth_changed, this, &ProjectModel::note_change);
  connect(&input, &InputModel::options_changed, this, &ProjectModel::note_change);
  connect(&workbench_.model(), &ParameterModel::changed, this, &ProjectModel::note_change);
  connect(&workbench_, &Workbench::task_edited, this, &ProjectModel::note_change);
  connect(&workbench_, &Workbench::view_settings_changed, this, &ProjectModel::note_change);
  connect(&parts.comparer, &Comparer::settings_changed, this, &ProjectModel::note_change);
  connect(&parts.comparer.snapshots(), &Snapshots::changed, this, &ProjectModel::note_change);
}

bool ProjectModel::was_changed_elsewhere() const {
  const auto time = time_of_writing(path_);
  return time != written_at_ && time != std::filesystem::file_time_type::min();
}

void ProjectModel::note_change() {
  if (is_adopting_ || has_new_input_ || !has_input()) return;
  has_changes_ = !is_same_work(capture(), saved_);
  emit changed();
}

void ProjectModel::leave_project() {
  // Or the next Save would replace a project with work on other images.
  const Path left = std::exchange(path_, {});
  if (!left.empty() && has_changes_) {
    emit workbench_.noticed(
        to_qt("Another input is open, so " + in_quotes(left.filename()) +
              " stays as it was last saved. Your parameters and snapshots are still here."));
  }
  const Project before = std::exchange(saved_, capture());
  const DisparityRange range = saved_.parameters.range();
  saved_.parameters = before.parameters;
  saved_.parameters.set_range(range);
  saved_.snapshots = before.snapshots;
}

void ProjectModel::open(const Path& path, const std::function<void()>& then) {
  load([path] { return read_project(path); }, path, then);
}

void ProjectModel::restore(const std::function<Project()>& read, const std::function<void()>& then) {
  load(read, {}, then);
}

void ProjectModel::load(const std::function<Project()>& read, const Path& file,
                        const std::function<void()>& then) {
  workbench_.input().playhead().set_playing(false);
  files_.post([this, read, file, then]() -> Worker::Delivery {
    // What has become of an autosave's project since is not known, so its time matches none.
    const auto written_at = time_of_writing(file);
    const auto project = std::make_shared<const Project>(read());
    if (!project->live_cameras.empty()) {
      return [this, project, then] {
        adopt_live_work(project);
        if (then) then();
      };
    }
    try {
      return [this, project, then, written_at, input = read_project_input(*project),
              file = file.empty() ? file : plain_path(file)] {
        written_at_ = written_at;
        adopt(*project, input, file);
        if (then) then();
      };
    } catch (const Error& error) {
      const std::string what =
          file.empty() ? "Cannot restore the work. " : "Cannot open " + in_quotes(file) + ". ";
      return [this, project, sentence = to_qt(what + error.what())] {
        emit workbench_.failed(sentence);
        emit input_lost(project);
      };
    }
  });
}

std::vector<SharedSnapshot> ProjectModel::unsaved_snapshots() const {
  // Those of an open project have been saved or given up by now.
  std::vector<SharedSnapshot> snapshots;
  if (path_.empty()) snapshots = parts_.comparer.snapshots().all();
  std::erase_if(snapshots,
                [this](const SharedSnapshot& one) { return std::ranges::count(saved_.snapshots, one) > 0; });
  return snapshots;
}

void ProjectModel::adopt(const Project& project, const ProjectInput& input, const Path& file) {
  is_adopting_ = true;
  show_project(parts_, project, input, unsaved_snapshots());
  is_adopting_ = false;
  path_ = file.empty() ? project.unsaved_changes_of : file;
  saved_ = {};
  if (!file.empty()) {
    saved_ = capture();
    saved_.snapshots = project.snapshots;
    emit used(file);
  }
  if (!input.failures.isEmpty()) {
    // Saving over the file would drop what could not be read.
    const bool had_file = !std::exchange(path_, {}).empty();
    emit workbench_.failed(input.failures.join(' ') + " The rest is open" +
                           (had_file ? " as a copy, and the project's file stays as it is." : "."));
  }
  note_change();
}

void ProjectModel::adopt_live_work(const std::shared_ptr<const Project>& project) {
  // Or the next Save would put this work into a project that has nothing to do with it.
  path_.clear();
  import_from(*project);
  show_view(parts_, project->view);
  live_work_ = project;
  resume_live_work();
  note_change();
  if (live_work_) {
    emit workbench_.noticed(to_qt("Your parameters and snapshots are back. Connect to '" +
                                  project->live_cameras +
                                  "' again to go on with its calibration and corrections."));
  }
}

void ProjectModel::resume_live_work() {
  InputModel& input = workbench_.input();
  if (!live_work_ || !input.is_live() || input.frame()->input->source()->layout != live_work_->live_cameras)
    return;
  input.edit_options(
      [work = std::exchange(live_work_, nullptr)](InputOptions& options) { options = work->options; });
}

void ProjectModel::import_from(const Project& project) {
  Snapshots& snapshots = parts_.comparer.snapshots();
  for (const SharedSnapshot& snapshot : project.snapshots) snapshots.insert(snapshots.all().size(), snapshot);
  workbench_.model().replace(project.parameters, "Use the Project's Parameters");
}

void ProjectModel::save(const Path& path, const std::function<void()>& then) {
  files_.post([this, path, then, project = capture(), frame = workbench_.input().frame()] {
    if (!is_project_file(path)) fail_to_write(path, "a project's name must end in .vergence");
    check_outputs({path}, files_in_use(*frame, {project.parameters}));
    write_file(path, encode_project(path, project));
    return [this, then, project, frame, file = plain_path(path), written_at = time_of_writing(path)] {
      if (frame->input->source() == workbench_.input().frame()->input->source()) {
        path_ = file;
        written_at_ = written_at;
        saved_ = project;
      }
      emit used(file);
      emit workbench_.saved(to_qt("Saved " + in_quotes(file) + "."));
      note_change();
      if (then) then();
    };
  });
}

}  // namespace vergence
