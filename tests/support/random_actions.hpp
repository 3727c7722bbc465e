#pragma once

#include "graphics/decoded_image.hpp"
#include "storage/scene_loader.hpp"
#include "tests/support/test_helpers.hpp"

#include <random>

namespace motes::testing {

/// Generates random actions whose values are often at their limits.
class RandomActionGenerator {
public:
    explicit RandomActionGenerator(unsigned seed) : random_(seed) {}

    /// Returns an action whose estimated memory use is below `max_bytes`.
    Action generate_action(const Simulation& simulation) {
        constexpr std::size_t max_bytes = 2'000'000;
        simulation_ = &simulation;
        while (true) {
            Action action = generate_unconstrained_action();
            if ((action.tool.empty() ? simulation.get_scene().engine->estimate_memory(
                                           merge_values(simulation.get_parameters(), action.values))
                                     : estimate_action_memory(action, simulation.get_tools())) < max_bytes) {
                return action;
            }
        }
    }

    Tick generate_tick_count() { return sample_below(6); }
    Tick sample_below(Tick limit) { return static_cast<Tick>(random_()) % limit; }

private:
    Action generate_unconstrained_action() {
        if (sample_bernoulli(0.3)) {
            const Setting& parameter = sample_element(simulation_->get_scene().engine->parameters);
            return {.values = {{parameter.name, generate_value(parameter)}}};
        }
        const Tool& tool = sample_element(simulation_->get_tools());
        Action result{.tool = tool.name, .values = tool.takes_shape() ? generate_shape(tool) : ValueMap()};
        for (const Setting& setting : tool.settings) {
            result.values[setting.name] = generate_value(setting);
        }
        return result;
    }

    bool sample_bernoulli(double probability) { return sample_uniform(0, 1) < probability; }
    double sample_uniform(double low, double high) { return std::uniform_real_distribution(low, high)(random_); }
    template <class T> const T& sample_element(const std::vector<T>& items) { return items[random_() % items.size()]; }

    Value generate_value(const Setting& setting) {
        if (setting.type == Setting::Type::toggle) {
            return sample_bernoulli(0.5);
        }
        if (setting.type == Setting::Type::choice) {
            return sample_element(setting.choices);
        }
        if (setting.type == Setting::Type::name_list) {
            return generate_names(setting);
        }
        if (setting.type == Setting::Type::text) {
            return setting.default_value;
        }
        if (setting.type == Setting::Type::image) {
            return make_test_image();
        }
        if (setting.type == Setting::Type::point) {
            return generate_point();
        }
        const double number =
            sample_element<double>({setting.min, setting.max, sample_uniform(setting.min, setting.max),
                                    sample_uniform(setting.min, std::min(setting.max, setting.min + 60))});
        return setting.type == Setting::Type::integer ? std::round(number) : number;
    }

    /// Returns a random subset of the names in the current parameters, or of those that the self-test scene sets.
    NameList generate_names(const Setting& setting) {
        NameList names = get_value_or(simulation_->get_parameters(), setting.choices_parameter, NameList());
        for (const Action& action :
             load_self_test_scene(*simulation_->get_scene().engine, get_registered_engines()).actions) {
            names = action.tool.empty() ? get_value_or(action.values, setting.name, names) : names;
        }
        std::erase_if(names, [&](const std::string&) { return sample_bernoulli(0.3); });
        return names;
    }

    Vec2 generate_point() {
        const Rect bounds = simulation_->get_engine().get_bounds();
        const auto generate_coordinate = [&](double low, double high) {
            return std::clamp(sample_bernoulli(0.8) ? sample_uniform(low - 3, high + 3)
                                                    : sample_element<double>({-1e6, 1e6, low, high}),
                              -1e6, 1e6);
        };
        return {generate_coordinate(bounds.min.x, bounds.max.x), generate_coordinate(bounds.min.y, bounds.max.y)};
    }

    ValueMap generate_shape(const Tool& tool) {
        if (tool.supports_fill && sample_bernoulli(0.1)) {
            return {{"shape", "fill"}, {"at", generate_point()}};
        }
        const double radius = sample_bernoulli(0.9) ? sample_uniform(0, 8) : sample_element<double>({0, 1e6});
        ValueMap result = sample_element<ValueMap>(
            {{{"at", generate_point()}, {"radius", radius}},
             {{"shape", "line"}, {"from", generate_point()}, {"to", generate_point()}, {"radius", radius}},
             {{"shape", "box"}, {"from", generate_point()}, {"to", generate_point()}},
             {{"shape", "ellipse"}, {"from", generate_point()}, {"to", generate_point()}},
             {{"shape", "dots"},
              {"from", generate_point()},
              {"to", generate_point()},
              {"dots", 3.0},
              {"radius", radius}}});
        result["density"] = sample_element<double>({0, 0.4, 1, 1});
        return result;
    }

    const Simulation* simulation_ = nullptr;
    std::mt19937 random_;
};

} // namespace motes::testing
