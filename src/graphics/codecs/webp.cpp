#include "base/error.hpp"
#include "graphics/codecs/decoders.hpp"

#include <webp/decode.h>
#include <webp/demux.h>

namespace motes {

DecodedFile decode_webp(std::string_view file) {
    const WebPData data{reinterpret_cast<const std::uint8_t*>(file.data()), file.size()};
    const std::unique_ptr<WebPDemuxer, void (*)(WebPDemuxer*)> container(WebPDemux(&data), WebPDemuxDelete);
    WebPBitstreamFeatures features{};
    if (container == nullptr || WebPGetFeatures(data.bytes, data.size, &features) != VP8_STATUS_OK) {
        throw InputError("the WebP is damaged: its header is invalid, or the file is truncated");
    }
    if (features.has_animation != 0) {
        throw InputError("animated WebP images are not supported; export one frame");
    }
    DecodedFile result{DecodedImage({features.width, features.height}, 8)};
    std::vector<std::uint8_t>& samples = result.image.samples;
    if (WebPDecodeRGBAInto(data.bytes, data.size, samples.data(), samples.size(), 4 * features.width) == nullptr) {
        throw InputError("the WebP is damaged: its pixel data is invalid");
    }
    if (WebPChunkIterator exif{}; WebPDemuxGetChunk(container.get(), "EXIF", 1, &exif) != 0) {
        result.exif.assign(exif.chunk.bytes, exif.chunk.bytes + exif.chunk.size);
        WebPDemuxReleaseChunkIterator(&exif);
    }
    return result;
}

} // namespace motes
