#include "ui/features/app_window.h"

#include "ui/features/accuracy/accuracy_feature.h"
#include "ui/features/accuracy/ruler_tool.h"
#include "ui/features/calibrate/calibrate_feature.h"
#include "ui/features/cloud/cloud_feature.h"
#include "ui/features/compare/compare_feature.h"
#include "ui/features/external/external_feature.h"
#include "ui/features/limits/limits_feature.h"
#include "ui/features/probe/probe_feature.h"
#include "ui/features/stixels/stixels_feature.h"
#include "ui/features/superres/superres_feature.h"
#include "ui/features/tune/tune_feature.h"

namespace vergence {

const ViewList& all_views() {
  static const ViewList views = {&kDisparityView, &kOutliersView, &kErrorView, &kConfidenceView,
                                 &kDepthView,     &kStixelsView,  &kInputView, &kSuperresView,
                                 &kCloudView,     &kCompareView,  &kTruthView, &kMarginView};
  return views;
}

AppWindow::AppWindow(Workbench& workbench) : MainWindow(workbench, all_views()) {
  // Their order is that of their entries in the menus.
  add_stixels(*this);
  add_probing(*this);
  add_cloud_view(*this);
  add_ruler_tool(*this);
  add_accuracy(*this);
  add_work_limits(*this);
  add_external_matchers(*this);
  Comparer& comparer = add_comparing(*this);
  add_tuning(*this, comparer.snapshots());
  SuperresModel& superres = add_superres(*this);
  add_calibrating(*this);
  cameras_ = &add_live_cameras(*this);
  projects_ = add_projects(*this, comparer, superres);
  finish_setup();
}

}  // namespace vergence
