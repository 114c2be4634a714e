//! Figures 6 to 10, Table III and section 7 of Morales et al.

mod examples;
mod robustness;
mod runs;
mod systems;
mod thresholds;

use super::{Lab, Study, Subject};
use crate::experiment::figure::{Point, Series};
use crate::statistics::Moments;
use runs::{Batch, Setup};

pub(super) const SUBJECT: Subject = Subject {
    title: "Reproducing “On-line Automated Synthesis of Compact Normative Systems”",
    citation: "Morales, López-Sánchez, Rodríguez-Aguilar, Vasconcelos and Wooldridge (IRON).",
    methods: ["iron\nour implementation", "cover\nours, with a model"],
    trials: 100,
    study,
};

/// The infringement rates of section 5.2.2.
const RATES: [f64; 9] = [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9];
/// The label of an axis of rates.
const RATE: &str = "norm infringement rate";
/// The rate in the paper's example.
const EXAMPLE_RATE: f64 = 0.3;

/// A strategy, and its runs at each of [`RATES`].
struct Method {
    name: &'static str,
    settings: &'static [&'static str],
    batches: Vec<Batch>,
}

impl Method {
    fn run(
        lab: &Lab,
        study: &mut Study,
        name: &'static str,
        settings: &'static [&'static str],
    ) -> anyhow::Result<Self> {
        let mut batches = Vec::new();
        for rate in RATES {
            batches.push(Setup::new(lab, rate, settings)?.batch(lab, study, name)?);
        }
        Ok(Self { name, settings, batches })
    }

    fn at(&self, rate: f64) -> &Batch {
        &self.batches[RATES.iter().position(|known| *known == rate).expect("the rate was run")]
    }

    fn line(&self, name: &str, point: impl Fn(f64, &Batch) -> Point) -> Series {
        Series::line(name, RATES.into_iter().map(|rate| point(rate, self.at(rate))))
    }

    /// The mean of `value` over the rates from `low` to `high`.
    fn across(&self, low: f64, high: f64, value: impl Fn(f64, &Batch) -> f64) -> f64 {
        let rates = RATES.into_iter().filter(|rate| (low..=high).contains(rate));
        rates.map(|rate| value(rate, self.at(rate))).collect::<Moments>().mean()
    }
}

fn study(lab: &Lab) -> anyhow::Result<Study> {
    let mut study = runs::new_study();
    study.page.heading("Methods");
    study.page.text(
        "`iron` is the paper's method. Read literally it never generalises, so it departs in two ways: only siblings that can \
         occur have to exist, and necessity is not tested. At the paper's threshold of 0.4, its own norm n4 (necessity 0.33) \
         could never form; that threshold is in the study of section 7. `base` is the paper's baseline. The paper gives its \
         outline but not its constants, so those are ours, chosen in its favour.",
    );
    study.page.text(
        "`cover` is our method: it keeps the fewest predicates that explain every collision seen. It uses a model of the \
         junction to audit its norms, by proof and by rehearsal on seeds that no scored run uses. IRON and BASE have no model, \
         so the like-for-like comparison is “cover, no audit”, which only observes.",
    );
    study.page.text(
        "The junction is the 19 × 19 one with a median that the authors' code has, not the 20 × 20 of the paper's text. A run has \
         converged after 10,000 ticks with no change of norms and no unregulated collision, and is given up at 50,000. Means \
         are over converged runs unless they say otherwise.",
    );
    let methods = [
        Method::run(lab, &mut study, "iron", &["strategy=iron"])?,
        Method::run(lab, &mut study, "base", &["strategy=base"])?,
        Method::run(lab, &mut study, "cover", &["strategy=cover", "audit=true"])?,
        Method::run(lab, &mut study, "cover, no audit", &["strategy=cover", "audit=false"])?,
    ];
    examples::single_runs(lab, &mut study, &methods)?;
    systems::table_3(lab, &mut study, &methods)?;
    robustness::figure_7(&mut study, &methods);
    robustness::figures_9_and_10(&mut study, &methods);
    thresholds::section_7(lab, &mut study, methods[0].at(EXAMPLE_RATE))?;
    systems::if_everyone_obeys(&mut study, &methods);
    Ok(study)
}
