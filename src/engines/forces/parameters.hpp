#pragma once

#include "schema/schema.hpp"

namespace motes::forces {

struct Parameters {
    bool show_pushes = false;
};

inline const Schema<Parameters>& get_parameter_schema() {
    static const Schema<Parameters> schema{
        make_field(&Parameters::show_pushes, "show_pushes")
            .set_display_only()
            .set_shortcut('p')
            .set_help("Draws the next tick's pushes, each with the bias that it ends with."),
    };
    return schema;
}

} // namespace motes::forces
