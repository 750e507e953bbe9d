#include "resources/glsl_compiler.hpp"

#include "tessera/core/error.hpp"
#include "tessera/core/file.hpp"
#include "tessera/core/text.hpp"

#include <fmt/format.h>
#include <shaderc/shaderc.hpp>

#include <algorithm>
#include <deque>

namespace tessera {
namespace render {
namespace {

#include "glsl.inc"

const std::pair<std::string_view, std::string_view>* find_source(std::string_view path) {
    const auto* found =
        std::ranges::find_if(glsl_files, [&](const auto& entry) { return entry.first == path; });
    return found == std::end(glsl_files) ? nullptr : found;
}

/// Serves #include from the sources embedded in the library.
class Includer : public shaderc::CompileOptions::IncluderInterface {
public:
    explicit Includer(std::string_view material_glsl) : material_glsl_(material_glsl) {}

    shaderc_include_result* GetInclude(const char* path, shaderc_include_type /*type*/, const char* /*from*/,
                                       std::size_t /*depth*/) override {
        std::string_view name; // empty means failure, and then the text is the reason
        std::string_view text = "only the engine's own shader files can be included";
        if (const auto* source = find_source(path)) {
            name = source->first;
            text = name == "lib/material.glsl" && !material_glsl_.empty() ? material_glsl_ : source->second;
        }
        return &results_.emplace_back(name.data(), name.size(), text.data(), text.size(), nullptr);
    }

    void ReleaseInclude(shaderc_include_result* /*result*/) override {}

private:
    std::string_view material_glsl_;
    std::deque<shaderc_include_result> results_;
};

std::vector<std::uint32_t> compile(std::string_view name, std::string_view code, shaderc_shader_kind kind,
                                   std::string_view material_glsl) {
    shaderc::CompileOptions options;
    options.SetTargetEnvironment(shaderc_target_env_vulkan, shaderc_env_version_vulkan_1_3);
    options.SetIncluder(std::make_unique<Includer>(material_glsl));
    const shaderc::SpvCompilationResult result = shaderc::Compiler().CompileGlslToSpv(
        code.data(), code.size(), kind, std::string(name).c_str(), options);
    if (result.GetCompilationStatus() != shaderc_compilation_status_success) {
        const std::string messages = result.GetErrorMessage();
        throw Error(messages.substr(0, messages.find('\n'))); // the rest mostly follow from the first
    }
    return {result.begin(), result.end()};
}

} // namespace

std::string with_file_name(const ShaderSource& source) {
    std::string file = source.file.empty() ? "shader" : source.file;
    std::ranges::replace_if(file, [](char c) { return c == '"' || c == '\\' || c == '\n'; }, '_');
    return fmt::format("#line 1 \"{}\"\n{}\n", file, without_bom(source.code));
}

std::vector<std::uint32_t> compile_kernel(std::string_view kernel, std::string_view material_glsl) {
    const shaderc_shader_kind stage =
        kernel.ends_with(".vert") ? shaderc_vertex_shader : shaderc_fragment_shader;
    return compile(kernel, find_source(kernel)->second,
                   kernel.ends_with(".comp") ? shaderc_compute_shader : stage, material_glsl);
}

std::vector<std::uint32_t> compile_stage(VkShaderStageFlagBits stage, std::string_view prelude,
                                         const ShaderSource& source) {
    return compile(source.file,
                   fmt::format("#version 460\n#include \"{}\"\n{}", prelude, with_file_name(source)),
                   stage == VK_SHADER_STAGE_VERTEX_BIT ? shaderc_vertex_shader : shaderc_fragment_shader, {});
}

} // namespace render

ShaderSource ShaderSource::load(const std::filesystem::path& path) {
    const MappedFile file(path);
    return {path.string(), std::string(as_text(file.bytes()))};
}

gpu::Pipeline compile_compute(const gpu::Device& device, const ShaderSource& source) {
    const std::string code = "#version 460\n#include \"lib/kernel.glsl\"\n" + render::with_file_name(source);
    return {device, gpu::ComputePipelineDesc{source.file,
                                             render::compile(source.file, code, shaderc_compute_shader, {})}};
}

} // namespace tessera
