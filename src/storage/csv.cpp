#include "storage/csv.hpp"

#include "base/format.hpp"
#include "base/text.hpp"

namespace motes {

std::string format_csv_header(const std::vector<std::string>& stat_names) {
    return format_text("tick,{}\n", join_text(stat_names, ","));
}

std::string format_csv_row(Tick tick, const Stats& stats) {
    std::string row = std::to_string(tick);
    for (const double stat : stats) {
        row += ',' + format_number(stat);
    }
    return row + '\n';
}

} // namespace motes
