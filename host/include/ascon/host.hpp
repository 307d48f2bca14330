// The C++ host library of ascon-hls. docs/use/cpp.md describes it.
#pragma once

#include "ascon/host/device.hpp"
#include "ascon/host/errors.hpp"
#include "ascon/host/job.hpp"
#include "ascon/host/sealed.hpp"
