#pragma once

#include "app/superres/super_resolver.h"
#include "ui/model/opening.h"
#include "ui/model/presentation.h"

namespace vergence {

/// A frame and what has been rebuilt of it, ready to paint. Its pixels are those of the enlarged frame.
struct SuperresPicture {
  SharedFrame frame;
  int scale = 1;
  SharedLayer recorded;     ///< The whole frame, as it was recorded.
  SharedSuperres result{};  ///< This and the two layers below are null until the first iteration.
  SharedLayer bicubic{};
  SharedLayer rebuilt{};

  bool is_final() const { return result && result->is_final; }
};

using SharedSuperresPicture = std::shared_ptr<const SuperresPicture>;

/// Whether both requests are for the same frame of the same camera.
bool has_same_reference(const SuperresRequest& a, const SuperresRequest& b);

/// Renders away from the UI thread, and keeps the recorded frame from one iteration to the next.
class SuperresPresenter {
 public:
  /// `result` is the request's result so far, or null if it has none.
  SharedSuperresPicture present(const SharedFrame& frame, const SuperresRequest& request,
                                const SharedSuperres& result);

 private:
  SuperresRequest request_;
  SharedLayer recorded_;
};

/// The status bar's line about a pixel.
QString describe_superres_pixel(const SuperresPicture& picture, QPoint pixel);

}  // namespace vergence
