#pragma once

#include "base/files.hpp"
#include "state/field.hpp"

namespace motes {

std::string get_dump_file_name(const Field& field);

/// Writes `field` as a .npy file, or unchanged if it is text.
void write_dump(const Field& field, AtomicFile& file);

/// Returns whether `write_dump` wrote the .npy file that starts with `prefix`. NumPy ends its headers differently.
bool is_own_npy_header(std::string_view prefix);

} // namespace motes
