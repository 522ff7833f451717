#include "app/cli/clip_arguments.h"

#include "app/cli/commands.h"
#include "app/jobs/open_clip.h"

namespace vergence {

void ClipArguments::add_to(CLI::App& command, bool required) {
  command.add_option("input", inputs, "Images in their order, a folder or a video")
      ->type_name("FRAMES")
      ->required(required);
  command.add_option("--camera", camera, "The input is stereo; use this view")
      ->type_name("left|right")
      ->check(CLI::IsMember({"left", "right"}).description(""));
  command.add_option("--layout", source_options.layout, "single, or a stereo layout as for match")
      ->type_name("LAYOUT");
  command
      .add_option("--reference", reference,
                  "The frame to rebuild, from 0; by default the middle; all writes a video or a folder")
      ->type_name("K|all")
      ->check((CLI::Range(0, INT32_MAX) | CLI::IsMember({"all"})).description(""));
  add_region_option(command, region, "Rebuild only this rectangle of the frame");
  for (const std::string name : {"scale", "method"}) {
    const Parameter& parameter = parameter_named("superres." + name);
    const auto remember = [this, name, &parameter](const std::string& text) {
      try {
        Parameters().assign(shorthands.emplace_back(parameter.key + "=" + text));
      } catch (const Error& error) {
        throw CLI::ValidationError("--" + name, error.what());
      }
    };
    command.add_option_function<std::string>("--" + name, remember,
                                             "Sets " + parameter.key + ": " + parameter.domain.description());
  }
  parameter_options.add_settings_to(command);
}

Parameters ClipArguments::parameters() const {
  Parameters result = parameter_options.load().parameters;
  for (const std::string& assignment : shorthands) result.assign(assignment);
  return result;
}

SharedSource ClipArguments::open() const {
  const OpenClip clip = open_clip({inputs.begin(), inputs.end()}, source_options, !camera.empty());
  print_notices(clip.notices);
  return clip.source;
}

SuperresRequest ClipArguments::request_for(const SharedSource& source) const {
  SuperresRequest request{source, camera == "right" ? Camera::Right : Camera::Left, source->size() / 2,
                          parameters()};
  if (!reference.empty() && reference != "all") request.reference = std::stoul(reference);
  if (!region.empty()) {
    request.region = {region[0], region[1], region[2], region[3]};
    if (request.region.empty())
      throw CLI::ValidationError("--region", "its width and height must be at least 1.");
  }
  return request;
}

}  // namespace vergence
