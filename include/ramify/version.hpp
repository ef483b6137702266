// The library's version. The build reads it from here.
#pragma once

#define RAMIFY_VERSION_MAJOR 1
#define RAMIFY_VERSION_MINOR 1
#define RAMIFY_VERSION_PATCH 0

// One number for `#if`: 1.2.3 is 10203.
#define RAMIFY_VERSION (RAMIFY_VERSION_MAJOR * 10000 + RAMIFY_VERSION_MINOR * 100 + RAMIFY_VERSION_PATCH)
