#include "app/jobs/batch/digest.h"

#include <fmt/ranges.h>

#include <openssl/evp.h>
#include <array>

#include "gpu/runtime/error.h"

namespace vergence {

std::string digest_of(std::string_view bytes) {
  std::array<uint8_t, 16> sum{};
  // A system in FIPS mode gives MD5 only to those who say that it protects nothing.
  if (EVP_Q_digest(nullptr, "MD5", "-fips", bytes.data(), bytes.size(), sum.data(), nullptr) == 0)
    throw Error("This system's OpenSSL has no MD5.");
  return fmt::format("{:02x}", fmt::join(sum, ""));
}

}  // namespace vergence
