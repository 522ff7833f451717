#include "ui/model/figure.h"

#include <opencv2/imgproc.hpp>

#include "app/core/image_size.h"
#include "ui/model/pane_header.h"

namespace vergence {

QImage compose_figure(const std::vector<SharedLayer>& layers, int width) {
  // The lettering grows with the picture, so that it keeps its size on the page.
  constexpr double kNominalWidth = 720;
  const double scale = std::max(0.8, width / kNominalWidth);
  QFont font;
  font.setPointSizeF(10);
  const int header = pane_header_height(QFontMetrics(font));
  const int header_pixels = qCeil(header * scale);
  const auto height_of = [width](const Layer& layer) {
    return std::max(1, qRound(1.0 * width * layer.levels.front().height() / layer.levels.front().width()));
  };
  int height = 0;
  for (const SharedLayer& layer : layers) {
    if (!layer->placeholder.isEmpty()) throw Error(layer->placeholder.section('\n', 0, 0).toStdString());
    height += header_pixels + height_of(*layer);
  }
  if (const std::string problem = size_problem(width, height); !problem.empty())
    throw Error("The picture would be too large: " + problem + ".");

  QImage figure(width, height, QImage::Format_RGB32);
  if (figure.isNull()) throw std::bad_alloc();
  figure.fill(Qt::white);
  QPainter painter(&figure);
  painter.setFont(font);
  int top = 0;
  for (const SharedLayer& layer : layers) {
    painter.setTransform(QTransform::fromTranslate(0, top).scale(scale, scale));
    paint_pane_header(painter, {0, 0, qFloor(width / scale), header}, *layer, QPalette(Qt::white, Qt::white));
    painter.resetTransform();
    const QImage& picture = layer->levels.front();
    // Enlarged pixels stay sharp, since a blend of two colours would stand for a value that is not there.
    painter.drawImage(
        0, top + header_pixels,
        picture.scaled(width, height_of(*layer), Qt::IgnoreAspectRatio,
                       width < picture.width() ? Qt::SmoothTransformation : Qt::FastTransformation));
    top += header_pixels + height_of(*layer);
  }
  return figure;
}

QImage draw_figure(const FigureMaker& maker, Presenter& presenter, FigureInput input, int width) {
  input.settings.pane_count = 1;
  const SharedPresentation shown =
      input.result ? presenter.present(input.result, input.settings, input.frame.truth) : nullptr;
  return compose_figure(maker({input.frame, shown, width}), width);
}

cv::Mat3b to_bgr(const QImage& image) {
  cv::Mat3b picture;
  cv::cvtColor(cv::Mat(image.height(), image.width(), CV_8UC4, const_cast<uchar*>(image.constBits()),
                       image.bytesPerLine()),
               picture, cv::COLOR_BGRA2BGR);
  return picture;
}

}  // namespace vergence
