//! Table 1 and Figures 1 to 3 of Chocron and Schorlemmer.

mod compliance;
mod precision;

use itertools::chain;

use super::{Lab, Study, Subject};
use crate::commitments::Method;
use crate::experiment::figure::{Point, Series};
use crate::statistics::Moments;

pub(super) const SUBJECT: Subject = Subject {
    title: "Reproducing “Inferring Commitment Semantics in Multi-Agent Interactions”",
    citation: "Chocron and Schorlemmer, AAMAS 2018.",
    methods: ["its learner\nour implementation", "likelihood\nour method"],
    trials: 50,
    study,
};

const WORDS: usize = 16;
const METHODS: [Method; 2] = [Method::Paper, Method::Likelihood];
const LEARNERS: [&str; 2] = ["`paper`, our implementation", "`likelihood`, our method"];

/// One learner's score after each of `counts` interactions, in each trial.
struct Curves {
    counts: Vec<usize>,
    trials: Vec<Vec<f64>>,
}

impl Curves {
    /// Each trial's score after `count` interactions, or at the end of a shorter, reduced trial.
    fn after(&self, count: usize) -> impl Iterator<Item = f64> {
        let place = self.counts.iter().rposition(|known| *known <= count).unwrap_or(0);
        self.trials.iter().map(move |scores| scores[place])
    }

    fn mean(&self, count: usize) -> Moments {
        self.after(count).collect()
    }

    fn series(&self, name: &str) -> Series {
        let point = |&count: &usize| Point::mean(count as f64, &self.mean(count)).within(0.0, 1.0);
        Series::line(name, self.counts.iter().map(point))
    }

    fn record(&self, study: &mut Study, lab: &Lab, labels: [&str; 3]) {
        for (seed, scores) in lab.seeds.iter().zip(&self.trials) {
            for (count, score) in self.counts.iter().zip(scores) {
                study.record(chain!(
                    labels.map(str::to_owned),
                    [seed.to_string(), count.to_string(), score.to_string()]
                ));
            }
        }
    }
}

fn study(lab: &Lab) -> anyhow::Result<Study> {
    let mut study = Study::new(["measure", "setting", "learner", "seed", "interactions", "value"]);
    study.page.heading("Methods");
    study.page.text(
        "`paper` is the paper's learner, with the parameters that the authors' code has for each variant. `likelihood` is \
         ours: it searches for the specification that best explains the log, under its own fitted account of how speakers \
         choose words, and is not told the variant. It was developed on generators like these. Both see the same \
         interactions and any policy. Neither sees the true specification or can query the generator.",
    );
    study.page.text(format!(
        "Each trial draws a new specification of {WORDS} words. The speakers are Giveway's, set to about the statistics of \
         the authors' logs. As in the authors' code, a cancel or release also ends a \
         commitment that is not yet detached, and whoever says a cancel word is punished. The setting “basic, strict” follows \
         Definition 3.5 instead. The paper gives 50 trials for Table 1, and no number for its figures."
    ));
    compliance::table_1(lab, &mut study)?;
    precision::figures_1_to_3(lab, &mut study)?;
    Ok(study)
}
