//! The Bevy side of drawing: runs egui, and mirrors each stage into cameras and sprites.

use bevy::asset::{AssetEventSystems, RenderAssetUsages};
use bevy::camera::visibility::{NoFrustumCulling, RenderLayers};
use bevy::camera::{CameraOutputMode, RenderTarget, ScalingMode, Viewport};
use bevy::core_pipeline::tonemapping::{DebandDither, Tonemapping};
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use bevy::render::settings::WgpuSettings;
use bevy_egui::{
    EguiContext, EguiContextSettings, EguiFullOutput, EguiGlobalSettings, EguiInput, EguiPlugin,
    EguiPostUpdateSet,
};
use rustc_hash::FxHashMap;

use super::egui::{self, Color32};
use super::{Art, Palette, install_theme};

/// Two runs side by side at most.
const STAGES: usize = 2;

/// One world as drawn in this frame.
pub(crate) struct Stage {
    pub projection: super::Projection,
    pub sprites: Vec<super::Sprite>,
}

/// Whatever fills the picture: the laboratory, or a frame of a video.
pub(crate) trait Screen: Resource<Mutability = bevy::ecs::component::Mutable> {
    /// Lays out the panels, and returns the stages between them.
    fn show(&mut self, ui: &mut egui::Ui) -> Vec<Stage>;
}

/// Fails, with the remedy, where Bevy would panic for want of a graphics adapter.
pub(crate) fn require_adapter() -> anyhow::Result<()> {
    let backends = WgpuSettings::default().backends.unwrap_or_default();
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
        backends,
        ..wgpu::InstanceDescriptor::new_without_display_handle()
    });
    let adapter = bevy::tasks::block_on(instance.request_adapter(&default()));
    adapter.map(drop).map_err(|_| {
        anyhow::anyhow!(
            "no graphics adapter was found. Update the graphics driver or, on Linux, install Mesa's Vulkan \
             drivers, which need no graphics card (Debian and Ubuntu: `apt install mesa-vulkan-drivers \
             libvulkan1`; Fedora: `dnf install mesa-vulkan-drivers`)"
        )
    })
}

/// Makes `app` draw `screen` to `target` in every update.
pub(crate) fn add_screen<S: Screen>(app: &mut App, screen: S, target: RenderTarget) {
    #[allow(clippy::needless_update, reason = "other features of bevy_egui add fields")]
    let egui = EguiPlugin { bindless_mode_array_size: None, ..default() };
    app.add_plugins(egui)
        // Otherwise a letter is missing from the frame in which it is first used.
        .configure_sets(PostUpdate, AssetEventSystems.after(EguiPostUpdateSet::PostProcessOutput))
        .insert_resource(screen)
        .init_resource::<Stages>()
        .add_systems(Update, (lay_out::<S>, aim_cameras, mirror_sprites).chain());
    let world = app.world_mut();
    world.resource_mut::<EguiGlobalSettings>().auto_create_primary_context = false;

    // All cameras draw into one texture: the first clears it and only the last presents it.
    // Art has soft edges of its own, and MSAA would halve the speed of software rendering.
    let plain = (Camera2d, target, Msaa::Off, Tonemapping::None, DebandDither::Disabled);
    for index in 0..STAGES {
        let clear_color =
            if index == 0 { ClearColorConfig::Default } else { ClearColorConfig::None };
        let camera = Camera {
            order: index as isize,
            clear_color,
            output_mode: CameraOutputMode::Skip,
            ..default()
        };
        world.spawn((plain.clone(), camera, StageCamera(index), RenderLayers::layer(index)));
    }
    let output_mode = CameraOutputMode::Write {
        blend_state: Some(wgpu::BlendState::REPLACE),
        clear_color: ClearColorConfig::None,
    };
    let camera = Camera {
        order: STAGES as isize,
        clear_color: ClearColorConfig::None,
        output_mode,
        ..default()
    };
    let mut context = EguiContext::default();
    install_theme(context.get_mut());
    let settings = EguiContextSettings { run_manually: true, ..default() };
    world.spawn((plain, camera, RenderLayers::none(), context, settings));
}

#[derive(Resource, Default)]
struct Stages {
    stages: Vec<Stage>,
    pixels_per_point: f32,
}

#[derive(Component)]
struct StageCamera(usize);

fn lay_out<S: Screen>(
    egui: Single<(&mut EguiContext, &mut EguiInput, &mut EguiFullOutput)>,
    mut screen: ResMut<S>,
    mut stages: ResMut<Stages>,
    mut clear: ResMut<ClearColor>,
) {
    let (mut context, mut input, mut output) = egui.into_inner();
    let context = context.get_mut();
    let mut input = input.take();
    drop_repeated_modifiers(&mut input, context);
    **output = Some(context.run_ui(input, |ui| stages.stages = screen.show(ui)));
    stages.pixels_per_point = context.pixels_per_point();
    clear.0 = colour(Palette::of(context).panel);
}

/// bevy_egui reports the modifiers in every frame, and egui answers any event by asking for
/// another frame, so a window would never rest.
fn drop_repeated_modifiers(input: &mut egui::RawInput, context: &egui::Context) {
    let known = egui::Event::ModifiersChanged(context.input(|input| input.modifiers));
    input.events.retain(|event| *event != known);
}

