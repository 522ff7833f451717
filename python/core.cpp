// vergence.h for Python, name by name. The package's modules make it Pythonic, and hold its documentation.
#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <chrono>

#include "app/library/vergence.h"

namespace nb = nanobind;

namespace vergence {
namespace {

using Path = std::filesystem::path;
using Paths = std::vector<Path>;
using WithoutGil = nb::call_guard<nb::gil_scoped_release>;

const std::array kSampleTypes = {nb::dtype<uint8_t>(), nb::dtype<uint16_t>(), nb::dtype<float>()};

/// Our sentences quote the names of files, which need not be UTF-8.
nb::str text_of(const std::string& bytes) {
  return nb::steal<nb::str>(PyUnicode_DecodeFSDefaultAndSize(bytes.data(), std::ssize(bytes)));
}

std::string keyword_for(const Notice::Remedy& remedy) {
  static const std::map<std::string, std::string> kKeywords = {{"swap", "swap=True"},
                                                               {"no-swap", "swap=False"},
                                                               {"vertical", "vertical=True"},
                                                               {"no-check", "check=False"},
                                                               {"calib", "calibration="},
                                                               {"focal", "focal= and baseline="},
                                                               {"baseline-unit", "baseline_unit="},
                                                               {"rectify", "rectify="},
                                                               {"bayer", "bayer="},
                                                               {"shift", "shift="},
                                                               {"layout", "layout="},
                                                               {"camera", "camera="},
                                                               {"device", "device="},
                                                               {"network", "network="},
                                                               {"python", "python="},
                                                               {"rate", "rate="}};
  const auto keyword = kKeywords.find(remedy.setting);
  if (keyword == kKeywords.end()) return {};
  std::string text = keyword->second;
  const char* quote = remedy.setting == "shift" ? "" : "\"";
  for (const std::string& value : remedy.values)
    text.append(&value == remedy.values.data() ? "" : " or ").append(quote).append(value).append(quote);
  return text;
}

/// Each becomes its text, its id and its severity.
nb::list tuples_of(const std::vector<Notice>& notices) {
  nb::list tuples;
  for (const Notice& notice : notices)
    tuples.append(nb::make_tuple(text_of(notice.text(keyword_for)), notice.id, notice.severity));
  return tuples;
}

/// The array has two or three axes. It stays alive as long as the pixels.
Pixels pixels_over(const nb::ndarray<nb::ro>& array) {
  const auto* const type = std::ranges::find(kSampleTypes, array.dtype());
  if (type == kSampleTypes.end()) throw std::runtime_error("Pixels must be uint8, uint16 or float32.");
  const auto extent = [&](size_t axis) {
    return axis < array.ndim() ? static_cast<int>(std::min<size_t>(array.shape(axis), INT32_MAX)) : 1;
  };
  const auto step = [&](size_t axis) {
    return static_cast<ptrdiff_t>(array.itemsize()) * (axis < array.ndim() ? array.stride(axis) : 1);
  };
  return {array.data(),
          extent(1),
          extent(0),
          extent(2),
          static_cast<PixelType>(type - kSampleTypes.begin()),
          Pixels::Steps{step(0), step(1), step(2)},
          array.device_type() != nb::device::cpu::value,
          std::make_shared<nb::ndarray<nb::ro>>(array)};
}

/// Without a framework, the array becomes a DLPack capsule.
template <class... Framework>
nb::ndarray<Framework...> array_over(const Pixels& pixels, int gpu) {
  const nb::capsule owner(new Pixels(pixels), [](void* kept) noexcept { delete static_cast<Pixels*>(kept); });
  const std::array<size_t, 3> shape = {static_cast<size_t>(pixels.height), static_cast<size_t>(pixels.width),
                                       static_cast<size_t>(pixels.channels)};
  return {const_cast<void*>(pixels.data),
          pixels.channels == 1 ? 2U : 3U,
          shape.data(),
          owner,
          nullptr,
          kSampleTypes.at(static_cast<size_t>(pixels.type)),
          pixels.is_on_gpu ? nb::device::cuda::value : nb::device::cpu::value,
          gpu};
}

/// Python handles signals only on its main thread, and only if it is given the chance. The handler's
/// exception stays set while the work unwinds.
class SignalWatch {
 public:
  explicit SignalWatch(unsigned long main_thread) : main_thread_(main_thread) {}

  bool operator()() const {
    // Taking the GIL may mean waiting for another thread, so it is not done often.
    constexpr std::chrono::milliseconds kInterval(50);
    static std::chrono::steady_clock::time_point last_look;
    if (PyThread_get_thread_ident() != main_thread_ ||
        std::chrono::steady_clock::now() < last_look + kInterval)
      return false;
    const nb::gil_scoped_acquire gil;
    if (PyErr_Occurred() != nullptr || PyErr_CheckSignals() != 0) return true;
    last_look = std::chrono::steady_clock::now();
    return false;
  }

