#include "storage/archive.hpp"

#include "base/error.hpp"
#include "base/format.hpp"

#include <bit>
#include <cerrno>
#include <cstring>
#include <zstd.h>

namespace motes {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::string_view magic = "MOTES\r\n\x1a";
constexpr std::size_t max_block_bytes = std::size_t{2} << 20U;
constexpr std::uint32_t max_entry_name_bytes = 255;

/// A large save consists mostly of floats, which higher levels compress no better.
constexpr int compression_level = 1;

template <class T> std::string encode_integer(T value) {
    return {reinterpret_cast<const char*>(&value), sizeof value};
}

void require_intact(bool is_intact) {
    if (!is_intact) {
        throw InputError("the save is truncated or damaged");
    }
}

} // namespace

ArchiveWriter::ArchiveWriter(AtomicFile& file) : file_(file) {
    XXH3_64bits_reset(&checksum_);
    write_bytes(magic);
    write_bytes(encode_integer(current_save_version));
}

void ArchiveWriter::add_entry(std::string_view name, std::span<const std::byte> bytes) {
    for (std::size_t offset = 0; offset < bytes.size(); offset += max_block_bytes) {
        const std::span block = bytes.subspan(offset, std::min(max_block_bytes, bytes.size() - offset));
        std::string compressed(ZSTD_compressBound(block.size()), '\0');
        const std::size_t compressed_bytes =
            ZSTD_compress(compressed.data(), compressed.size(), block.data(), block.size(), compression_level);
        if (ZSTD_isError(compressed_bytes) != 0) {
            throw std::runtime_error(std::string("cannot compress the save: ") + ZSTD_getErrorName(compressed_bytes));
        }
        write_bytes(encode_integer<std::uint32_t>(name.size()) + std::string(name) +
                    encode_integer<std::uint32_t>(block.size()) + encode_integer<std::uint32_t>(compressed_bytes));
        write_bytes({compressed.data(), compressed_bytes});
    }
}

std::uint64_t ArchiveWriter::write_trailer() {
    write_bytes(encode_integer<std::uint32_t>(0));
    const std::uint64_t checksum = XXH3_64bits_digest(&checksum_);
    file_.write(encode_integer(checksum));
    return checksum;
}

void ArchiveWriter::write_bytes(std::string_view bytes) {
    XXH3_64bits_update(&checksum_, bytes.data(), bytes.size());
    file_.write(bytes);
}

ArchiveReader::ArchiveReader(const Path& path) : file_(path, std::ios::binary) {
    if (!file_) {
        throw InputError(std::string("cannot read the save: ") + std::strerror(errno));
    }
    XXH3_state_t checksum{};
    XXH3_64bits_reset(&checksum);
    const auto read_bytes = [&](std::size_t byte_count) {
        std::string bytes(byte_count, '\0');
        file_.read(bytes.data(), std::ssize(bytes));
        XXH3_64bits_update(&checksum, bytes.data(), bytes.size());
        return bytes;
    };
    const auto read_integer = [&]<class T>(T max_value) {
        T value = 0;
        std::memcpy(&value, read_bytes(sizeof value).data(), sizeof value);
        require_intact(file_.good() && value <= max_value);
        return value;
    };
    if (read_bytes(magic.size()) != magic) {
        throw InputError("this is not a Motes save");
    }
    version_ = read_integer(~std::uint32_t{0});
    if (version_ > current_save_version) {
        throw InputError(format_text("the save was written by a newer Motes, in format {}, but the highest supported "
                                     "format is {}; upgrade Motes",
                                     version_, current_save_version));
    }
    for (std::uint32_t name_bytes = read_integer(max_entry_name_bytes); name_bytes > 0;
         name_bytes = read_integer(max_entry_name_bytes)) {
        const auto [entry, is_new] = entries_.try_emplace(read_bytes(name_bytes));
        if (is_new) {
            entry_names_.push_back(entry->first);
        }
        const Block& block = entry->second.emplace_back(
            Block{read_integer(std::uint32_t{max_block_bytes}),
                  read_integer(std::uint32_t{ZSTD_COMPRESSBOUND(max_block_bytes)}), file_.tellg()});
        read_bytes(block.compressed_bytes);
    }
    const std::uint64_t expected = XXH3_64bits_digest(&checksum);
    require_intact(version_ > 0 && read_integer(~std::uint64_t{0}) == expected && file_.peek() == EOF);
    file_.clear();
}

std::size_t ArchiveReader::get_uncompressed_bytes(std::string_view prefix) const {
    std::size_t total_bytes = 0;
    for (const auto& [name, blocks] : entries_) {
        for (const Block& block : blocks) {
            total_bytes += name.starts_with(prefix) ? block.uncompressed_bytes : 0;
        }
    }
    return total_bytes;
}

std::vector<std::string> ArchiveReader::list_entries(std::string_view prefix) const {
    std::vector<std::string> names;
    for (const std::string& name : entry_names_) {
        if (name.starts_with(prefix)) {
            names.push_back(name.substr(prefix.size()));
        }
    }
    return names;
}

void ArchiveReader::decompress_entry(std::string_view name, const ChunkSink& sink) {
    const auto entry = entries_.find(name);
    if (entry == entries_.end()) {
        return;
    }
    std::string compressed;
    std::vector<std::byte> bytes;
    for (const Block& block : entry->second) {
        compressed.resize(block.compressed_bytes);
        bytes.resize(block.uncompressed_bytes);
        file_.seekg(block.offset).read(compressed.data(), std::ssize(compressed));
        require_intact(file_.good() && ZSTD_decompress(bytes.data(), bytes.size(), compressed.data(),
                                                       compressed.size()) == bytes.size());
        sink(bytes);
    }
}

} // namespace motes
