#include "storage/npy.hpp"

#include "base/format.hpp"

#include <array>
#include <bit>

namespace motes {

std::string get_dump_file_name(const Field& field) {
    return field.layout.name + (field.layout.type == ScalarType::text ? "" : ".npy");
}

void write_dump(const Field& field, AtomicFile& file) {
    if (field.layout.type != ScalarType::text) {
        static_assert(std::endian::native == std::endian::little);
        constexpr std::array dtypes{"|u1", "<i2", "<u2", "<i4", "<i8", "<f4", "<f8"}; // By ScalarType.
        constexpr std::string_view magic{"\x93NUMPY\x01\x00", 8};
        constexpr int header_bytes = 128 - 10; // The magic and the length field add 10 bytes, for a multiple of 64.
        const std::string header = format_text("{{'descr': '{}', 'fortran_order': False, 'shape': ({:n},)}}",
                                               dtypes.at(std::to_underlying(field.layout.type)), field.layout.shape);
        file.write(format_text("{}{:c}{:c}{:<{}}\n", magic, header_bytes, 0, header, header_bytes - 1));
    }
    field.read_chunks([&](std::span<const std::byte> chunk) {
        file.write({reinterpret_cast<const char*>(chunk.data()), chunk.size()});
    });
}

bool is_own_npy_header(std::string_view prefix) {
    return prefix.starts_with("\x93NUMPY") && prefix.contains(",)} ");
}

} // namespace motes
