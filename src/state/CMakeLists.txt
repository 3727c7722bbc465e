motes_add_module(state
    SOURCES exported_array.cpp field.cpp field_layout.cpp page_pool.cpp paged_bytes.cpp snapshot.cpp
    DEPENDS motes_device motes_schema)
