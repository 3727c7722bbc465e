#pragma once

// An engine describes its state as one table of typed arrays. Saves, keyframes, hashes and dumps all read that table.

#include "device/pitched_grid.hpp"
#include "state/field_layout.hpp"

#include <limits>
#include <optional>

namespace motes {

enum class FieldRole : std::uint8_t {
    physics,   ///< Affects later ticks. It is saved and hashed.
    auxiliary, ///< Statistics or editor state. It is saved but not hashed, and may differ between devices.
    derived,   ///< Computed from other fields, for dumps. It is never restored.
};

struct FieldOptions {
    FieldRole role = FieldRole::physics;
    bool is_dumped = false;

    // Restoring rejects values outside this range, and NaN.
    double min = -std::numeric_limits<double>::infinity();
    double max = std::numeric_limits<double>::infinity();

    /// Fills the field if a save lacks it. Without a default, such a save is rejected.
    std::optional<double> default_value;
};

/// One array of an engine's state, in a row-major order that does not depend on the device. It refers to the engine,
/// and is valid until the engine changes. Restoring one field must not invalidate the later ones.
struct Field {
    FieldLayout layout;
    FieldOptions options;
    std::function<void(const ChunkSink& sink)> read_chunks;

    /// Replaces the contents with all of `source`, which has `shape` and validates the range. Empty for a derived
    /// field.
    std::function<void(const FieldShape& shape, const ChunkSource& source)> write_chunks;

    /// The number of leading dimensions that a restore may change.
    std::size_t resizable_dimension_count = 0;
};

/// Fields are restored in this order.
using FieldList = std::vector<Field>;

template <class Range> void send_values(const ChunkSink& sink, const Range& values) {
    sink(std::as_bytes(std::span(values)));
}

template <class T> std::vector<T> receive_values(const ChunkSource& source, std::size_t count) {
    std::vector<T> values(count);
    source(std::as_writable_bytes(std::span(values)));
    return values;
}

/// Returns a field of `shape` for host memory, such as a number or a struct that consists of `Scalar`s.
template <class Scalar, class T>
Field make_value_field(std::string name, T& value, FieldShape shape, FieldOptions options) {
    const std::span<std::byte> bytes = std::as_writable_bytes(std::span(&value, 1));
    return {make_layout<Scalar>(std::move(name), std::move(shape)), options,
            [bytes](const ChunkSink& sink) { sink(bytes); },
            [bytes](const FieldShape&, const ChunkSource& source) { source(bytes); }};
}

/// Returns a resizable field of shape [size] for a vector of `Scalar`, or [size, n] if each `Row` consists of n of
/// them.
template <class Scalar, class Row>
Field make_vector_field(std::string name, std::vector<Row>& rows, FieldOptions options) {
    constexpr std::size_t row_bytes = sizeof(Row);
    const FieldShape shape =
        row_bytes == sizeof(Scalar) ? FieldShape{rows.size()} : FieldShape{rows.size(), row_bytes / sizeof(Scalar)};
    return {make_layout<Scalar>(std::move(name), shape), options,
            [&rows](const ChunkSink& sink) { send_values(sink, rows); },
            [&rows](const FieldShape& new_shape, const ChunkSource& source) {
                rows = receive_values<Row>(source, new_shape[0]);
            },
            1};
}

/// Returns a field for the rows of `grid`, which is in the device memory of `stream`.
Field make_grid_field(FieldLayout layout, Stream& stream, const PitchedGrid& grid, FieldOptions options);

/// Returns a field of shape [height, width]. `pitch` is in elements.
template <class T>
Field make_grid_field(std::string name, Stream& stream, T* first_row, std::size_t width, std::size_t height,
                      std::size_t pitch, FieldOptions options) {
    return make_grid_field(make_layout<T>(std::move(name), {height, width}), stream, {first_row, width, height, pitch},
                           options);
}

/// Returns a field that exists only for dumps.
Field make_derived_field(FieldLayout layout, std::function<void(const ChunkSink& sink)> read_chunks);

/// Returns a dumped text file. `file_name` includes the extension.
Field make_text_field(std::string file_name, std::function<std::string()> get_text);

/// Throws the InputError for a damaged save, for example for `reason` = "has 5 rows, expected 4".
[[noreturn]] void reject_field(std::string_view name, std::string_view reason);

/// Throws InputError unless `value`, which is element `index` of field `name`, is from `min` to `max`.
void validate_field_value(std::string_view name, std::size_t index, double value, double min, double max);

/// Throws InputError unless `row_count`, which is the first dimension of field `name`, equals `expected_count`.
void validate_row_count(std::string_view name, std::size_t row_count, std::size_t expected_count);

} // namespace motes
