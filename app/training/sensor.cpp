#include "app/training/sensor.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>
#include <vector>

#include "app/core/quantile.h"
#include "app/io/codecs/codecs.h"

namespace vergence {
namespace {

struct Sensor {
  float gain;
  float gamma;
  float flare;    ///< Stray light, which lifts the blacks.
  float blur;     ///< σ in pixels.
  float shading;  ///< How much the brightness varies over the picture, as from vignetting.
  float noise;    ///< σ in grey levels.
  float sharpening;
  bool is_grey;
  bool has_mosaic;
  int jpeg_quality;  ///< 0 for none.
  /// Gains for bands of rows, from the top down, or empty. Glare acts on the light, and blows surfaces out.
  /// Dimming acts after the noise, and so leaves texture that is faint but clean.
  std::vector<float> glare{};
  std::vector<float> dimming{};
};

/// The green that the given share of the picture stays below.
float green_quantile(const cv::Mat3f& light, float share) {
  std::vector<float> greens;
  for (int y = 0; y < light.rows; y += 8) {
    for (int x = 0; x < light.cols; x += 8) greens.push_back(light(y, x)[1]);
  }
  return ranked(greens, static_cast<size_t>(share * static_cast<float>(greens.size())));
}

Sensor ordinary_sensor(const cv::Mat3f& light, Footage footage, Random& random) {
  const bool is_outdoor = footage == Footage::Outdoor;
  const bool is_grey = footage == Footage::Infrared || random.chance(0.15F);
  const bool is_dark = random.chance(footage == Footage::Infrared ? 0.5F : 0.07F);
  const float exposure =
      (is_outdoor ? random.log_uniform(0.2F, 1.1F) : random.log_uniform(0.25F, 0.95F)) * (is_dark ? 0.2F : 1);
  const bool is_soft = random.chance(0.15F);
  return {.gain = exposure / (green_quantile(light, is_outdoor ? 0.75F : 0.92F) + 0.02F),
          .gamma = is_outdoor || footage == Footage::Infrared ? random.uniform(0.45F, 1)
                                                              : random.uniform(0.4F, 0.6F),
          .flare = random.chance(0.4F) ? random.log_uniform(0.001F, 0.03F) : 0,
          .blur = is_soft ? random.uniform(0.8F, 1.9F)
                          : random.uniform(0.25F, footage == Footage::Photograph ? 0.45F : 0.8F),
          .shading = random.chance(0.5F) ? random.uniform(0, 0.25F) : 0.02F,
          .noise = random.log_uniform(0.25F, is_outdoor || random.chance(0.15F) ? 4.5F : 2),
          .sharpening = random.chance(0.35F) ? random.uniform(0, 1) : 0,
          .is_grey = is_grey,
          .has_mosaic = !is_grey && random.chance(is_outdoor ? 0.6F : 0.25F),
          .jpeg_quality = random.chance(0.2F) ? random.integer(45, 95) : 0};
}

/// About `share` of the bands get a gain between the two limits, and the others keep 1.
std::vector<float> random_bands(size_t count, float share, float low, float high, Random& random) {
  std::vector<float> gains(count);
  std::ranges::generate(gains, [&] { return random.chance(share) ? random.log_uniform(low, high) : 1; });
  return gains;
}

Sensor random_sensor(const cv::Mat3f& light, Footage footage, Random& random) {
  Sensor sensor = ordinary_sensor(light, footage, random);
  if (random.chance(0.07F)) {
    sensor.glare = random_bands(5, 0.4F, 2, 40, random);
  } else if (random.chance(0.3F)) {
    sensor.dimming = random_bands(4, 0.6F, 0.1F, 0.6F, random);
  }
  // A good camera's picture is sharp and clean once it has been shrunk.
  if (random.chance(0.25F)) {
    sensor.blur = random.uniform(0.2F, 0.4F);
    sensor.noise = random.log_uniform(0.15F, 0.8F);
    sensor.has_mosaic = false;
    sensor.jpeg_quality = 0;
  }
  return sensor;
}

Sensor another_of_its_kind(Sensor sensor, Random& random) {
  sensor.gain *= std::exp(random.spread(random.chance(0.1F) ? 0.9F : 0.2F));
  sensor.gamma *= std::exp(random.spread(0.08F));
  sensor.flare *= random.uniform(0.5F, 1.5F);
  sensor.blur *= random.uniform(0.85F, 1.2F);
  sensor.noise *= random.uniform(0.8F, 1.25F);
  return sensor;
}

/// The factor by which each pixel's light is scaled.
cv::Mat3f gain_field(const Sensor& sensor, cv::Size size, Random& random) {
  const cv::Vec3f tint(std::exp(random.spread(0.1F)), 1, std::exp(random.spread(0.1F)));
  cv::Mat3f coarse(3, 4);
  for (cv::Vec3f& gain : coarse) gain = tint * (sensor.gain * std::exp(random.spread(2 * sensor.shading)));
  cv::Mat3f field;
  cv::resize(coarse, field, size, 0, 0, cv::INTER_CUBIC);
  return field;
}

/// The gain passes smoothly from each band to the next.
void apply_bands(const std::vector<float>& bands, cv::Mat& image) {
  if (bands.empty()) return;
  cv::Mat1f gain_of_row;
  cv::resize(cv::Mat(bands).reshape(1, static_cast<int>(bands.size())), gain_of_row, {1, image.rows});
  for (int y = 0; y < image.rows; ++y) image.row(y) *= gain_of_row(y);
}

/// What a sensor behind an RGGB filter measures.
cv::Mat1f mosaic_of(const cv::Mat3f& light) {
  cv::Mat1f mosaic(light.size());
  for (int y = 0; y < light.rows; ++y) {
    for (int x = 0; x < light.cols; ++x) mosaic(y, x) = light(y, x)[2 - y % 2 - x % 2];
  }
  return mosaic;
}

cv::Mat3b record_view(const cv::Mat3f& light, const Sensor& sensor, Random& random) {
  cv::Mat signal;
  cv::GaussianBlur(light, signal, {}, sensor.blur);
  cv::multiply(signal, gain_field(sensor, light.size(), random), signal);
  apply_bands(sensor.glare, signal);
  if (sensor.is_grey) cv::cvtColor(signal, signal, cv::COLOR_BGR2GRAY);
  if (sensor.has_mosaic) signal = mosaic_of(signal);
  cv::pow(cv::max(signal + cv::Scalar::all(sensor.flare), 1e-6), sensor.gamma, signal);
  cv::Mat noise(signal.size(), signal.type());
  cv::RNG(random.bits()).fill(noise.reshape(1), cv::RNG::NORMAL, 0, sensor.noise);

  cv::Mat levels = 255 * signal + noise;
  apply_bands(sensor.dimming, levels);
  cv::Mat view;
  levels.convertTo(view, CV_8U);
  if (sensor.is_grey) cv::cvtColor(view, view, cv::COLOR_GRAY2BGR);
  if (sensor.has_mosaic) cv::cvtColor(view, view, cv::COLOR_BayerRGGB2BGR);
  if (sensor.sharpening > 0) {
    cv::Mat soft;
    cv::GaussianBlur(view, soft, {5, 5}, 1.2F);
    cv::addWeighted(view, 1 + sensor.sharpening, soft, -sensor.sharpening, 0, view);
  }
  if (sensor.jpeg_quality == 0) return view;
  return codecs::decode_jpeg({}, codecs::encode_jpeg({}, view, sensor.jpeg_quality));
}

}  // namespace

std::array<cv::Mat3b, 2> record_views(const std::array<cv::Mat3f, 2>& light, Footage footage,
                                      Random& random) {
  const Sensor model = random_sensor(light[0], footage, random);
  return {record_view(light[0], another_of_its_kind(model, random), random),
          record_view(light[1], another_of_its_kind(model, random), random)};
}

}  // namespace vergence
