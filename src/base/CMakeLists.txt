motes_add_module(base
    SOURCES error.cpp files.cpp format.cpp signals.cpp subprocess.cpp text.cpp
    DEPENDS Threads::Threads)
motes_embed_assets(motes_base)
