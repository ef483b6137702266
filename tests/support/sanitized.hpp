// Under sanitizers a test runs some twenty times slower. One that includes this does less there, so CI also runs it
// in full without them.
#pragma once

namespace support {

#ifdef RAMIFY_SANITIZED
inline constexpr bool sanitized = true;
#else
inline constexpr bool sanitized = false;
#endif

constexpr unsigned cases(unsigned all) { return sanitized ? all / 10 : all; }

}  // namespace support
