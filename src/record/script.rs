//! The pacing of a film: which tick each frame shows, and what is said over it.
//!
//! It depends on the run alone, never on the clock, so a film is the same on any machine.

use std::ops::RangeInclusive;

use itertools::Itertools;

use crate::sim::{EventKind, Mark};

/// Seconds at natural pace before a moment, and at least after it while its caption is read.
const LEAD_IN: f64 = 0.6;
const LINGER: f64 = 1.8;
const SECONDS_A_WORD: f64 = 0.2;
/// The share of the natural pace at which the first conflict is shown.
const SLOW_MOTION: f64 = 0.5;
/// The most of a film's body that may go to its moments.
const MOMENTS_SHARE: f64 = 0.72;

/// What one frame shows.
#[derive(Clone, Debug, PartialEq)]
pub struct Shot {
    /// The tick, with the fraction of the way from the one before.
    pub position: f64,
    /// The event that its caption tells of.
    pub moment: Option<Mark>,
    /// The opacity of the title.
    pub title: f32,
    /// Whether the run has ended, and the encore begun.
    pub is_encore: bool,
}

/// What a script is written from.
pub struct Brief<'a> {
    pub ticks: RangeInclusive<u64>,
    pub marks: &'a [Mark],
    /// Ticks a second at which the eye can follow.
    pub natural_pace: f64,
    pub seconds: f64,
    pub fps: u32,
    /// Whether the world has an encore, and the film may go on beyond its last tick to show it.
    pub has_encore: bool,
}

/// A stretch of film in which the tick goes from one value to another.
struct Stretch {
    from: f64,
    to: f64,
    seconds: f64,
    moment: Option<Mark>,
}

