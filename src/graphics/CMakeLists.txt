motes_find_libraries(motes_image_codecs libpng libjpeg libwebpdemux libwebp libexif)
motes_add_module(graphics
    SOURCES codecs/codecs.cpp codecs/jpeg.cpp codecs/png.cpp codecs/webp.cpp decoded_image.cpp grid_image_builder.cpp
            primitive.cpp software_bloom.cpp stencil.cpp view_transform.cpp
    DEPENDS motes_device motes_schema motes_image_codecs)
