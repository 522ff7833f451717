#include "app/library/arguments.h"

#include "app/camera/fields.h"
#include "app/core/image_size.h"
#include "app/io/files.h"
#include "app/stages/transfer.h"
#include "gpu/runtime/limits.h"

namespace vergence::library {
namespace {

[[noreturn]] void refuse(const std::string& role, const std::string& cause) {
  throw Error(fmt::format("Cannot use {}: {}.", role, cause));
}

StridedPixels checked(const Pixels& pixels, const std::string& role) {
  if (const std::string problem = size_problem(pixels.width, pixels.height); !problem.empty())
    refuse(role, problem);
  if (pixels.data == nullptr) refuse(role, "it has no pixels");
  if (pixels.channels != 1 && pixels.channels != 3) refuse(role, "it must have 1 or 3 channels");
  const auto type = static_cast<SampleType>(pixels.type);
  const ptrdiff_t size = CV_ELEM_SIZE1(depth_of(type));
  const auto [row, pixel, channel] = pixels.steps.value_or(
      Pixels::Steps{size * pixels.channels * pixels.width, size * pixels.channels, size});
  if ((reinterpret_cast<ptrdiff_t>(pixels.data) | row | pixel | channel) % size != 0)
    refuse(role, fmt::format("its values do not lie at multiples of {} bytes", size));
  return {
      pixels.values<std::byte>(), pixels.width, pixels.height, pixels.channels, type, row, pixel, channel};
}

template <class Sample>
void gather(const StridedPixels& from, cv::Mat& image) {
  auto* to = image.ptr<Sample>();
  for (int y = 0; y < from.height; ++y) {
    for (int x = 0; x < from.width; ++x) {
      for (int channel = 0; channel < from.channels; ++channel) *to++ = from.at<Sample>(x, y, channel);
    }
  }
}

std::optional<double> number_within(const std::string& what, std::optional<double> number, double least,
                                    double most) {
  if (!number || (*number >= least && *number <= most)) return number;
  throw Error(fmt::format("The {} is a number from {:g} to {:g}, and not {:g}.", what, least, most, *number));
}

template <class Numbers>
void add_numbers(Fields& fields, const std::string& name, const Numbers& numbers) {
  if (!std::ranges::all_of(numbers, [](double number) { return std::isfinite(number); }))
    fields.fail(fmt::format("'{}' holds a value that is no number", name));
  fields.add(field_of(name, cv::Mat(std::vector<double>(numbers.begin(), numbers.end()))));
}

/// A calibration in memory takes the way of a file that holds the same values.
FieldFiles fields_of(const StereoMatrices& given) {
  Fields fields("matrices");
  add_numbers(fields, "image_width", std::array{given.size[0]});
  add_numbers(fields, "image_height", std::array{given.size[1]});
  fields.size_of("image_width", "image_height");
  add_numbers(fields, "K1", given.k1);
  add_numbers(fields, "D1", given.d1);
  add_numbers(fields, "K2", given.k2);
  add_numbers(fields, "D2", given.d2);
  add_numbers(fields, "R", given.r);
  add_numbers(fields, "T", given.t);
  fields.add({"distortion_model", {given.fisheye ? "fisheye" : "plumb_bob"}});
  fields.add({"unit", {"m"}});
  return {fields};
}

FieldFiles fields_of(const std::array<CameraInfo, 2>& cameras) {
  FieldFiles files;
  for (const CameraInfo& info : cameras) {
    Fields& fields = files.emplace_back(files.empty() ? "first CameraInfo" : "second CameraInfo");
    const std::map<std::string, int> counts = {{"width", info.width},         {"height", info.height},
                                               {"binning_x", info.binning_x}, {"binning_y", info.binning_y},
                                               {"roi.x_offset", info.roi[0]}, {"roi.y_offset", info.roi[1]},
                                               {"roi.width", info.roi[2]},    {"roi.height", info.roi[3]}};
    for (const auto& [name, count] : counts) add_numbers(fields, name, std::array{count});
    fields.size_of("width", "height");
    add_numbers(fields, "D", info.d);
    add_numbers(fields, "K", info.k);
    add_numbers(fields, "R", info.r);
    add_numbers(fields, "P", info.p);
    fields.add({"distortion_model", {info.distortion_model.empty() ? "plumb_bob" : info.distortion_model}});
  }
  return files;
}

}  // namespace

cv::Mat host_image_of(const Pixels& pixels, const std::string& role) {
  const StridedPixels from = checked(pixels, role);
  if (pixels.is_on_gpu) refuse(role, "it lies on the GPU, so copy it to the host");
  const int type = CV_MAKETYPE(depth_of(from.type), from.channels);
  const bool has_dense_rows = from.pixel_step == CV_ELEM_SIZE(type) &&
                              (from.channels == 1 || from.channel_step == CV_ELEM_SIZE1(type));
  if (has_dense_rows && from.row_step >= from.width * from.pixel_step)
    return {from.height, from.width, type, const_cast<void*>(pixels.data),
            static_cast<size_t>(from.row_step)};
  cv::Mat image(from.height, from.width, type);
  (image.elemSize1() == 1   ? gather<uint8_t>
   : image.elemSize1() == 2 ? gather<uint16_t>
                            : gather<float>)(from, image);
  return image;
}

cv::Mat1f map_of(const Pixels& pixels, const std::string& role) {
  const cv::Mat image = host_image_of(pixels, role);
  if (image.channels() > 1) refuse(role, "it must have one channel");
  if (image.depth() != CV_32F) refuse(role, "it holds whole numbers, so divide them into floats in pixels");
  cv::Mat1f map = image.clone();
  for (float& value : map) value = std::isfinite(value) ? value : INFINITY;
  return map;
}

SharedPair pair_of(const Pixels& left, const Pixels& right, Device& device, bool may_upload) {
  const std::array views = {checked(left, "the left view"), checked(right, "the right view")};
  if (left.is_on_gpu != right.is_on_gpu) throw Error("One view lies on the GPU and the other on the host.");
  if (!left.is_on_gpu) {
    const std::array images = {host_image_of(left, "the left view"), host_image_of(right, "the right view")};
    return may_upload ? uploaded_pair(device, images) : make_stereo_pair(images[0], images[1]);
  }
  if (!device.is_cuda()) refuse("the views", "they lie on a GPU, and the matcher runs on the CPU");
  if (!device.backend().holds(left.data) || !device.backend().holds(right.data))
    refuse("the views", "they do not lie on the matcher's GPU");
  if (left.type != right.type) refuse("the views", "on a GPU they must have the same type");
  return imported_pair(device, views);
}

std::optional<RectifiedCamera> camera_of(const SharedRig& rig) {
  if (!rig || !rig->description.geometry) return {};
  const Geometry& geometry = *rig->description.geometry;
  const cv::Size size = rig->correction->size();
  return RectifiedCamera{size.width,           size.height,
                         geometry.focal_px,    geometry.focal_y_px(),
                         geometry.cx,          geometry.cy,
                         geometry.baseline_m,  geometry.doffs,
                         geometry.is_vertical, std::to_array(rig->rotation.val)};
}

Pixels pixels_of(const cv::Mat& image) {
  const PixelType type = image.depth() == CV_8U    ? PixelType::UInt8
                         : image.depth() == CV_16U ? PixelType::UInt16
                                                   : PixelType::Float32;
  return {image.data, image.cols, image.rows, image.channels(),
          type,       {},         false,      std::make_shared<cv::Mat>(image)};
}

std::array<Pixels, 2> pixels_of(const SharedPair& pair) {
  const SharedPair views = on_host(pair);
  return {pixels_of(views->left.as_stored()), pixels_of(views->right.as_stored())};
}

std::optional<double> metres_per(const std::string& unit) {
  std::array<std::string_view, kLengthUnits.size()> symbols;
  std::ranges::transform(kLengthUnits, symbols.begin(), &LengthUnit::symbol);
  const std::optional<size_t> index = choice_of<size_t>("baseline's unit", symbols, unit);
  return index ? std::optional(kLengthUnits.at(*index).metres) : std::nullopt;
}

GivenOptions given_options_of(const ViewOptions& options) {
  if (options.focal.has_value() != options.baseline.has_value())
    throw Error("A focal length needs a baseline, and a baseline a focal length.");
  GivenOptions given{
      .camera = {{},
                 metres_per(options.baseline_unit),
                 number_within("focal length", options.focal, kFocalLimits[0], kFocalLimits[1]),
                 number_within("baseline", options.baseline, kBaselineLimits[0], kBaselineLimits[1])},
      .swap = options.swap,
      .rectify = choice_of<Rectify>("way to rectify", kRectifyNames, options.rectify),
      .shift = number_within("shift", options.shift, -kMaxSide, kMaxSide),
      .bayer = choice_of<Bayer>("Bayer pattern", kBayerNames, options.bayer),
      .is_vertical = options.vertical};
  // They are read when the views' size is known, and the program may be in another folder by then.
  std::ranges::transform(options.calibration, std::back_inserter(given.camera.calibration), absolute_path);
  if (std::ranges::count(std::array{!options.calibration.empty(), options.matrices.has_value(),
                                    options.camera_info.has_value()},
                         true) > 1)
    throw Error("Give the calibration in one way: as files, as matrices or as CameraInfo.");
  if (options.matrices)
    given.camera.in_memory = std::make_shared<const FieldFiles>(fields_of(*options.matrices));
  if (options.camera_info)
    given.camera.in_memory = std::make_shared<const FieldFiles>(fields_of(*options.camera_info));
  return given;
}

}  // namespace vergence::library
