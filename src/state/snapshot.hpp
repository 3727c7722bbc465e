#pragma once

#include "state/field.hpp"
#include "state/paged_bytes.hpp"

namespace motes {

/// A copy of the saved fields of an engine.
class StateSnapshot : public PagedBytes {
public:
    struct Entry {
        FieldLayout layout;
        std::size_t offset;
        std::size_t byte_count; ///< Disagrees with `layout` only in a damaged save, or before a migration.
    };

    using PagedBytes::PagedBytes;

    /// Adds an entry with the bytes that `read_chunks` sends.
    void add_entry(FieldLayout layout, const std::function<void(const ChunkSink& sink)>& read_chunks);

    /// Adds an entry for each of `fields` that is not derived.
    void capture_fields(const FieldList& fields);

    /// Restores each of `fields` that is not derived. The snapshot can come from any file, so this throws InputError
    /// for a missing or unknown entry, a wrong type or shape, or a value out of range. The fields are then partly
    /// restored.
    void restore_fields(const FieldList& fields) const;

    const std::vector<Entry>& get_entries() const { return entries_; }

    /// Returns null if there is no such entry.
    const Entry* find_entry(std::string_view name) const;
    void read_entry(const Entry& entry, const ChunkSink& sink) const;

    // The members below are for migrations.

    /// In `set_entry_layout`, a first dimension whose size follows from the number of bytes.
    static constexpr std::size_t inferred_size = std::numeric_limits<std::size_t>::max();

    /// Gives the entry `layout.name` a type and shape, without changing its bytes. A missing entry is added as empty.
    void set_entry_layout(FieldLayout layout);

    /// Returns the contents of an entry, or no values if it is missing.
    template <class T> std::vector<T> read_values(std::string_view name) const {
        const Entry* entry = find_entry(name);
        std::vector<T> values(entry == nullptr ? 0 : entry->byte_count / sizeof(T));
        read_at(entry == nullptr ? 0 : entry->offset, std::as_writable_bytes(std::span(values)));
        return values;
    }

    void remove_entry(std::string_view name);

private:
    void restore_field(const Field& field, const Entry& entry) const;

    std::vector<Entry> entries_;
};

} // namespace motes
