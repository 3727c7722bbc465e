#pragma once

#include "engine/descriptor.hpp"

namespace motes {

/// The output directory of `--dump`.
class DumpDirectory {
public:
    /// Creates the directory. Throws InputError if it cannot be written.
    DumpDirectory(Path path, const EngineList& engines);
    DumpDirectory(const DumpDirectory&) = delete;
    DumpDirectory& operator=(const DumpDirectory&) = delete;

    /// Removes the directory if the constructor created it and it is still empty.
    ~DumpDirectory();

    /// Writes all of `dumps` or none, and returns the directory used. OverwritePolicy::replace removes the files of a
    /// previous dump, except `protected_files`. OverwritePolicy::keep preserves them and writes to "NAME-2" or similar.
    Path write_dumps(FieldList dumps, OverwritePolicy overwrite_policy, const std::vector<Path>& protected_files) const;

private:
    std::vector<Path> list_previous_dump_files() const;

    Path path_;
    const EngineList& engines_;
    bool was_created_;
};

} // namespace motes
