// A view as one picture for a paper or a video, with its title and its colour bar or legend.
#pragma once

#include "app/jobs/open.h"
#include "ui/model/presentation.h"

namespace vergence {

struct FigureSubject {
  const OpenFrame& frame;
  SharedPresentation shown;  ///< It has one pane. It is null for a view that does not show matching.
  int width;
};

/// Gives the layers of a view's figure, from top to bottom. It holds a copy of all that it needs from the
/// window, and so can run on any one thread. It may throw Error.
using FigureMaker = std::function<std::vector<SharedLayer>(const FigureSubject&)>;

/// The maker for the views that are shown in panes.
inline std::vector<SharedLayer> figure_of_pane(const FigureSubject& subject) {
  return subject.shown->layers;
}

/// Stacks the layers on white. Throws Error, with its text, if one is only a placeholder.
QImage compose_figure(const std::vector<SharedLayer>& layers, int width);

struct FigureInput {
  const OpenFrame& frame;
  SharedResult result;  ///< It is null for a view that does not show matching.
  ViewSettings settings;
};

QImage draw_figure(const FigureMaker& maker, Presenter& presenter, FigureInput input, int width);

cv::Mat3b to_bgr(const QImage& image);

}  // namespace vergence
