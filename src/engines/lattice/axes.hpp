#pragma once

#include "engines/lattice/parameters.hpp"

#include <optional>

namespace motes::lattice {

/// The axes other than direction. A channel is one entry from each axis, and channels are numbered by type, band and
/// speed. Speeds and bands are in ascending order. An omitted axis has one unnamed entry.
class Axes {
public:
    enum Axis : std::uint8_t { types, bands, speeds, axis_count };

    /// A material re-emits the light of a channel evenly into the channels `bases[channel] + offsets[i]`.
    struct OutputChannels {
        std::vector<int> bases; ///< Indexed by input channel.
        std::vector<int> offsets;
    };

    explicit Axes(const Parameters& parameters);

    int get_channel_count() const { return get_size(types) * get_size(bands) * get_size(speeds); }
    int get_size(Axis axis) const { return static_cast<int>(entries_[axis].size()); }

    double get_speed(int channel) const { return get_entry(speeds, channel).value; }
    double get_charge(int channel) const { return get_entry(types, channel).value; }

    /// Returns -0.5 for red to 0.5 for violet, or 0 if there are no bands.
    double get_spectral_position(int channel) const { return get_entry(bands, channel).value; }
    Rgb get_color(Axis axis, int channel) const { return get_entry(axis, channel).color; }

    // The next two functions throw InputError for a name that is on no axis.

    /// Returns, for each channel, whether it has a named entry on every axis that `names` mentions. If `only_axis` is
    /// set, `names` are looked up on that axis only.
    std::vector<bool> select_channels(const NameList& names, std::optional<Axis> only_axis = {}) const;

    /// Light keeps its entry on an axis that `names` does not mention.
    OutputChannels get_output_channels(const NameList& names) const;

    /// Returns `names` without shift keywords such as "slower".
    static NameList remove_shift_keywords(NameList names);

    /// Throws InputError if `names` is invalid for the parameter of `axis`.
    static void validate_names(Axis axis, const Value& names);

    /// Before save format 3, a type such as "electron-1" was neutral.
    static void migrate_types(Value& names, std::uint32_t save_version);

private:
    struct Entry {
        std::string name;
        double value = 0;
        Rgb color{1.0F};
    };

    struct EntryRef {
        Axis axis;
        int index;
    };

    static std::vector<Entry> parse_entries(Axis axis, const NameList& names);
    int get_stride(Axis axis) const;
    int get_entry_index(Axis axis, int channel) const { return channel / get_stride(axis) % get_size(axis); }
    const Entry& get_entry(Axis axis, int channel) const { return entries_[axis][get_entry_index(axis, channel)]; }
    EntryRef find_entry(const std::string& name, std::optional<Axis> only_axis = {}) const;
    std::vector<bool> match_channels(const std::vector<EntryRef>& refs) const;

    std::array<std::vector<Entry>, axis_count> entries_;
};

} // namespace motes::lattice
