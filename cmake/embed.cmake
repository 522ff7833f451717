# Adds to `target` a function `std::string_view vergence::NAME()` that gives the bytes of `file`. The assembler
# reads the file, since a compiler takes very long over megabytes of literals.
function(embed_file target name file)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  file(SIZE ${file} size)
  file(SHA256 ${file} hash)
  string(REGEX REPLACE "[\\\"]" "\\\\\\0" quoted "${file}")
  set(source ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
  file(CONFIGURE OUTPUT ${source} @ONLY CONTENT [[
// The file's hash makes this compile again when it changes: @hash@
#include <string_view>
asm(R"(
  .pushsection .rodata
  .globl vergence_@name@
  .hidden vergence_@name@
vergence_@name@:
  .incbin "@quoted@"
  .popsection
)");
extern "C" const char vergence_@name@[];
namespace vergence {
std::string_view @name@() {
  return {vergence_@name@, @size@};
}
}
]])
  target_sources(${target} PRIVATE ${source})
  set_source_files_properties(${source} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()
