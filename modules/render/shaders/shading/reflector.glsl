// How a surface reflects: what all lights share at one point, and the response to one of them.

#include "lib/brdf.glsl"
#include "lib/light_table.glsl"
#include "lib/surface.glsl"
#include "shading/iridescence.glsl"

/// One layer of microfacets, seen from the viewer.
struct Lobe {
    vec3 normal;
    float n_dot_v;
    float roughness;
    vec3 f0;
    float f90;
    vec3 scattering; ///< multiplies single scattering to make up for light that bounces more than once
    vec3 albedo;     ///< with that included
    vec2 sums;       ///< single scattering's albedo is f0 * x + f90 * y
};

struct Reflector {
    vec3 to_viewer;
    Lobe specular;
    vec3 diffuse_albedo;
    vec3 transmitted; ///< the share of the light behind that enters the viewer's side
    float anisotropy;
    mat3 anisotropy_frame;
    vec3 sheen_color;
    float sheen_roughness;
    float sheen_albedo;
    float clearcoat;
    Lobe coat;
    float under_sheen; ///< the shares of light that these outer layers let through
    float under_coat;
};

vec3 look_up_albedos(ShadeInputs inputs, float n_dot_v, float roughness) {
    return sample_linear(inputs.brdf_table,
                         (vec2(sqrt(n_dot_v), roughness) * (brdf_table_side - 1) + 0.5) / brdf_table_side)
        .rgb;
}

/// Karis 2013's split sum, with Turquin 2019's "Practical multiple scattering compensation".
void set_fresnel(inout Lobe lobe, vec3 f0, float f90) {
    lobe.f0 = f0;
    lobe.f90 = f90;
    lobe.scattering = 1 + f0 * (1 / (lobe.sums.x + lobe.sums.y) - 1);
    lobe.albedo = (f0 * lobe.sums.x + f90 * lobe.sums.y) * lobe.scattering;
}

Lobe make_lobe(ShadeInputs inputs, vec3 normal, vec3 to_viewer, float roughness, vec3 f0, float f90) {
    Lobe lobe;
    lobe.normal = normal;
    lobe.n_dot_v = clamp(abs(dot(normal, to_viewer)), 1e-4, 1);
    lobe.roughness = saturate(roughness);
    lobe.sums = has_option(shade_from_tables)
                    ? filter_brdf_table(inputs.brdf_entries, vec2(sqrt(lobe.n_dot_v), lobe.roughness))
                    : look_up_albedos(inputs, lobe.n_dot_v, lobe.roughness).rg;
    set_fresnel(lobe, f0, f90);
    return lobe;
}

/// The f0 with which Schlick's curve gives the film's reflectance at this angle.
vec3 under_film(vec3 f0, Surface surface, float n_dot_v) {
    if (!has_feature(feature_iridescence) || surface.iridescence <= 0) {
        return f0;
    }
    vec3 reflectance = film_reflectance(n_dot_v, surface.iridescence_ior, surface.iridescence_thickness, f0);
    float grazing = min(fresnel_weight(n_dot_v), 0.999);
    return mix(f0, clamp((reflectance - grazing) / (1 - grazing), 0, 1), surface.iridescence);
}

void add_outer_layers(inout Reflector r, ShadeInputs inputs, Surface surface) {
    r.sheen_color = surface.sheen_color;
    r.sheen_roughness = saturate(surface.sheen_roughness);
    r.sheen_albedo = 0;
    if (has_feature(feature_sheen) && max_of(r.sheen_color) > 0) {
        r.sheen_albedo = look_up_albedos(inputs, r.specular.n_dot_v, r.sheen_roughness).b;
    }
    r.under_sheen = 1 - max_of(r.sheen_color) * r.sheen_albedo;

    r.clearcoat = has_feature(feature_clearcoat) ? saturate(surface.clearcoat) : 0;
    r.coat = r.specular;
    if (r.clearcoat > 0) {
        r.coat = make_lobe(inputs, surface.clearcoat_normal, r.to_viewer, surface.clearcoat_roughness,
                           vec3(0.04), 1);
    }
    r.under_coat = 1 - r.clearcoat * r.coat.albedo.r;
}

