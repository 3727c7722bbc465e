#include "state/exported_array.hpp"

namespace motes {

std::vector<double> ExportedArray::get_values() const {
    std::vector<double> values;
    visit_scalar_type(type, [&]<class T>(T) {
        values.assign_range(std::span(reinterpret_cast<const T*>(bytes.data()), bytes.size() / sizeof(T)));
    });
    return values;
}

ExportedArray export_field(const Field& field) {
    ExportedArray array{field.layout.name, field.layout.type, field.layout.shape};
    array.bytes.reserve(field.layout.get_byte_count());
    field.read_chunks([&](std::span<const std::byte> chunk) { array.bytes.append_range(chunk); });
    return array;
}

std::vector<ExportedArray> export_dumped_fields(const FieldList& fields) {
    std::vector<ExportedArray> arrays;
    for (const Field& field : fields) {
        if (field.options.is_dumped) {
            arrays.push_back(export_field(field));
        }
    }
    return arrays;
}

} // namespace motes