impl Brief<'_> {
    fn frames(&self, seconds: f64) -> usize {
        (seconds * f64::from(self.fps)).round() as usize
    }

    /// Every tick for the same time, with no title and no ending.
    pub fn constant(&self) -> Vec<Shot> {
        let (first, last) = (*self.ticks.start() as f64, *self.ticks.end() as f64);
        let steps = self.frames(self.seconds).max(2) - 1;
        let position = |frame| first + (last - first) * frame as f64 / steps as f64;
        (0..=steps)
            .map(|frame| Shot {
                position: position(frame),
                moment: None,
                title: 0.0,
                is_encore: false,
            })
            .collect()
    }

    /// A title, slow around the moments that matter and fast between them, and an ending.
    pub fn story(&self) -> Vec<Shot> {
        let (first, last) = (*self.ticks.start() as f64, *self.ticks.end() as f64);
        let title = self.frames((self.seconds * 0.09).min(3.0));
        let hold = self.frames((self.seconds * 0.09).min(3.0)).max(1);
        let encore =
            if self.has_encore { self.frames((self.seconds * 0.13).min(6.0)) } else { hold };
        let body = self.frames(self.seconds).saturating_sub(title + hold + encore);
        let seconds = |frames: usize| frames as f64 / f64::from(self.fps);
        let still = |position, moment: Option<&Mark>| Shot {
            position,
            moment: moment.cloned(),
            title: 0.0,
            is_encore: false,
        };

        let mut shots = Vec::new();
        let fade = |frame| (seconds(title - frame) / 0.4).min(1.0) as f32;
        shots.extend((0..title).map(|frame| Shot { title: fade(frame), ..still(first, None) }));

        let stretches = self.stretches(seconds(body));
        shots.extend((0..body).map(|frame| {
            let mut time = seconds(frame);
            for stretch in &stretches {
                if time < stretch.seconds {
                    return still(
                        stretch.position(time, self.natural_pace),
                        stretch.moment.as_ref(),
                    );
                }
                time -= stretch.seconds;
            }
            still(last, None)
        }));

        let conclusion =
            self.marks_in_range().filter(|mark| mark.kind == EventKind::Milestone).last();
        // The conclusion comes last, over obedient traffic, lest it stand over an infringer's crash.
        shots.extend((0..encore + hold).map(|frame| match self.has_encore && frame > 0 {
            true => Shot {
                is_encore: true,
                ..still(
                    last + seconds(frame) * self.natural_pace * 1.5,
                    conclusion.filter(|_| frame >= encore),
                )
            },
            false => still(last, conclusion.filter(|_| !self.has_encore)),
        }));
        shots
    }

    fn marks_in_range(&self) -> impl Iterator<Item = &Mark> {
        self.marks.iter().filter(|mark| self.ticks.contains(&mark.tick))
    }

    /// The first conflict, then as many events as there is time for: the weightier kinds first,
    /// and of each kind the first, the last and an even spread between.
    fn moments(&self, mut seconds: f64) -> Vec<&Mark> {
        let apart = (LEAD_IN + LINGER) * self.natural_pace * 0.75;
        let of_kind = |kind| {
            self.marks_in_range()
                .filter(|mark| mark.kind == kind && mark.tick < *self.ticks.end())
                .collect_vec()
        };
        let (conflicts, changes) = (of_kind(EventKind::Conflict), of_kind(EventKind::Change));
        let mut chosen: Vec<&Mark> = Vec::new();
        let mut consider = |mark| {
            let mark: &Mark = mark;
            let is_apart =
                chosen.iter().all(|other| other.tick.abs_diff(mark.tick) as f64 >= apart);
            let cost = LEAD_IN + reading_time(mark);
            let is_chosen = cost <= seconds && is_apart;
            if is_chosen {
                chosen.push(mark);
                seconds -= cost;
            }
            is_chosen
        };
        conflicts.first().copied().map(&mut consider);
        changes.iter().copied().any(&mut consider);
        for kind in [EventKind::Edit, EventKind::Insight, EventKind::Milestone, EventKind::Change] {
            let marks = of_kind(kind);
            for index in bisecting(marks.len()) {
                consider(marks[index]);
            }
        }
        chosen.sort_by_key(|mark| mark.tick);
        chosen
    }

    fn stretches(&self, seconds: f64) -> Vec<Stretch> {
        let (first, last, pace) =
            (*self.ticks.start() as f64, *self.ticks.end() as f64, self.natural_pace);
        let moments = self.moments(seconds * MOMENTS_SHARE);
        let mut stretches = Vec::new();
        let mut at = first;
        let mut go_to = |tick: f64, slow_pace: Option<f64>, moment: Option<&Mark>| {
            let to = tick.clamp(at, last);
            let seconds = (to - at) / slow_pace.unwrap_or(pace);
            stretches.push((
                slow_pace.is_some(),
                Stretch { from: at, to, seconds, moment: moment.cloned() },
            ));
            at = to;
        };
        for (index, mark) in moments.iter().enumerate() {
            let (tick, next) = (
                mark.tick as f64,
                moments.get(index + 1).map_or(last, |next| next.tick as f64 - 0.5),
            );
            let slow = if mark.kind == EventKind::Conflict { pace * SLOW_MOTION } else { pace };
            go_to(tick - LEAD_IN * slow, None, None);
            go_to(tick - 0.5, Some(slow), None);
            // With the next moment near, time slows further rather than the caption being cut short.
            let span = (reading_time(mark) * slow).min(next - tick + 0.5).max(1e-6);
            go_to(tick - 0.5 + span, Some(span / reading_time(mark)), Some(mark));
        }
        go_to(last, None, None);

        // Quiet stretches share what time is left, a long one getting little more than a short one.
        // The opening gets more, since the viewer has yet to take in the scene.
        let weight = |stretch: &Stretch| {
            stretch.seconds.ln_1p() * if stretch.from == first { 3.0 } else { 1.0 }
        };
        let total = |of: &dyn Fn(&(bool, Stretch)) -> f64| stretches.iter().map(of).sum::<f64>();
        let natural = total(&|(_, stretch)| stretch.seconds);
        let slow = total(&|(is_slow, stretch)| if *is_slow { stretch.seconds } else { 0.0 });
        let weights = total(&|(is_slow, stretch)| if *is_slow { 0.0 } else { weight(stretch) });
        let timed = stretches.into_iter().map(|(is_slow, stretch)| match is_slow {
            _ if natural <= seconds => {
                Stretch { seconds: stretch.seconds * seconds / natural.max(1e-9), ..stretch }
            }
            true => stretch,
            false => Stretch {
                seconds: (seconds - slow) * weight(&stretch) / weights.max(1e-9),
                ..stretch
            },
        });
        timed.collect()
    }
}

