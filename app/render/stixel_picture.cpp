#include "app/render/stixel_picture.h"

#include <fmt/format.h>
#include <opencv2/core.hpp>
#include <opencv2/imgproc.hpp>

#include "app/render/depth_picture.h"

namespace vergence {
namespace {

/// The image under it fades to grey, or a blue car would turn a yellow bar green.
void blend_stixel(cv::Mat3b area, const cv::Vec3b& color, float opacity) {
  const cv::Vec3f tint = cv::Vec3f(color) * opacity;
  const float fade = std::min(1.0F, 2 * opacity);
  for (int y = 0; y < area.rows; ++y) {
    for (int x = 0; x < area.cols; ++x) {
      const cv::Vec3f pixel = area(y, x);
      const cv::Vec3f grey = cv::Vec3f::all((pixel[0] + pixel[1] + pixel[2]) / 3);
      area(y, x) = (pixel + (grey - pixel) * fade) * (1 - opacity) + tint;
    }
  }
}

/// Solid ends and a dark seam on the right keep neighbours of one colour apart.
void draw_stixel_bar(const cv::Mat3b& area, const cv::Vec3b& color, float opacity) {
  constexpr int kNarrowestWithSeam = 3;
  constexpr float kSeamBrightness = 0.35F;
  const int face_width = area.cols < kNarrowestWithSeam ? area.cols : area.cols - 1;
  const cv::Mat3b face = area.colRange(0, face_width);
  blend_stixel(face, color, opacity);
  blend_stixel(area.colRange(face_width, area.cols), color * kSeamBrightness, opacity);
  blend_stixel(face.row(0), color, std::min(1.0F, 2 * opacity));
  blend_stixel(face.row(face.rows - 1), color, std::min(1.0F, 2 * opacity));
}

void draw_free_space_line(cv::Mat3b& picture, const StixelWorld& world) {
  const int thickness = std::max(2, picture.cols / 600);
  const auto fill = [&](const cv::Rect& area) {
    picture(area & cv::Rect({}, picture.size())).setTo(cv::Scalar::all(UINT8_MAX));
  };
  const std::vector<Stixel> bases = lowest_objects(world);
  for (size_t i = 0; i < bases.size(); ++i) {
    const Stixel& base = bases[i];
    fill({base.x, base.bottom - thickness + 1, base.width, thickness});
    if (i == 0 || bases[i - 1].x + bases[i - 1].width != base.x) continue;
    const auto [upper, lower] = std::minmax(bases[i - 1].bottom, base.bottom);
    fill({base.x - thickness / 2, upper - thickness + 1, thickness / 2, lower - upper + thickness});
  }
}

/// Outlines an object that moves, with its speed and an arrow along the ground to where it will be in a
/// second.
void draw_mover(cv::Mat3b& picture, const StixelWorld& world, const Obstacle& mover) {
  const double scale = std::max(1.0, picture.cols / 1200.0);
  const auto draw = [&](const auto& shape) {
    shape(cv::Scalar::all(0), cvRound(3.4 * scale));
    shape(cv::Scalar::all(UINT8_MAX), cvRound(scale));
  };
  draw([&](const cv::Scalar& color, int width) {
    cv::rectangle(picture, mover.box, color, width, cv::LINE_AA);
  });
  if (std::isnan(mover.speed_mps())) return;

  const StixelCamera& camera = world.camera;
  const cv::Point2f foot =
      cv::Point2f(mover.box.br()) - cv::Point2f(static_cast<float>(mover.box.width) / 2, 0);
  const cv::Vec3f ray = world.levelling() * cv::Vec3f(foot.x - camera.cx, foot.y - camera.cy, camera.focal);
  // The arrow stops before it would pass the camera.
  const float seconds = mover.vz_mps < 0 ? std::min(1.0F, 0.4F * mover.z_m / -mover.vz_mps) : 1;
  const cv::Vec3f end = world.levelling().t() *
                        (ray * (mover.z_m / ray[2]) + seconds * cv::Vec3f(mover.vx_mps, 0, mover.vz_mps));
  const cv::Point2f tip(camera.cx + camera.focal * end[0] / end[2],
                        camera.cy + camera.focal * end[1] / end[2]);
  const double head = std::min(0.5, 8 * scale / std::max(1.0, cv::norm(tip - foot)));
  const std::string speed = fmt::format("{:.1f} m/s", mover.speed_mps());
  const cv::Point corner(mover.box.x, std::max(mover.box.y - cvRound(5 * scale), cvRound(14 * scale)));
  draw([&](const cv::Scalar& color, int width) {
    cv::arrowedLine(picture, foot, tip, color, width + 1, cv::LINE_AA, 0, head);
    cv::putText(picture, speed, corner, cv::FONT_HERSHEY_SIMPLEX, 0.45 * scale, color, width, cv::LINE_AA);
  });
}

}  // namespace

std::vector<cv::Vec3b> stixel_colors(const MatchResult& result, ValueRange range) {
  // Neither colour is in the objects' colour map.
  const cv::Vec3b ground_color(190, 70, 170);
  const cv::Vec3b sky_color(255, 205, 140);
  const std::optional<Geometry>& geometry = result.pair->geometry;
  if (geometry) {
    const ValueRange metres = depth_range(*geometry, range);
    range = {-std::log(metres.high), -std::log(metres.low)};
  }
  const cv::Mat3b table = color_table(kStixelColorMap);
  std::vector<cv::Vec3b> colors;
  for (const Stixel& stixel : result.stixels->stixels) {
    if (stixel.kind == StixelClass::Object) {
      const float nearness = geometry ? -std::log(geometry->depth_of(stixel.disparity)) : stixel.disparity;
      const float place = std::clamp((nearness - range.low) / (range.high - range.low), 0.0F, 1.0F);
      colors.push_back(table(0, cv::saturate_cast<uint8_t>(place * UINT8_MAX)));
    } else {
      colors.push_back(stixel.kind == StixelClass::Ground ? ground_color : sky_color);
    }
  }
  return colors;
}

cv::Mat3b render_stixels(const MatchResult& result, const StixelStyle& style, ValueRange range) {
  cv::Mat3b picture = result.pair->left.to_bgr();
  const std::vector<cv::Vec3b> colors = stixel_colors(result, range);
  for (size_t i = 0; i < colors.size(); ++i) {
    const Stixel& stixel = result.stixels->stixels[i];
    const cv::Mat3b area =
        picture(cv::Rect(stixel.x, stixel.top, stixel.width, stixel.bottom - stixel.top + 1));
    if (stixel.kind == StixelClass::Object) {
      draw_stixel_bar(area, colors[i], style.opacity);
    } else if (stixel.kind == StixelClass::Ground ? style.ground : style.sky) {
      blend_stixel(area, colors[i], style.opacity);
    }
  }
  if (style.free_space) draw_free_space_line(picture, *result.stixels);
  if (!style.objects || !result.sequence.obstacles) return picture;
  for (const Obstacle& obstacle : *result.sequence.obstacles) {
    if (obstacle.is_moving) draw_mover(picture, *result.stixels, obstacle);
  }
  return picture;
}

}  // namespace vergence
