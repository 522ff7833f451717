#pragma once

#include "app/compare/snapshot.h"
#include "ui/model/workbench.h"

namespace vergence {

/// The snapshots, and the one that is chosen. Each is made on another thread, for the frame that is shown.
class Snapshots : public QObject {
  Q_OBJECT

 public:
  Snapshots(Workbench& workbench, QObject* parent);
  ~Snapshots() override { worker_.drop_waiting(); }

  const std::vector<SharedSnapshot>& all() const { return all_; }
  size_t position() const { return position_; }
  /// The chosen snapshot, or null if there are none.
  SharedSnapshot chosen() const { return all_.empty() ? nullptr : all_[position_]; }

  /// Whether there is a result to pin, or to compare another map with.
  bool can_add() const;
  void pin();
  /// Adds another tool's disparity file. If its encoding is unclear, encoding_unclear() is emitted instead.
  void read(const Path& file, const DisparityEncoding& encoding = {});
  /// Adds another tool's folder of maps, which must have one for the frame that is shown.
  void read_folder(const Path& folder);
  /// Adds the map of OpenCV's SGBM, over the range of the result that is shown.
  void run_sgbm();

  void choose(size_t position);
  void insert(size_t position, const SharedSnapshot& snapshot);
  void rename(size_t position, const QString& name);
  void remove_chosen();
  void replace_all(std::vector<SharedSnapshot> snapshots, size_t position);

  /// Restores the chosen snapshot's matching parameters, as one step to undo.
  void go_back();
  const Worker& worker() const { return worker_; }

 signals:
  /// The list has changed, or another snapshot has been chosen.
  void changed();
  void added(const QString& name);
  void encoding_unclear(const vergence::Path& file, vergence::DisparityFormat likely);

 private:
  /// Adds the snapshot that `make` returns with a map, a name and an origin. The other members are filled in
  /// here.
  void add(const std::function<Snapshot(const MatchResult&)>& make, const Path& file = {});
  std::string unused_name(const std::string& wanted) const;

  Workbench& workbench_;
  std::vector<SharedSnapshot> all_;
  size_t position_ = 0;
  Worker worker_;
};

}  // namespace vergence