fn aim_cameras(
    stages: Res<Stages>,
    mut cameras: Query<(&StageCamera, &mut Camera, &mut Projection, &mut Transform)>,
) {
    for (&StageCamera(index), mut camera, mut projection, mut transform) in &mut cameras {
        let stage = stages.stages.get(index);
        camera.is_active = index == 0 || stage.is_some();
        let (Some(Stage { projection: view, .. }), Some(target)) =
            (stage, camera.physical_target_size())
        else {
            continue;
        };
        let pixel = |point: egui::Pos2| {
            (Vec2::new(point.x, point.y) * stages.pixels_per_point).round().as_uvec2()
        };
        let corner = pixel(view.screen.min).min(target.saturating_sub(UVec2::ONE));
        let size = pixel(view.screen.max).min(target).saturating_sub(corner).max(UVec2::ONE);
        camera.viewport =
            Some(Viewport { physical_position: corner, physical_size: size, ..default() });
        let extent = size.as_vec2() / stages.pixels_per_point / view.scale;
        *projection = Projection::Orthographic(OrthographicProjection {
            scaling_mode: ScalingMode::Fixed { width: extent.x, height: extent.y },
            ..OrthographicProjection::default_2d()
        });
        *transform = Transform::from_xyz(view.centre.x, view.centre.y, 0.0);
    }
}

/// The sprite entities of each stage, reused from frame to frame, with the sprite and the
/// texture side that each last showed.
type Pools = [Vec<(Entity, (super::Sprite, u32))>; STAGES];

fn mirror_sprites(
    mut commands: Commands,
    stages: Res<Stages>,
    mut entities: Query<(&mut Sprite, &mut Transform)>,
    mut images: ResMut<Assets<Image>>,
    mut textures: Local<FxHashMap<(Art, u32), Handle<Image>>>,
    mut pools: Local<Pools>,
) {
    for (layer, pool) in pools.iter_mut().enumerate() {
        let (sprites, scale) = stages
            .stages
            .get(layer)
            .map_or((&[][..], 0.0), |stage| (&stage.sprites, stage.projection.scale));
        for (entity, _) in pool.drain(sprites.len().min(pool.len())..) {
            commands.entity(entity).despawn();
        }
        for (index, wanted) in sprites.iter().enumerate() {
            let side = texture_side(wanted.size.max_elem() * scale * stages.pixels_per_point);
            if pool.get(index).is_some_and(|(_, shown)| *shown == (*wanted, side)) {
                continue;
            }
            let image = wanted.art.map(|art| {
                textures
                    .entry((art, side))
                    .or_insert_with(|| images.add(texture(art, side)))
                    .clone()
            });
            let size = Vec2::new(wanted.size.x, wanted.size.y);
            let sprite = Sprite {
                image: image.unwrap_or_default(),
                color: colour(wanted.tint),
                custom_size: Some(size),
                ..default()
            };
            let transform =
                Transform::from_xyz(wanted.centre.x, wanted.centre.y, index as f32 / 1024.0)
                    .with_rotation(Quat::from_rotation_z(wanted.angle));
            if let Some((entity, shown)) = pool.get_mut(index) {
                let mut parts =
                    entities.get_mut(*entity).expect("only this system despawns sprites");
                (*parts.0, *parts.1, *shown) = (sprite, transform, (*wanted, side));
            } else {
                // The canvas has already left out what is not in view.
                let entity = commands.spawn((
                    sprite,
                    transform,
                    RenderLayers::layer(layer),
                    NoFrustumCulling,
                ));
                pool.push((entity.id(), (*wanted, side)));
            }
        }
    }
}

/// Art is drawn from its SVG at the power of two just above its size on the screen. That is
/// sharper than mipmaps at any zoom, and cheaper to sample.
fn texture_side(pixels: f32) -> u32 {
    (pixels as u32).clamp(4, 1024).next_power_of_two()
}

fn texture(art: Art, side: u32) -> Image {
    let pixmap = art.rasterise(side);
    let data = pixmap.pixels().iter().flat_map(|pixel| match pixel.demultiply() {
        // Filtering blends unseen pixels into edges, where black would leave a dark fringe.
        clear if clear.alpha() == 0 => [200, 200, 200, 0],
        seen => [seen.red(), seen.green(), seen.blue(), seen.alpha()],
    });
    let size = Extent3d { width: side, height: side, depth_or_array_layers: 1 };
    Image::new(
        size,
        TextureDimension::D2,
        data.collect(),
        TextureFormat::Rgba8UnormSrgb,
        RenderAssetUsages::all(),
    )
}

fn colour(colour: Color32) -> Color {
    let [red, green, blue, alpha] = colour.to_srgba_unmultiplied();
    Color::srgba_u8(red, green, blue, alpha)
}

#[cfg(test)]
mod tests {
    use super::drop_repeated_modifiers;
    use super::egui::{Context, Event, Modifiers, RawInput};

    #[test]
    fn modifiers_ask_for_frames_only_when_they_change() {
        let context = Context::default();
        let frame = |held| {
            let mut input =
                RawInput { events: vec![Event::ModifiersChanged(held)], ..RawInput::default() };
            drop_repeated_modifiers(&mut input, &context);
            context.run_ui(input, |_| {}).textures_delta.clear();
            assert_eq!(context.input(|input| input.modifiers), held);
            context.has_requested_repaint()
        };
        for held in [Modifiers::SHIFT, Modifiers::NONE] {
            let repaints = [(); 6].map(|()| frame(held));
            assert!(repaints[0] && !repaints[5], "{repaints:?}");
        }
    }
}
