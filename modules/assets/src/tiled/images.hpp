#pragma once

#include "model/loading.hpp"
#include "tiled/document.hpp"

namespace tessera::tiled {

/// Gathers a map's images. They have only their sizes until all are known to be within the limit.
class Images {
public:
    /// Both must outlive this.
    Images(const Finder& finder, std::vector<Image>& images) : finder_(&finder), images_(&images) {}

    /// The place in the list of the image that an element names or holds, if it has one.
    [[nodiscard]] std::optional<std::uint32_t> add(Element image, const std::filesystem::path& folder);
    void decode() const { jobs_.run({}); }

private:
    const Finder* finder_;
    std::vector<Image>* images_;
    std::map<std::string, std::uint32_t> places_; ///< by file and transparent colour
    std::uint64_t pixels_ = 0;
    Jobs jobs_;
};

} // namespace tessera::tiled
