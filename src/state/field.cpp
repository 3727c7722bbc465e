#include "state/field.hpp"

#include "base/error.hpp"
#include "base/format.hpp"

namespace motes {

Field make_grid_field(FieldLayout layout, Stream& stream, const PitchedGrid& grid, FieldOptions options) {
    return {
        std::move(layout), options,
        [&stream, grid](const ChunkSink& sink) { download_grids(stream, {&grid, 1}, sink); },
        [&stream, grid](const FieldShape&, const ChunkSource& source) { upload_grids(stream, {&grid, 1}, source); }};
}

Field make_derived_field(FieldLayout layout, std::function<void(const ChunkSink& sink)> read_chunks) {
    return {std::move(layout), {.role = FieldRole::derived, .is_dumped = true}, std::move(read_chunks)};
}

Field make_text_field(std::string file_name, std::function<std::string()> get_text) {
    return make_derived_field(
        {std::move(file_name), ScalarType::text},
        [get_text = std::move(get_text)](const ChunkSink& sink) { send_values(sink, get_text()); });
}

void reject_field(std::string_view name, std::string_view reason) {
    throw InputError(format_text("the save is damaged: field {} {}", quote_text(name), reason));
}

void validate_field_value(std::string_view name, std::size_t index, double value, double min, double max) {
    if (std::isnan(value) || value < min || value > max) {
        reject_field(name, format_text("has value {} at index {}, expected {} to {}", value, index, min, max));
    }
}

void validate_row_count(std::string_view name, std::size_t row_count, std::size_t expected_count) {
    if (row_count != expected_count) {
        reject_field(name, format_text("has {} rows, expected {}", row_count, expected_count));
    }
}

} // namespace motes
