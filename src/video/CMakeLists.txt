motes_add_module(video
    SOURCES recorder.cpp video_writer.cpp
    DEPENDS motes_graphics)
