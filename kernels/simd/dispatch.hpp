#pragma once

#include <cstdint>

namespace motes {

/// The instruction sets for which every `*.simd.cpp` file is compiled.
enum class Isa : std::uint8_t { baseline, avx2, avx512 };

/// Returns the functions that were compiled for `isa`.
///
/// `Table` is a struct of function pointers that declares `template <Isa> static Table create();`. Its `*.simd.cpp`
/// file defines that template and instantiates it: `template Table Table::create<simd::compiled_isa>();`.
template <class Table> Table get_simd_functions([[maybe_unused]] Isa isa) {
#ifdef __x86_64__
    if (isa == Isa::avx512) {
        return Table::template create<Isa::avx512>();
    }
    if (isa == Isa::avx2) {
        return Table::template create<Isa::avx2>();
    }
#endif
    return Table::template create<Isa::baseline>();
}

} // namespace motes
