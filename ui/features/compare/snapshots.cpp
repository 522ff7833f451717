#include "ui/features/compare/snapshots.h"

#include "app/io/image_file.h"
#include "app/params/presets.h"
#include "app/source/map_folder.h"
#include "ui/model/text.h"

namespace vergence {

Snapshots::Snapshots(Workbench& workbench, QObject* parent) : QObject(parent), workbench_(workbench) {
  workbench.watch(worker_);
}

bool Snapshots::can_add() const {
  return workbench_.shown() && workbench_.is_matching() && !workbench_.shows_preview();
}

void Snapshots::pin() {
  add([](const MatchResult& result) {
    return Snapshot{.name = method_name(result.parameters),
                    .disparity = result.disparity,
                    .parameters = result.parameters};
  });
}

void Snapshots::read(const Path& file, const DisparityEncoding& encoding) {
  const auto from_file = [file, encoding](const MatchResult& result) {
    const cv::Mat1f map = read_disparity(file, encoding);
    if (map.size() != result.pair->size()) {
      throw Error("Cannot compare with " + in_quotes(file) + ": it is " + size_text(map.size()) +
                  " and the images are " + size_text(result.pair->size()) +
                  ", so choose the map that was made for them at this size.");
    }
    return Snapshot{
        .name = file.filename(), .disparity = map, .origin = "Read from " + in_quotes(file.filename())};
  };
  add(from_file, file);
}

void Snapshots::read_folder(const Path& folder) {
  add([folder = absolute_path(folder), frame = workbench_.shown_frame()](const MatchResult& result) {
    return Snapshot{.name = folder.filename(),
                    .disparity = read_frame_map(find_maps(folder, *frame->input->source()), frame->name,
                                                result.pair->size()),
                    .origin = "The maps in " + in_quotes(folder),
                    .folder = folder};
  });
}

void Snapshots::run_sgbm() {
  add([](const MatchResult& result) {
    Device cpu({DeviceChoice::Cpu});
    const SharedResult baseline =
        Pipeline(cpu).match(result.pair, preset_named("opencv-sgbm").parameters(result.range));
    return Snapshot{
        .name = "OpenCV SGBM", .disparity = baseline->disparity, .parameters = baseline->parameters};
  });
}

void Snapshots::add(const std::function<Snapshot(const MatchResult&)>& make, const Path& file) {
  if (!can_add()) return;
  worker_.post(
      [this, make, file, shown = workbench_.shown(), frame = workbench_.shown_frame()]() -> Worker::Delivery {
        try {
          const auto snapshot = std::make_shared<Snapshot>(make(*shown->result));
          snapshot->frame = {frame->index, frame->name};
          snapshot->fingerprint = fingerprint_of(*shown->result->pair);
          if (const SharedEvaluation& live = shown->evaluation)
            snapshot->scores = evaluate(snapshot->disparity, live->truth, live->holes)->scores.headline();
          return [this, snapshot] {
            snapshot->name = unused_name(snapshot->name);
            insert(all_.size(), snapshot);
            emit added(to_qt(snapshot->name));
          };
        } catch (const UnclearEncoding& unclear) {
          return [this, file, likely = unclear.likely] { emit encoding_unclear(file, likely); };
        }
      });
}

std::string Snapshots::unused_name(const std::string& wanted) const {
  std::string name = wanted;
  for (int number = 2; std::ranges::count(all_, name, &Snapshot::name) > 0; ++number)
    name = wanted + " " + std::to_string(number);
  return name;
}

void Snapshots::choose(size_t position) {
  if (position < all_.size() && std::exchange(position_, position) != position) emit changed();
}

void Snapshots::insert(size_t position, const SharedSnapshot& snapshot) {
  position_ = std::min(position, all_.size());
  all_.insert(all_.begin() + static_cast<ptrdiff_t>(position_), snapshot);
  emit changed();
}

void Snapshots::rename(size_t position, const QString& name) {
  Snapshot renamed = *all_.at(position);
  renamed.name = name.simplified().toStdString();
  if (!renamed.name.empty() && renamed.name != all_[position]->name)
    all_[position] = std::make_shared<const Snapshot>(renamed);
  emit changed();
}

void Snapshots::remove_chosen() {
  if (all_.empty()) return;
  all_.erase(all_.begin() + static_cast<ptrdiff_t>(position_));
  replace_all(all_, position_);
}

void Snapshots::replace_all(std::vector<SharedSnapshot> snapshots, size_t position) {
  all_ = std::move(snapshots);
  position_ = all_.empty() ? 0 : std::min(position, all_.size() - 1);
  emit changed();
}

void Snapshots::go_back() {
  const SharedSnapshot snapshot = chosen();
  if (!snapshot || !snapshot->parameters) return;
  ParameterModel& model = workbench_.model();
  model.replace(with_values_of(model.parameters(), *snapshot->parameters, &Parameter::is_for_matching),
                "Go Back to " + to_qt(snapshot->name));
}

}  // namespace vergence
