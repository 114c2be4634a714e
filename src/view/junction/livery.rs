//! How each kind of vehicle looks. Colour is kept for conduct, so kinds differ in shape and markings.

use crate::art;
use crate::view::{Art, shapes};
use crate::worlds::junction::Vehicle;

pub const BEACON: Art = art!("junction/beacon");
const BIKE: Art = art!("junction/bike");
const VAN: Art = art!("junction/van");

#[derive(Clone, Copy, PartialEq)]
pub struct Livery {
    /// Takes the colour of its driver's conduct.
    pub body: Art,
    /// Lies on the body, in its own colours.
    pub markings: Option<Art>,
}

impl Livery {
    /// A familiar name gives a familiar look. Any other is a car.
    pub fn of(vehicle: &Vehicle) -> Self {
        let name = vehicle.name.to_lowercase();
        let is = |words: &[&str]| words.iter().any(|word| name.contains(word));
        let (body, markings) = match () {
            _ if is(&["ambulance"]) => (VAN, Some(art!("junction/ambulance"))),
            _ if is(&["fire"]) => (VAN, Some(art!("junction/fire-engine"))),
            _ if is(&["police"]) => (shapes::CAR_BODY, Some(art!("junction/police"))),
            _ if !vehicle.stops => (shapes::CAR_BODY, Some(BEACON)),
            _ if is(&["bike", "cycle"]) => (BIKE, None),
            _ if is(&["van", "truck", "lorry", "bus"]) => (VAN, None),
            _ => (shapes::CAR_BODY, Some(shapes::CAR_LAMPS)),
        };
        Self { body, markings }
    }
}
