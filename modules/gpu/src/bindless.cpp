#include "bindless.hpp"

#include "tessera/core/error.hpp"
#include "tessera/gpu/pipeline.hpp"

#include <fmt/format.h>

namespace tessera::gpu {
namespace {

constexpr std::array<VkDescriptorPoolSize, 3> capacities{{{VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, 16384},
                                                          {VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, 4096},
                                                          {VK_DESCRIPTOR_TYPE_SAMPLER, 1024}}};
constexpr std::array array_names{"textures", "writable images", "samplers"};

VkDescriptorSetLayout create_set_layout(VkDevice device) {
    std::array<VkDescriptorSetLayoutBinding, capacities.size()> bindings{};
    std::array<VkDescriptorBindingFlags, capacities.size()> flags{};
    for (std::uint32_t binding = 0; binding < capacities.size(); ++binding) {
        bindings[binding] = {binding, capacities[binding].type, capacities[binding].descriptorCount,
                             VK_SHADER_STAGE_COMPUTE_BIT | VK_SHADER_STAGE_FRAGMENT_BIT};
        flags[binding] = VK_DESCRIPTOR_BINDING_PARTIALLY_BOUND_BIT |
                         VK_DESCRIPTOR_BINDING_UPDATE_AFTER_BIND_BIT |
                         VK_DESCRIPTOR_BINDING_UPDATE_UNUSED_WHILE_PENDING_BIT;
    }
    const VkDescriptorSetLayoutBindingFlagsCreateInfo flags_info{
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_BINDING_FLAGS_CREATE_INFO,
        .bindingCount = flags.size(),
        .pBindingFlags = flags.data()};
    const VkDescriptorSetLayoutCreateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                               .pNext = &flags_info,
                                               .flags =
                                                   VK_DESCRIPTOR_SET_LAYOUT_CREATE_UPDATE_AFTER_BIND_POOL_BIT,
                                               .bindingCount = bindings.size(),
                                               .pBindings = bindings.data()};
    VkDescriptorSetLayout layout = VK_NULL_HANDLE;
    check(vkCreateDescriptorSetLayout(device, &info, nullptr, &layout), "create the bindless layout");
    return layout;
}

} // namespace

BindlessTable::BindlessTable(VkDevice device) : device_(device) {
    VkDescriptorSetLayout set_layout = create_set_layout(device);
    cleanup_.add([=] { vkDestroyDescriptorSetLayout(device, set_layout, nullptr); });

    const VkDescriptorPoolCreateInfo pool_info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                               .flags = VK_DESCRIPTOR_POOL_CREATE_UPDATE_AFTER_BIND_BIT,
                                               .maxSets = 1,
                                               .poolSizeCount = capacities.size(),
                                               .pPoolSizes = capacities.data()};
    VkDescriptorPool pool = VK_NULL_HANDLE;
    check(vkCreateDescriptorPool(device, &pool_info, nullptr, &pool), "create the bindless pool");
    cleanup_.add([=] { vkDestroyDescriptorPool(device, pool, nullptr); });

    const VkDescriptorSetAllocateInfo set_info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                               .descriptorPool = pool,
                                               .descriptorSetCount = 1,
                                               .pSetLayouts = &set_layout};
    check(vkAllocateDescriptorSets(device, &set_info, &set_), "create the bindless table");

    const VkPushConstantRange push_constants{VK_SHADER_STAGE_ALL, 0, push_constant_bytes};
    const VkPipelineLayoutCreateInfo layout_info{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                                 .setLayoutCount = 1,
                                                 .pSetLayouts = &set_layout,
                                                 .pushConstantRangeCount = 1,
                                                 .pPushConstantRanges = &push_constants};
    check(vkCreatePipelineLayout(device, &layout_info, nullptr, &pipeline_layout_),
          "create the pipeline layout");
    cleanup_.add([this] { vkDestroyPipelineLayout(device_, pipeline_layout_, nullptr); });
}

std::uint32_t BindlessTable::add(Array array, const VkDescriptorImageInfo& descriptor) {
    const auto binding = static_cast<std::uint32_t>(array);
    Indices& indices = indices_[binding];
    if (indices.free.empty()) {
        if (indices.next == capacities[binding].descriptorCount) {
            throw Error(
                fmt::format("more than {} {} are in use at once", indices.next, array_names[binding]));
        }
        indices.free.push_back(indices.next++);
    }
    const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                     .dstSet = set_,
                                     .dstBinding = binding,
                                     .dstArrayElement = indices.free.back(),
                                     .descriptorCount = 1,
                                     .descriptorType = capacities[binding].type,
                                     .pImageInfo = &descriptor};
    vkUpdateDescriptorSets(device_, 1, &write, 0, nullptr);
    indices.free.pop_back();
    return write.dstArrayElement;
}

void BindlessTable::remove(Array array, std::uint32_t index) {
    indices_[static_cast<std::size_t>(array)].free.push_back(index);
}

void BindlessTable::bind(VkCommandBuffer commands) const {
    for (const VkPipelineBindPoint point :
         {VK_PIPELINE_BIND_POINT_COMPUTE, VK_PIPELINE_BIND_POINT_GRAPHICS}) {
        vkCmdBindDescriptorSets(commands, point, pipeline_layout_, 0, 1, &set_, 0, nullptr);
    }
}

} // namespace tessera::gpu
