#pragma once

#include "cli/options.hpp"

namespace motes {

/// Returns the first 128 bytes of the file at `path`. Bytes that cannot be read are zero.
std::string read_prefix(const Path& path);

bool is_same_file(const Path& first, const Path& second);

/// Returns the files that `motes run` writes, excluding the dump files.
std::vector<Path> list_output_files(const Options& options);

/// Throws InputError if an output of `motes run` would replace an input, another output or a file of another format.
void check_output_paths(const Options& options, const Scene& scene);

/// Throws InputError if `--frame-log` would append to a file of another format.
void check_frame_log_path(const Path& path);

} // namespace motes
