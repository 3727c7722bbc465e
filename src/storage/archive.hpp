#pragma once

// A .motes file is a sequence of named, compressed blocks followed by a checksum. See docs/saves.md.

#include "base/files.hpp"
#include "device/pitched_grid.hpp"

#include <cstdint>
#include <fstream>
#include <map>

#define XXH_STATIC_LINKING_ONLY
#include <xxhash.h>

namespace motes {

inline constexpr std::uint32_t current_save_version = 4;

class ArchiveWriter {
public:
    explicit ArchiveWriter(AtomicFile& file);

    /// Appends `bytes` as compressed blocks. Consecutive blocks with the same `name` form one entry.
    void add_entry(std::string_view name, std::span<const std::byte> bytes);

    /// Writes the end marker and the checksum, and returns the checksum.
    std::uint64_t write_trailer();

private:
    void write_bytes(std::string_view bytes);

    XXH3_state_t checksum_{};
    AtomicFile& file_;
};

/// Reads a .motes file. Throws InputError if the file is truncated, corrupt or in another format.
class ArchiveReader {
public:
    /// Validates the structure and checksum of the entire file without decompressing any block.
    explicit ArchiveReader(const Path& path);

    std::uint32_t get_version() const { return version_; }

    /// Returns the total uncompressed size of the entries whose names start with `prefix`.
    std::size_t get_uncompressed_bytes(std::string_view prefix) const;

    /// Returns, in file order and without `prefix`, the names of the entries that start with it.
    std::vector<std::string> list_entries(std::string_view prefix) const;

    /// Sends nothing for a missing entry.
    void decompress_entry(std::string_view name, const ChunkSink& sink);

private:
    struct Block {
        std::uint32_t uncompressed_bytes;
        std::uint32_t compressed_bytes;
        std::streamoff offset;
    };

    std::ifstream file_;
    std::uint32_t version_ = 0;
    std::vector<std::string> entry_names_;
    std::map<std::string, std::vector<Block>, std::less<>> entries_;
};

} // namespace motes
