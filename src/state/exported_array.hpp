#pragma once

#include "state/field.hpp"

namespace motes {

/// A copy of a field on the host.
struct ExportedArray {
    std::string name;
    ScalarType type;
    FieldShape shape;
    std::vector<std::byte> bytes;

    /// Returns the elements, converted to double.
    std::vector<double> get_values() const;
    std::string_view get_text() const { return {reinterpret_cast<const char*>(bytes.data()), bytes.size()}; }

    bool operator==(const ExportedArray&) const = default;
};

ExportedArray export_field(const Field& field);

/// Returns the fields that `--dump` writes.
std::vector<ExportedArray> export_dumped_fields(const FieldList& fields);

} // namespace motes
