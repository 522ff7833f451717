#pragma once

namespace vergence {

/// Keeps OpenCV and FFmpeg from printing what our errors say in one sentence. This changes the whole process,
/// so only a program's main() calls it, before it starts any thread.
void quieten_codecs();

}  // namespace vergence