impl Stretch {
    /// A fast stretch gathers speed from the natural pace and loses it again.
    fn position(&self, time: f64, natural_pace: f64) -> f64 {
        let (share, length) = (time / self.seconds, self.to - self.from);
        let steady = (natural_pace * self.seconds).min(length);
        let eased = share.powi(3) * (share * (6.0 * share - 15.0) + 10.0);
        self.from + steady * share + (length - steady) * eased
    }
}

fn reading_time(mark: &Mark) -> f64 {
    (mark.text.split_whitespace().count() as f64 * SECONDS_A_WORD).clamp(LINGER, 5.0)
}

/// The indices below `count`: the last, the first, then ever finer midpoints.
fn bisecting(count: usize) -> impl Iterator<Item = usize> {
    let shares = (0..5).flat_map(|depth| {
        (1..2 << depth).step_by(2).map(move |odd| f64::from(odd) / f64::from(2 << depth))
    });
    let shares = [1.0, 0.0].into_iter().chain(shares).filter(move |_| count > 0);
    shares.map(move |share| (share * (count - 1) as f64).round() as usize).unique()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn mark(tick: u64, kind: EventKind) -> Mark {
        Mark { tick, kind, text: format!("{kind:?} at {tick}").into() }
    }

    fn brief(last: u64, marks: &[Mark], seconds: f64) -> Brief<'_> {
        Brief { ticks: 0..=last, marks, natural_pace: 3.0, seconds, fps: 30, has_encore: true }
    }

    #[test]
    fn a_story_slows_down_for_the_first_collision_and_hurries_through_the_quiet() {
        let marks = [
            mark(9, EventKind::Conflict),
            mark(900, EventKind::Insight),
            mark(11_000, EventKind::Milestone),
        ];
        let shots = brief(11_000, &marks, 30.0).story();
        let frames_within =
            |from, to| shots.iter().filter(|shot| (from..to).contains(&shot.position)).count();
        assert!(frames_within(8.0, 14.0) >= 59 && frames_within(899.0, 905.0) >= 54);
        assert!(frames_within(5_000.0, 6_000.0) < 30);
        assert_eq!(
            shots.iter().filter_map(|shot| shot.moment.clone()).dedup().collect_vec(),
            marks
        );
        assert!(shots[0].title == 1.0 && shots[shots.len() - 1].is_encore);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn any_run_fits_the_time_and_is_shown_whole_and_in_order(
            last in prop_oneof![0..60_u64, 0..100_000_u64],
            events in prop::collection::vec((0.0..=1.0, 0..3_usize), 0..40),
            seconds in 1.0..60.0,
        ) {
            let kinds = [EventKind::Conflict, EventKind::Change, EventKind::Insight];
            let marks = events.iter().map(|&(share, kind): &(f64, usize)| mark((share * last as f64) as u64, kinds[kind]));
            let marks = marks.sorted_by_key(|mark| mark.tick).collect_vec();
            let brief = brief(last, &marks, seconds);
            for shots in [brief.story(), brief.constant()] {
                prop_assert_eq!(shots.len(), (seconds * 30.0).round() as usize);
                prop_assert_eq!(shots[0].position, 0.0);
                prop_assert!(shots.windows(2).all(|pair| pair[0].position <= pair[1].position + 1e-6));
                prop_assert_eq!(shots.iter().rfind(|shot| !shot.is_encore).unwrap().position, last as f64);
            }
        }
    }
}
