//! A junction inside a Bevy app of your own: `cargo run --release --example my_app`.
//!
//! The simulation keeps its own `World`. The app steps it, reads it, and draws it as it likes.
//! Hold the space bar and every driver obeys.

use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use giveway::Catalog;
use giveway::sim::Simulation;
use giveway::synthesis::Conduct;
use giveway::worlds::junction::{Car, Driver, Point, Position, Road};

const CELL: f32 = 32.0;

#[derive(Resource, Deref, DerefMut)]
struct Junction(Simulation);

fn main() -> anyhow::Result<()> {
    let simulation = Catalog::built_in().scene("junction")?.start()?;
    App::new()
        .add_plugins(DefaultPlugins)
        .insert_resource(Junction(simulation))
        .insert_resource(Time::<Fixed>::from_hz(6.0))
        .add_systems(Startup, lay_road)
        .add_systems(FixedUpdate, (step, mirror_cars).chain())
        .add_systems(Update, obey_while_space_is_held)
        .run();
    Ok(())
}

fn place(point: Point, height: f32) -> Transform {
    Transform::from_xyz(point.x as f32 * CELL, point.y as f32 * CELL, height)
}

fn lay_road(mut commands: Commands, junction: Res<Junction>) {
    let map = &junction.world().resource::<Road>().map;
    let size = map.drawing.size();
    commands.spawn((Camera2d, place(Point { x: size.x / 2, y: size.y / 2 }, 0.0)));
    for &cell in &map.cells {
        commands.spawn((Sprite::from_color(Color::BLACK, Vec2::splat(CELL)), place(cell, 0.0)));
    }
}

fn step(mut junction: ResMut<Junction>) {
    junction.step();
    for event in junction.events() {
        info!("tick {}: {}", junction.tick(), event.text);
    }
}

/// Keeps one sprite for each car, by the car's number.
fn mirror_cars(
    mut commands: Commands,
    junction: Res<Junction>,
    mut sprites: Local<HashMap<Car, Entity>>,
) {
    let world = junction.world();
    let map = &world.resource::<Road>().map;
    let mut gone = std::mem::take(&mut *sprites);
    let mut cars = world.try_query::<(&Car, &Position, &Driver)>().expect("a junction has cars");
    for (&car, position, driver) in cars.iter(world) {
        let sprite = gone.remove(&car).unwrap_or_else(|| commands.spawn_empty().id());
        let colour = if driver.conduct == Conduct::Fulfilled {
            Color::srgb(0.3, 0.7, 0.9)
        } else {
            Color::WHITE
        };
        let look = Sprite::from_color(colour, Vec2::splat(CELL * 0.7));
        commands.entity(sprite).insert((look, place(map.point(position.lane.cell), 1.0)));
        sprites.insert(car, sprite);
    }
    for sprite in gone.into_values() {
        commands.entity(sprite).despawn();
    }
}

fn obey_while_space_is_held(
    keys: Res<ButtonInput<KeyCode>>,
    mut junction: ResMut<Junction>,
) -> Result {
    if keys.just_pressed(KeyCode::Space) {
        junction.edit("infringement", "0")?;
    } else if keys.just_released(KeyCode::Space) {
        junction.edit("infringement", "0.3")?;
    }
    Ok(())
}
