motes_find_libraries(motes_zstd libzstd)
motes_add_module(storage
    SOURCES archive.cpp autosave_store.cpp csv.cpp npy.cpp save_file.cpp scene_loader.cpp
    DEPENDS motes_simulation motes_zstd)
