#include "resources/program.hpp"

#include "resources/glsl_compiler.hpp"
#include "shared/shading.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace tessera::render {
namespace {

#include "spirv.inc"

/// A CPU runs a workgroup's vectors one after the other, so a wider group only adds overhead there.
std::uint32_t group_size(const gpu::Device& device) {
    return device.is_cpu() ? 8 : 64;
}

/// The user's code, behind declarations of its parameters and maps.
std::string declare_material(const MaterialDesc& material) {
    constexpr std::array type_names{"float", "vec2", "vec3", "vec4"};
    std::string glsl = "struct Parameters {\n";
    for (const Parameter& parameter : material.parameters) {
        glsl += fmt::format("    {} {};\n", type_names[parameter.value.index()], parameter.name);
    }
    glsl += material.parameters.empty() ? "    float unused;\n};\n" : "};\n";
    for (std::size_t index = 0; index < material.maps.size(); ++index) {
        glsl +=
            fmt::format("#define {} {}U\n", material.maps[index], index); // may hide a built-in map's name
    }
    return glsl + with_file_name(material.shader);
}

} // namespace

Program::Program(gpu::Device device, const MaterialDesc& material)
    : device_(std::move(device)), material_glsl_(declare_material(material)) {
    const auto mentions = [&](const char* member) {
        return material.shader.code.find(member) != std::string::npos;
    };
    features_ = when(mentions(".clearcoat"), shader::feature_clearcoat) |
                when(mentions(".sheen"), shader::feature_sheen) |
                when(mentions(".transmission"), shader::feature_transmission) |
                when(mentions(".iridescence"), shader::feature_iridescence) |
                when(mentions(".anisotropy"), shader::feature_anisotropy);
    try {
        std::ignore = spirv("shading/shade.comp");
    } catch (const Error& error) {
        if (!std::string_view(error.what()).starts_with("lib/")) {
            throw;
        }
        throw Error(
            fmt::format("{}: a material needs valid names for its parameters and maps, and must define void "
                        "surface(Fragment fragment, Parameters parameters, inout Surface result) ({})",
                        material.shader.file, error.what()));
    }
}

gpu::SpirV Program::spirv(std::string_view kernel) {
    if (is_built_in()) {
        return std::ranges::find_if(render::spirv, [&](const auto& entry) { return entry.first == kernel; })
            ->second;
    }
    auto found = compiled_.find(kernel);
    if (found == compiled_.end()) {
        found = compiled_.emplace(kernel, compile_kernel(kernel, material_glsl_)).first;
    }
    return found->second;
}

const gpu::Pipeline& Program::pipeline(std::string_view kernel, std::uint32_t options,
                                       std::uint32_t features) {
    gpu::Pipeline& pipeline = pipelines_[{kernel, options, features}];
    if (!pipeline) {
        pipeline = start_compiling(kernel, options, features);
    }
    if (deadline_ && !pipeline.is_compiled_by(*deadline_)) {
        throw StillCompiling();
    }
    return pipeline;
}

gpu::Pipeline Program::start_compiling(std::string_view kernel, std::uint32_t options,
                                       std::uint32_t features) {
    const std::string name = fmt::format("{} {:#x} {:#x}", kernel, options, features);
    const std::vector constants{group_size(device_), group_size(device_), options, features};
    if (kernel.ends_with(".frag")) {
        const gpu::SpirV vertex = spirv(std::filesystem::path(kernel).replace_extension("vert").string());
        return {device_, gpu::GraphicsPipelineDesc{name, vertex, spirv(kernel), constants},
                gpu::Compile::in_background};
    }
    return {device_, gpu::ComputePipelineDesc{name, spirv(kernel), constants}, gpu::Compile::in_background};
}

} // namespace tessera::render
