// libFuzzer's entry, for the parser that VERGENCE_PARSER names. scripts/fuzz runs it.
#include "gpu/runtime/error.h"
#include "tests/fuzz/parsers.h"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer chooses the name.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const vergence::test::Parser& parse = vergence::test::parsers().at(std::getenv("VERGENCE_PARSER"));
  static const vergence::Path folder = std::filesystem::temp_directory_path();
  try {
    parse(folder, {reinterpret_cast<const char*>(data), size});
  } catch (const vergence::Error&) {  // NOLINT(bugprone-empty-catch): a refusal is a right answer.
  }
  return 0;
}
