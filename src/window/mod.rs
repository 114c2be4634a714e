//! The laboratory in a window.

mod actions;
mod dialogs;
mod document;
mod files;
#[cfg(test)]
mod harness;
mod lab;
mod layout;
mod player;
mod recorder;
mod toolbar;
mod way_back;

use std::any::Any;
use std::panic::{self, AssertUnwindSafe};
use std::time::Duration;

use bevy::camera::RenderTarget;
use bevy::log::{Level, LogPlugin};
use bevy::prelude::*;
use bevy::time::TimeReceiver;
use bevy::winit::{UpdateMode, WinitSettings};

pub use lab::Lab;

use crate::view::{add_screen, require_adapter};

/// Builds the app that shows `lab`, or says why no window can be opened.
pub fn prepare(lab: Lab, measure_seconds: Option<u16>) -> anyhow::Result<App> {
    require_adapter()?;
    let window = Window {
        title: "Giveway".to_owned(),
        resolution: (1280, 720).into(),
        resize_constraints: WindowResizeConstraints {
            min_width: 640.0,
            min_height: 360.0,
            ..default()
        },
        ..default()
    };
    let plugins = DefaultPlugins
        .set(WindowPlugin { primary_window: Some(window), ..default() })
        .set(LogPlugin {
            level: Level::ERROR, // Wayland's title bar calls it an error that a desktop has no preferred theme.
            filter: "sctk_adwaita=off".to_owned(),
            ..default()
        });
    let mut app = App::new();
    without_panic(|| _ = app.add_plugins(plugins)).map_err(|cause| {
        anyhow::anyhow!(
            "there is no display, or a window library is missing (Debian and Ubuntu: `apt install \
             libxkbcommon-x11-0 libxcursor1 libxi6 libxrandr2`). The window system said: {cause}"
        )
    })?;

    // A paused laboratory draws when touched or when it asks to, and otherwise just often enough
    // to follow a recording, a file chooser, a notice's age and Ctrl-C.
    let resting = UpdateMode::reactive_low_power(Duration::from_millis(500));
    app.insert_resource(WinitSettings { focused_mode: resting, unfocused_mode: resting });
    // Bevy would date a frame by the end of an earlier one. After a rest that is long ago, and
    // egui would take a click for a long press.
    app.world_mut().remove_resource::<TimeReceiver>();
    add_screen(&mut app, lab, RenderTarget::default());
    if let Some(seconds) = measure_seconds {
        // Ahead of the layout, which asks for the next frame once the run is told to play.
        app.add_systems(PreUpdate, measure_frames(seconds.into()));
    }
    Ok(app)
}

/// Bevy has no other way to report that the window system is out of reach.
fn without_panic(attempt: impl FnOnce()) -> Result<(), String> {
    let hook = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let outcome = panic::catch_unwind(AssertUnwindSafe(attempt));
    panic::set_hook(hook);
    outcome.map_err(|payload| {
        let message = panic_message(&*payload);
        // The innermost quoted part is the one meant for people.
        message.rsplit('"').nth(1).unwrap_or(message).trim_end_matches('.').to_owned()
    })
}

fn panic_message(payload: &(dyn Any + Send)) -> &str {
    let formatted = payload.downcast_ref::<String>().map(String::as_str);
    formatted.or(payload.downcast_ref::<&str>().copied()).unwrap_or("nothing")
}

/// Counts frames from when the laboratory has warmed up and reached its first tick.
fn measure_frames(
    seconds: f64,
) -> impl FnMut(ResMut<Lab>, Res<Time<Real>>, MessageWriter<AppExit>) {
    let (mut start, mut frames) = (None, 0_u32);
    move |mut lab, time, mut exit| {
        let now = time.elapsed_secs_f64();
        let Some(start) = start else {
            if now > 2.0 && lab.player.is_settled() {
                lab.player.watch_at_natural_pace();
                start = Some(now);
            }
            return;
        };
        frames += 1;
        if now - start >= seconds && exit.write(AppExit::Success).id == 0 {
            let rate = f64::from(frames) / (now - start);
            println!(
                "{}",
                serde_json::json!({ "frames_per_second": rate, "peak_megabytes": peak_megabytes() })
            );
        }
    }
}

/// Known on Linux only.
fn peak_megabytes() -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kibibytes = status.split_once("VmHWM:")?.1.split_whitespace().next()?;
    Some(kibibytes.parse::<f64>().ok()? * 1024.0 / 1e6)
}

#[cfg(test)]
mod tests;
