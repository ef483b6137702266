// Brings in the macros near, far, small, min and max before anything else.
#pragma once

#include <windows.h>
