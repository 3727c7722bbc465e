motes_add_module(scene
    SOURCES material_reader.cpp scene.cpp scene_catalog.cpp scene_reader.cpp scene_writer.cpp toml_depth.cpp
            toml_hints.cpp
    DEPENDS motes_engine)
