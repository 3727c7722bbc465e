motes_add_module(cli
    SOURCES dump_directory.cpp formats.cpp listings.cpp options.cpp output_paths.cpp outputs.cpp progress.cpp run.cpp
    DEPENDS motes_storage motes_render motes_video)
set_source_files_properties(options.cpp PROPERTIES COMPILE_DEFINITIONS MOTES_VERSION="${PROJECT_VERSION}")
