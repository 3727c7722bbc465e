#pragma once

#include <cstdio>
#include <string>

namespace motes {

/// Writes "motes: `text`" as one line to standard error, unless `text` is empty.
inline void print_diagnostic(const std::string& text) {
    if (!text.empty()) {
        std::fputs(("motes: " + text + "\n").c_str(), stderr); // Unlike std::print, fputs ignores a closed stream.
    }
}

} // namespace motes
