// Under sanitizers a test runs some twenty times slower. One that includes this does less there.
#pragma once

namespace support {

#ifdef RAMIFY_SANITIZED
inline constexpr bool sanitized = true;
#else
inline constexpr bool sanitized = false;
#endif

constexpr unsigned cases(unsigned all) { return sanitized ? all / 8 : all; }

}  // namespace support
