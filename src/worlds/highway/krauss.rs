//! Krauss's car-following model in steps of one second, with a reaction time of one step.
//!
//! The rule is that of Krauss, Wagner and Gawron (1997): never drive faster than lets you stop behind a leader who
//! brakes hard. Stopping distances are summed over whole steps, as SUMO sums them.

use super::VehicleType;

/// The room left between standing vehicles, in metres. Gaps are measured net of it.
pub const MINIMUM_GAP: f64 = 2.5;

/// How far a vehicle goes after this step if it brakes by `decel` in each step from now on.
#[inline]
pub fn braking_distance(speed: f64, decel: f64) -> f64 {
    let steps = f64::from((speed / decel) as i32);
    steps * (speed - 0.5 * decel * (steps + 1.0))
}

/// The highest speed for the next step that is safe `gap` metres behind a leader.
#[inline]
pub fn safe_speed(gap: f64, decel: f64, leader_speed: f64, leader_decel: f64) -> f64 {
    let room = (gap + braking_distance(leader_speed, decel.max(leader_decel))).max(0.0);
    // The inverse of speed + braking_distance(speed), which is linear between multiples of `decel`.
    let steps = f64::from(((0.25 + 2.0 * room / decel).sqrt() - 0.5) as i32);
    0.5 * steps * decel + room / (steps + 1.0)
}

/// The speed for the next step: at most `safe`, `wished` where ordinary braking allows, less some dawdling.
#[inline]
pub fn next_speed(kind: &VehicleType, speed: f64, safe: f64, wished: f64, dawdling: f64) -> f64 {
    let slowest = (speed - kind.decel).max(0.0);
    let fastest = (speed + kind.accel).min(wished);
    (fastest.min(safe) - dawdling * kind.accel.min(fastest.min(safe))).max(slowest).min(safe)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_safe_speed_uses_up_exactly_the_room_there_is() {
        for (gap, leader_speed) in [(0.0, 0.0), (3.0, 9.0), (40.0, 36.0), (250.0, 2.0)] {
            let speed = safe_speed(gap, 4.0, leader_speed, 4.0);
            let travelled = |from: f64| {
                (0..100).map(|step| (from - 4.0 * f64::from(step)).max(0.0)).sum::<f64>()
            };
            assert!((travelled(speed) - gap - travelled(leader_speed - 4.0)).abs() < 1e-9);
        }
    }
}