 private:
  unsigned long main_thread_;
};

void bind_error(nb::module_& module) {
  const auto error = nb::steal(PyErr_NewExceptionWithDoc(
      "vergence.Error", "Anything that Vergence cannot do, with a sentence that says why.",
      PyExc_RuntimeError, nullptr));
  module.attr("Error") = error;
  const auto translate = [](const std::exception_ptr& thrown, void* type) {
    try {
      std::rethrow_exception(thrown);
    } catch (const nb::builtin_exception&) {
      throw;
    } catch (const std::runtime_error& failure) {
      const auto* ours = dynamic_cast<const Failure*>(&failure);
      if (PyErr_Occurred() == nullptr)
        PyErr_SetObject(static_cast<PyObject*>(type),
                        text_of(ours != nullptr ? ours->notice.text(keyword_for) : failure.what()).ptr());
    }
  };
  nb::register_exception_translator(translate, error.ptr());
}

void bind_values(nb::module_& module) {
  nb::class_<Pixels>(module, "Pixels")
      .def("__init__",
           [](Pixels* self, const nb::ndarray<nb::ro>& array) { new (self) Pixels(pixels_over(array)); })
      .def("to_numpy", [](const Pixels& self) { return array_over<nb::numpy>(self, 0); })
      .def("to_capsule", array_over<>)
      .def("save", &Pixels::save, WithoutGil());
  using Matrix = std::array<double, 9>;
  using Terms = std::vector<double>;
  nb::class_<StereoMatrices>(module, "StereoMatrices")
      .def(nb::init<std::array<int, 2>, Matrix, Terms, Matrix, Terms, Matrix, std::array<double, 3>, bool>());
  nb::class_<CameraInfo>(module, "CameraInfo")
      .def(nb::init<int, int, std::string, Terms, Matrix, Matrix, std::array<double, 12>, int, int,
                    std::array<int, 4>>());
  nb::class_<RectifiedCamera>(module, "RectifiedCamera").def("values", [](const RectifiedCamera& self) {
    return nb::make_tuple(self.width, self.height, self.fx, self.fy, self.cx, self.cy, self.baseline_m,
                          self.doffs, self.vertical, self.rotation);
  });
  nb::class_<ViewOptions>(module, "ViewOptions")
      .def(nb::init<Paths, std::string, std::optional<double>, std::optional<double>, std::string,
                    std::string, std::optional<bool>, std::optional<double>, bool>())
      .def_rw("matrices", &ViewOptions::matrices)
      .def_rw("camera_info", &ViewOptions::camera_info);
  nb::class_<CloudOptions>(module, "CloudOptions")
      .def(nb::init<bool, std::optional<double>, std::optional<double>>());
  nb::class_<SequenceOptions>(module, "SequenceOptions").def(nb::init<bool, bool, std::optional<double>>());
  nb::class_<ClipOptions>(module, "ClipOptions")
      .def(nb::init<std::optional<size_t>, std::optional<std::array<int, 4>>, std::string, std::string>());
}

void bind_data(nb::module_& module) {
  module.def("summarise_cameras", [](const ViewOptions& options) {
    const CalibrationSummary found = summarise_cameras(options);
    return nb::make_tuple(found.format, found.is_rectified, found.focal_px, found.baseline_m,
                          tuples_of(found.findings));
  });
  nb::class_<MapScores>(module, "MapScores")
      .def_ro("non_occluded", &MapScores::non_occluded)
      .def_ro("all", &MapScores::all);
  nb::class_<TrueDisparity>(module, "TrueDisparity")
      .def(nb::init<Pixels, std::optional<Pixels>>())
      .def_static("load", &TrueDisparity::load, WithoutGil())
      .def("values", &TrueDisparity::values)
      .def("score", &TrueDisparity::score, WithoutGil());
  nb::class_<StereoFrame>(module, "StereoFrame")
      .def_prop_ro("name", [](const StereoFrame& self) { return text_of(self.name); })
      .def_ro("left", &StereoFrame::left)
      .def_ro("right", &StereoFrame::right)
      .def_ro("truth", &StereoFrame::truth)
      .def("notices", [](const StereoFrame& self) { return tuples_of(self.findings); })
      .def_ro("time_s", &StereoFrame::time_s);
  nb::class_<StereoFrames>(module, "StereoFrames")
      .def(nb::init<Paths, std::string>(), WithoutGil())
      .def("size", &StereoFrames::size)
      .def("read", &StereoFrames::read, WithoutGil())
      .def("notices", [](const StereoFrames& self) { return tuples_of(self.findings()); });
}

void bind_result(nb::module_& module) {
  const auto stixels = [](const StereoResult& self) {
    std::vector<StixelBox> boxes;
    {
      const nb::gil_scoped_release released;
      boxes = self.stixels();
    }
    nb::list rows;
    for (const StixelBox& box : boxes) {
      rows.append(nb::make_tuple(box.kind, box.x, box.width, box.top, box.bottom, box.disparity,
                                 box.distance_m, box.height_m));
    }
    return rows;
  };
  const auto objects = [](const StereoResult& self) {
    nb::list rows;
    for (const TrackedObject& one : self.objects()) {
      rows.append(nb::make_tuple(one.id, one.x_m, one.z_m, one.width_m, one.height_m, one.vx_mps, one.vz_mps,
                                 one.ttc_s, one.z_margin_m, one.speed_margin_mps,
                                 nb::make_tuple(one.box[0], one.box[1], one.box[2], one.box[3])));
    }
    return rows;
  };
  nb::class_<StereoResult>(module, "StereoResult")
      .def("objects", objects)
      .def("motion", &StereoResult::motion)
      .def("pose", &StereoResult::pose)
      .def("flicker", &StereoResult::flicker)
      .def("disparity", &StereoResult::disparity)
      .def("outliers", &StereoResult::outliers)
      .def("confidence", &StereoResult::confidence, WithoutGil())
      .def("margin", &StereoResult::margin, WithoutGil())
      .def("depth", &StereoResult::depth, WithoutGil())
      .def("points", &StereoResult::points, WithoutGil())
      .def("stixels", stixels)
      .def("camera", &StereoResult::camera)
      .def("time_s", &StereoResult::time_s)
      .def("wait", &StereoResult::wait, WithoutGil())
      .def("views", &StereoResult::views, WithoutGil())
      .def("save", &StereoResult::save, WithoutGil())
      .def("notices", [](const StereoResult& self) { return tuples_of(self.findings()); });
}

// Whatever waits for the matcher lets go of the GIL, because the work that it waits for may ask for that.
void bind_matcher(nb::module_& module) {
  const auto run_pixels = [](StereoMatcher& self, const Pixels& left, const Pixels& right, uintptr_t stream,
                             std::optional<double> time_s) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): Python has streams as integers.
    return self.run(left, right, reinterpret_cast<void*>(stream), time_s);
  };
  nb::class_<StereoMatcher>(module, "StereoMatcher")
      .def(nb::init<std::string>(), WithoutGil())
      .def("device", &StereoMatcher::device)
      .def(
          "load_preset", [](StereoMatcher& self, const Path& name) { self.load_preset(name); }, WithoutGil())
      .def(
          "set", [](StereoMatcher& self, const std::string& key, const Path& text) { self.set(key, text); },
          WithoutGil())
      .def("set_network", &StereoMatcher::set_network, WithoutGil())
      .def("set_view_options", &StereoMatcher::set_view_options, WithoutGil())
      .def("set_input_check", &StereoMatcher::set_input_check, WithoutGil())
      .def(
          "watch_signals",
          [](StereoMatcher& self, unsigned long thread) { self.set_stop_check(SignalWatch(thread)); },
          WithoutGil())
      .def("notices",
           [](const StereoMatcher& self) {
             std::vector<Notice> notices;
             {
               const nb::gil_scoped_release released;
               notices = self.findings();
             }
             return tuples_of(notices);
           })
      .def("camera", &StereoMatcher::camera, WithoutGil())
      .def("run_pixels", run_pixels, nb::arg(), nb::arg(), nb::arg(), nb::arg().none(), WithoutGil())
      .def("run_frame", nb::overload_cast<const StereoFrames&, size_t>(&StereoMatcher::run), WithoutGil())
      .def("submit_pixels",
           nb::overload_cast<const Pixels&, const Pixels&, std::optional<double>, bool>(
               &StereoMatcher::submit),
           nb::arg(), nb::arg(), nb::arg().none(), nb::arg(), WithoutGil())
      .def("submit_frame", nb::overload_cast<const StereoFrames&, size_t, bool>(&StereoMatcher::submit),
           WithoutGil())
      .def("receive", &StereoMatcher::receive, WithoutGil())
      .def("discard_submitted", &StereoMatcher::discard_submitted, WithoutGil())
      .def_static("frames_in_flight", &StereoMatcher::frames_in_flight)
      .def("start_sequence", &StereoMatcher::start_sequence, WithoutGil())
      .def("save_poses", &StereoMatcher::save_poses, WithoutGil())
      .def("save_scene", &StereoMatcher::save_scene, WithoutGil())
      .def("rectify", &StereoMatcher::rectify, WithoutGil())
      .def("super_resolve_pixels",
           nb::overload_cast<const std::vector<Pixels>&, const ClipOptions&>(&StereoMatcher::super_resolve),
           WithoutGil())
      .def("super_resolve_files",
           nb::overload_cast<const Paths&, const ClipOptions&>(&StereoMatcher::super_resolve), WithoutGil());
}

}  // namespace
}  // namespace vergence

NB_MODULE(_core, module) {
  // A program may well end with a matcher in a global variable or in a traceback.
  nb::set_leak_warnings(false);
  vergence::bind_error(module);
  vergence::bind_values(module);
  vergence::bind_data(module);
  vergence::bind_result(module);
  vergence::bind_matcher(module);
}
