#include "ui/model/superres_export.h"

#include "app/params/parameter_file.h"
#include "app/superres/superres_file.h"

namespace vergence {

SuperresFiles::SuperresFiles(SuperresExport job, const SuperresRequest& request, Parameters parameters)
    : job_(std::move(job)), source_(request.source), unwritten_parameters_(std::move(parameters)) {
  const auto [first, last] = job_.range.value_or(std::pair(request.reference, request.reference));
  check_superres_format(file_of(first));
  std::vector<Path> outputs = {parameter_file()};
  for (size_t frame = first; frame <= last; ++frame) outputs.push_back(file_of(frame));
  check_outputs(outputs, files_read_for(request));
}

Path SuperresFiles::file_of(size_t frame) const {
  return job_.range ? job_.target / (source_->describe(frame).name + job_.extension) : job_.target;
}

Path SuperresFiles::parameter_file() const {
  return job_.range ? job_.target / "parameters.json" : Path(job_.target.string() + ".json");
}

void SuperresFiles::write(const SuperresResult& result) {
  const Path file = file_of(result.request.reference);
  OutputFiles files;
  files.add(file, encode_superres(file, result, job_.bits));
  if (unwritten_parameters_) files.add(parameter_file(), encode_parameters(*unwritten_parameters_));
  files.commit();
  unwritten_parameters_.reset();
}

}  // namespace vergence
