// Changing resources in place, as reloading their files needs.

#include "resources/store.hpp"
#include "tessera/render/resources.hpp"

namespace tessera {

void Resources::replace_shader(Material& material, ShaderSource shader) {
    if (material.program()->is_built_in()) {
        throw Error("the shader of a built-in material cannot be replaced");
    }
    MaterialDesc desc = material.desc();
    desc.shader = std::move(shader);
    material.program_ = std::make_shared<render::Program>(store_->device, desc);
    material.desc_ = std::move(desc);
    for (const Ref<MaterialInstance>& instance : material_instances.all()) {
        if (instance->material().get() == &material) {
            instance->set_state(instance->state()); // moves it to the new program's bin
        }
    }
}

void Resources::replace_image(Texture& texture, const Image& image) {
    store_->check_owns(texture.store(), "texture");
    const bool is_data = texture.gpu_image().desc().format == VK_FORMAT_R8G8B8A8_UNORM;
    const Texture fresh(store_, image, is_data ? ColorSpace::linear : ColorSpace::srgb);
    texture.format_ = fresh.format_;
    texture.image_ = fresh.image_;
    texture.touch();
    for (const Ref<MaterialInstance>& instance : material_instances.all()) {
        for (const std::string& name : instance->material()->desc().maps) {
            if (const TextureMap map = instance->map(name); map.texture.get() == &texture) {
                instance->set_map(name, map);
            }
        }
    }
}

} // namespace tessera
