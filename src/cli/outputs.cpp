#include "cli/outputs.hpp"

#include "base/diagnostics.hpp"
#include "base/error.hpp"
#include "base/format.hpp"
#include "cli/formats.hpp"
#include "cli/output_paths.hpp"
#include "graphics/codecs/codecs.hpp"
#include "storage/csv.hpp"
#include "storage/save_file.hpp"

namespace motes {
namespace {

std::unique_ptr<AtomicFile> open_output(const Path& path) {
    return path.empty() ? nullptr : std::make_unique<AtomicFile>(path);
}

} // namespace

Outputs::Outputs(const Options& options, const Scene& scene, const EngineList& engines)
    : options_(options), is_tracing_(options.should_trace) {
    check_output_paths(options, scene);
    if (!options.dump_directory.empty()) {
        dump_directory_.emplace(options.dump_directory, engines);
    }
    stats_file_ = open_output(options.stats_path);
    png_file_ = open_output(options.png_path);
    text_file_ = open_output(options.text_path);
    save_file_ = open_output(options.save_path);
    if (!options.video_path.empty()) {
        video_writer_ = std::make_unique<VideoWriter>(options.video_path, options.video_settings);
    }
    if (png_file_ != nullptr || video_writer_ != nullptr) {
        renderer_ = create_offscreen_renderer();
    }
    if (video_writer_ != nullptr) {
        recorder_ = std::make_unique<Recorder>(*video_writer_, renderer_.render_frame);
    }
}

bool Outputs::attempt_output(const std::function<void()>& write) {
    try {
        write();
        return true;
    } catch (const std::exception&) {
        errors_.push_back(std::current_exception());
        return false;
    }
}

void Outputs::commit_output(std::unique_ptr<AtomicFile>& file, OverwritePolicy overwrite_policy,
                            const std::function<void()>& write) {
    if (file != nullptr) {
        attempt_output([&] {
            write();
            written_paths_.push_back(file->commit(overwrite_policy));
        });
        file.reset(); // Frees the disk space of a failed write for the remaining outputs.
    }
}

void Outputs::attempt_video_output(const std::function<void()>& write) {
    try {
        if (video_writer_ != nullptr) {
            write();
        }
    } catch (const std::exception& error) {
        recorder_.reset();
        errors_.push_back(std::make_exception_ptr(
            std::runtime_error(get_error_message(error) + video_writer_->recover_partial_video())));
        video_writer_.reset();
    }
}

Simulation::TickSink Outputs::start_stats(const Simulation& simulation) {
    if (stats_file_ == nullptr) {
        return nullptr;
    }
    const auto write_line = [this](const std::string& line) {
        if (stats_file_ != nullptr && !attempt_output([&] { stats_file_->write(line); })) {
            stats_file_.reset();
        }
    };
    write_line(format_csv_header(simulation.get_engine().get_stat_names()));
    write_line(format_csv_row(simulation.get_tick(), simulation.get_engine().get_stats()));
    return [write_line](Tick tick, const Stats& stats) { write_line(format_csv_row(tick, stats)); };
}

void Outputs::write_trace(const Simulation& simulation) {
    is_tracing_ = is_tracing_ && attempt_output([&] {
                      write_stdout(format_text("tick {}\n{}", simulation.get_tick(),
                                               simulation.get_engine().export_text(TextExport::Scope::world).text));
                  });
}

void Outputs::add_frame(const Simulation& simulation, double interpolation_delay) {
    attempt_video_output([&] { recorder_->add_frame(build_frame(simulation, interpolation_delay)); });
}

bool Outputs::have_all_failed() const {
    return !errors_.empty() && !dump_directory_ && !stats_file_ && !png_file_ && !text_file_ && !save_file_ &&
           !video_writer_ && !is_tracing_ && !options_.should_print_json;
}

void Outputs::finish_streams(OverwritePolicy overwrite_policy) {
    if (is_tracing_) {
        attempt_output(flush_output);
    }
    commit_output(stats_file_, overwrite_policy, [] {});
    attempt_video_output([&] {
        recorder_->drain_queue();
        video_writer_->finish_encoding();
        written_paths_.push_back(video_writer_->commit(overwrite_policy));
    });
}

void Outputs::write_final_state(const Simulation& simulation, OverwritePolicy overwrite_policy) {
    commit_output(save_file_, overwrite_policy, [&] {
        write_save(simulation.get_scene().slice_from_checkpoint(
                       simulation.capture_checkpoint(get_available_memory_bytes() / 2)),
                   *save_file_);
    });
    commit_output(png_file_, overwrite_policy,
                  [&] { png_file_->write(encode_png(DecodedImage(renderer_.render_frame(build_frame(simulation))))); });
    commit_output(text_file_, overwrite_policy, [&] {
        const TextExport text_export = simulation.get_engine().export_text(TextExport::Scope::world);
        text_file_->write(text_export.text);
        print_diagnostic(text_export.warning);
    });
    if (dump_directory_) {
        std::vector<Path> protected_files = list_output_files(options_);
        protected_files.append_range(simulation.get_scene().source_paths);
        attempt_output([&] {
            written_paths_.push_back(
                dump_directory_->write_dumps(simulation.get_fields(), overwrite_policy, protected_files));
        });
    }
}

void Outputs::write_json(const Simulation& simulation, double step_seconds) {
    if (options_.should_print_json) {
        attempt_output([&] {
            write_stdout(format_json_result(simulation, step_seconds));
            flush_output();
        });
    }
}

Frame Outputs::build_frame(const Simulation& simulation, double interpolation_delay) {
    const Scene& scene = simulation.get_scene();
    return frame_builder_.build_frame(simulation, {scene.get_view_name(renderer_.renderer_type), scene.camera,
                                                   options_.video_settings.size, interpolation_delay});
}

} // namespace motes
