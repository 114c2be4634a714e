//! The axis that the timeline and the plots share.

/// Ticks from 0 to `end`, laid out from 0 to 1.
#[derive(Clone, Copy, Debug)]
pub struct TimeAxis {
    pub end: u64,
    pub logarithmic: bool,
}

/// On a logarithmic axis, about this many first ticks are spread evenly.
const KNEE: f64 = 20.0;

impl TimeAxis {
    pub fn share(self, tick: u64) -> f64 {
        self.warp(tick as f64) / self.warp(self.end.max(1) as f64)
    }

    /// The inverse of [`Self::share`].
    pub fn tick(self, share: f64) -> u64 {
        let warped = share.clamp(0.0, 1.0) * self.warp(self.end as f64);
        (if self.logarithmic { warped.exp_m1() * KNEE } else { warped }).round() as u64
    }

    /// Round ticks to label, at least `gap` of the axis apart.
    pub fn labels(self, gap: f64) -> Vec<u64> {
        let round = || (0..19).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_u64.pow(power)));
        if self.logarithmic {
            let mut labels = vec![0];
            for tick in round().take_while(|&tick| tick <= self.end) {
                if self.share(tick) - self.share(labels[labels.len() - 1]) >= gap {
                    labels.push(tick);
                }
            }
            return labels;
        }
        let step = round().find(|&step| self.share(step) >= gap).unwrap_or(u64::MAX);
        (0..=self.end / step).map(|count| count * step).collect()
    }

    fn warp(self, tick: f64) -> f64 {
        if self.logarithmic { (tick / KNEE).ln_1p() } else { tick }
    }
}
