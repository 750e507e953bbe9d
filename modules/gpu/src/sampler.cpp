#include "context.hpp"

namespace tessera::gpu {

std::uint32_t sampler_index(const Device& device, const SamplerDesc& desc) {
    Context& context = device.context();
    if (const auto found = context.samplers.find(desc); found != context.samplers.end()) {
        return found->second;
    }
    const VkSamplerCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
        .magFilter = desc.magnify,
        .minFilter = desc.minify,
        .mipmapMode = desc.use_mips ? desc.mip_mode : VK_SAMPLER_MIPMAP_MODE_NEAREST,
        .addressModeU = desc.wrap_u,
        .addressModeV = desc.wrap_v,
        .anisotropyEnable = desc.anisotropy > 1 ? VK_TRUE : VK_FALSE,
        .maxAnisotropy = std::min(desc.anisotropy, context.properties.limits.maxSamplerAnisotropy),
        // The specification's recipe for no mips: 0 would also switch minification off.
        .maxLod = desc.use_mips ? VK_LOD_CLAMP_NONE : 0.25F};
    VkSampler sampler = VK_NULL_HANDLE;
    check(vkCreateSampler(context.device, &info, nullptr, &sampler), "create a sampler");
    context.cleanup.add([handle = context.device, sampler] { vkDestroySampler(handle, sampler, nullptr); });
    const std::uint32_t index = context.bindless->add(BindlessTable::Array::samplers, {.sampler = sampler});
    context.samplers.emplace(desc, index);
    return index;
}

} // namespace tessera::gpu