Reflector make_reflector(ShadeInputs inputs, Fragment fragment, Surface surface) {
    Reflector r;
    r.to_viewer = fragment.to_viewer;
    float n_dot_v = abs(dot(surface.normal, r.to_viewer));
    float metallic = saturate(surface.metallic);
    vec3 non_metal_f0 = under_film(surface.reflectance * surface.specular, surface, n_dot_v);
    r.specular =
        make_lobe(inputs, surface.normal, r.to_viewer, surface.roughness, non_metal_f0, surface.specular);
    vec3 entering = surface.base_color * ((1 - metallic) * (1 - max_of(r.specular.albedo)));
    set_fresnel(r.specular, mix(non_metal_f0, under_film(surface.base_color, surface, n_dot_v), metallic),
                mix(surface.specular, 1, metallic));

    float transmission = has_feature(feature_transmission) ? saturate(surface.transmission) : 0;
    r.diffuse_albedo = entering * (1 - transmission);
    r.anisotropy = has_feature(feature_anisotropy) ? saturate(surface.anisotropy) : 0;
    vec3 across = normalize_or(cross(surface.normal, surface.anisotropy_direction), vec3(0));
    r.anisotropy = across == vec3(0) ? 0 : r.anisotropy;
    r.anisotropy_frame = mat3(cross(across, surface.normal), across, surface.normal);
    add_outer_layers(r, inputs, surface);
    r.transmitted = entering * (transmission * r.under_sheen * r.under_coat);
    return r;
}

float lobe_alpha(Lobe lobe) {
    return max(square(lobe.roughness), 0.002); // a perfect mirror would show no highlight at all
}

float isotropic_lobe(Lobe lobe, vec3 to_light, vec3 halfway) {
    float n_dot_l = saturate(dot(lobe.normal, to_light));
    return ggx_distribution(saturate(dot(lobe.normal, halfway)), lobe_alpha(lobe)) *
           smith_visibility(n_dot_l, lobe.n_dot_v, lobe_alpha(lobe));
}

/// Radiance towards the viewer for each unit of irradiance from `to_light`, facing it.
vec3 reflect_light(Reflector r, vec3 to_light) {
    Lobe base = r.specular;
    float n_dot_l = saturate(dot(base.normal, to_light));
    vec3 halfway = normalize_or(to_light + r.to_viewer, base.normal);
    float grazing = fresnel_weight(dot(halfway, r.to_viewer));
    float shape = isotropic_lobe(base, to_light, halfway);
    if (r.anisotropy > 0) {
        mat3 frame = r.anisotropy_frame;
        vec2 alphas = vec2(mix(lobe_alpha(base), 1, square(r.anisotropy)), lobe_alpha(base));
        shape = anisotropic_lobe(vec3((to_light * frame).xy, n_dot_l),
                                 vec3((r.to_viewer * frame).xy, base.n_dot_v), halfway * frame, alphas);
    }
    vec3 reflected =
        (r.diffuse_albedo / pi + mix(base.f0, vec3(base.f90), grazing) * base.scattering * shape) *
        r.under_sheen;
    if (r.sheen_albedo > 0) {
        reflected +=
            r.sheen_color * sheen_lobe(n_dot_l, base.n_dot_v, dot(base.normal, halfway), r.sheen_roughness);
    }
    reflected *= n_dot_l * r.under_coat;
    if (r.clearcoat > 0) {
        reflected += r.clearcoat * mix(r.coat.f0, vec3(1), grazing) *
                     isotropic_lobe(r.coat, to_light, halfway) * saturate(dot(r.coat.normal, to_light));
    }
    return reflected;
}
