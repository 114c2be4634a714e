//! Draws frames with no window.

use std::sync::mpsc::SyncSender;
use std::time::Duration;

use bevy::camera::RenderTarget;
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::gpu_readback::{Readback, ReadbackComplete};
use bevy::render::pipelined_rendering::PipelinedRenderingPlugin;
use bevy::render::render_resource::{PollType, TextureFormat, TextureUsages};
use bevy::render::renderer::RenderDevice;
use bevy::time::TimeUpdateStrategy;
use bevy::window::ExitCondition;

use super::Size;
use crate::view::{Screen, add_screen};

/// Updates before the first frame, in which shaders compile and the layout settles.
const WARM_UP: usize = 4;

/// A Bevy app that draws a screen into a texture, one update at a time.
pub struct Studio {
    app: App,
    target: Handle<Image>,
    size: Size,
}

impl Studio {
    pub fn new(screen: impl Screen, size: Size, fps: u32) -> Self {
        let plugins = DefaultPlugins
            .set(WindowPlugin {
                primary_window: None,
                exit_condition: ExitCondition::DontExit,
                ..default()
            })
            .set(RenderPlugin { synchronous_pipeline_compilation: true, ..default() })
            .disable::<bevy::winit::WinitPlugin>()
            .disable::<PipelinedRenderingPlugin>()
            // These two claim the whole process, which a window may share with a recording.
            .disable::<bevy::log::LogPlugin>()
            .disable::<bevy::app::TerminalCtrlCHandlerPlugin>();
        let mut app = App::new();
        // egui animates by the clock, so the clock is made to follow the frames.
        app.add_plugins(plugins)
            .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(1) / fps));

        let mut image =
            Image::new_target_texture(size.width, size.height, TextureFormat::Rgba8UnormSrgb, None);
        image.texture_descriptor.usage |= TextureUsages::COPY_SRC;
        let target = app.world_mut().resource_mut::<Assets<Image>>().add(image);
        add_screen(&mut app, screen, RenderTarget::from(target.clone()));
        app.finish();
        app.cleanup();
        Self { app, target, size }
    }

    /// From now on, sends each frame drawn as RGBA rows. They arrive an update or two late.
    pub fn roll(&mut self, frames: SyncSender<Vec<u8>>) -> anyhow::Result<()> {
        for _ in 0..WARM_UP {
            self.draw()?;
        }
        let row = self.size.width as usize * 4;
        let send = move |mut readback: On<ReadbackComplete>| {
            let mut pixels = std::mem::take(&mut readback.event_mut().data);
            let padded = RenderDevice::align_copy_bytes_per_row(row);
            if padded != row {
                pixels = pixels.chunks(padded).flat_map(|line| &line[..row]).copied().collect();
            }
            // An encoder that has hung up has its own error to tell.
            let _ = frames.send(pixels);
        };
        self.app.world_mut().spawn(Readback::texture(self.target.clone())).observe(send);
        Ok(())
    }

    pub fn screen<S: Screen>(&mut self) -> Mut<'_, S> {
        self.app.world_mut().resource_mut()
    }

    pub fn draw(&mut self) -> anyhow::Result<()> {
        self.app.update();
        anyhow::ensure!(
            self.app.should_exit().is_none(),
            "the graphics adapter failed: try a smaller --size"
        );
        self.app.world().resource::<RenderDevice>().poll(PollType::wait_indefinitely())?;
        Ok(())
    }
}
