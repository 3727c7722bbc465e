#include "state/snapshot.hpp"

#include "base/format.hpp"

#include <algorithm>
#include <cstring>
#include <set>

namespace motes {
namespace {

template <class T> T convert_limit(double limit) {
    using Limits = std::numeric_limits<T>;
    if (!Limits::has_infinity && limit >= static_cast<double>(Limits::max())) {
        return Limits::max();
    }
    return !Limits::has_infinity && limit <= static_cast<double>(Limits::lowest()) ? Limits::lowest()
                                                                                   : static_cast<T>(limit);
}

/// `first_byte` is the offset of `chunk` in its field.
void validate_chunk(const Field& field, std::span<const std::byte> chunk, std::size_t first_byte) {
    visit_scalar_type(field.layout.type, [&]<class T>(T) {
        const std::span values(reinterpret_cast<const T*>(chunk.data()), chunk.size() / sizeof(T));
        const T min = convert_limit<T>(field.options.min);
        const T max = convert_limit<T>(field.options.max);
        // This loop has no branch, so that it is vectorized.
        int is_valid = 1;
        for (const T value : values) {
            is_valid &= static_cast<int>(value >= min) & static_cast<int>(value <= max);
        }
        for (std::size_t index = 0; is_valid == 0 && index < values.size(); ++index) {
            validate_field_value(field.layout.name, first_byte / sizeof(T) + index, values[index], min, max);
        }
    });
}

void fill_with_default(const Field& field) {
    if (!field.options.default_value) {
        reject_field(field.layout.name, "is missing");
    }
    FieldShape shape = field.layout.shape;
    std::fill_n(shape.begin(), field.resizable_dimension_count, 0);
    field.write_chunks(shape, [&](std::span<std::byte> chunk) {
        visit_scalar_type(field.layout.type, [&]<class T>(T) {
            std::fill_n(reinterpret_cast<T*>(chunk.data()), chunk.size() / sizeof(T),
                        static_cast<T>(*field.options.default_value));
        });
    });
}

} // namespace

void StateSnapshot::add_entry(FieldLayout layout, const std::function<void(const ChunkSink& sink)>& read_chunks) {
    const std::size_t offset = get_total_bytes();
    read_chunks([&](std::span<const std::byte> chunk) { append_chunk(chunk); });
    entries_.push_back({std::move(layout), offset, get_total_bytes() - offset});
}

void StateSnapshot::capture_fields(const FieldList& fields) {
    for (const Field& field : fields) {
        if (field.options.role != FieldRole::derived) {
            add_entry(field.layout, field.read_chunks);
        }
    }
}

void StateSnapshot::restore_fields(const FieldList& fields) const {
    std::set<const Entry*> restored_entries;
    for (const Field& field : fields) {
        if (field.options.role == FieldRole::derived) {
            continue;
        }
        if (const Entry* entry = find_entry(field.layout.name); entry != nullptr) {
            restore_field(field, *entry);
            restored_entries.insert(entry);
        } else {
            fill_with_default(field);
        }
    }
    for (const Entry& entry : entries_) {
        if (!restored_entries.contains(&entry)) {
            reject_field(entry.layout.name, "is unknown or repeated");
        }
    }
}

void StateSnapshot::restore_field(const Field& field, const Entry& entry) const {
    FieldLayout expected = field.layout;
    std::copy_n(entry.layout.shape.begin(), std::min(field.resizable_dimension_count, entry.layout.shape.size()),
                expected.shape.begin());
    if (entry.layout != expected) {
        reject_field(expected.name,
                     format_text("has the layout {}, expected {}", entry.layout.format_type(), expected.format_type()));
    }
    if (entry.byte_count != expected.get_byte_count()) {
        reject_field(expected.name,
                     format_text("has {} bytes, expected {}", entry.byte_count, expected.get_byte_count()));
    }
    std::size_t position = 0;
    field.write_chunks(expected.shape, [&](std::span<std::byte> chunk) {
        if (position + chunk.size() > entry.byte_count) {
            throw std::logic_error("field " + expected.name + " reads more than its layout holds");
        }
        read_at(entry.offset + position, chunk);
        validate_chunk(field, chunk, position);
        position += chunk.size();
    });
}

const StateSnapshot::Entry* StateSnapshot::find_entry(std::string_view name) const {
    const auto match = std::ranges::find_if(entries_, [&](const Entry& entry) { return entry.layout.name == name; });
    return match == entries_.end() ? nullptr : &*match;
}

void StateSnapshot::read_entry(const Entry& entry, const ChunkSink& sink) const {
    std::vector<std::byte> buffer(std::min(entry.byte_count, block_bytes));
    for (std::size_t position = 0; position < entry.byte_count; position += block_bytes) {
        const std::span chunk = std::span(buffer).first(std::min(block_bytes, entry.byte_count - position));
        read_at(entry.offset + position, chunk);
        sink(chunk);
    }
}

void StateSnapshot::set_entry_layout(FieldLayout layout) {
    const Entry* match = find_entry(layout.name);
    Entry& entry = match == nullptr ? entries_.emplace_back() : entries_[match - entries_.data()];
    if (!layout.shape.empty() && layout.shape.front() == inferred_size) {
        layout.shape.front() = 1;
        layout.shape.front() = entry.byte_count / layout.get_byte_count();
    }
    entry.layout = std::move(layout);
}

void StateSnapshot::remove_entry(std::string_view name) {
    std::erase_if(entries_, [&](const Entry& entry) { return entry.layout.name == name; });
}

} // namespace motes
