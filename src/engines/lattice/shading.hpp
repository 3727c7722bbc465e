#pragma once

#include "device/cpu.hpp"
#include "kernels/lattice/shade.hpp"

namespace motes::lattice {

/// The CPU's SIMD row loop, whose pixels are identical to those of ShadePixel.
template <class Real> struct ShadeFunctions {
    void (*shade_row)(const ShadePixel<Real>& kernel, int pixel_row);

    template <Isa> static ShadeFunctions create();
};

} // namespace motes::lattice
