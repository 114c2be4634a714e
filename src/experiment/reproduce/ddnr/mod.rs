//! Tables 4 to 7 and Figures 6 to 9 of Dell'Anna et al.

mod enforcement;
mod generalisation;
mod layout;
mod road;
mod selection;
mod synthesis;
mod two_norms;

use super::{Lab, Study, Subject};
use crate::revision::{Confusion, Kind};
use road::Road;

pub(super) const SUBJECT: Subject = Subject {
    title: "Reproducing “Data-Driven Revision of Conditional Norms in Multi-Agent Systems”",
    citation: "Dell'Anna, Alechina, Dalpiaz, Dastani and Logan, JAIR 75 (2022).",
    methods: ["ddnr\nour implementation", "exact\nour method"],
    trials: 100,
    study,
};

/// The types of revision, in the paper's order.
const KINDS: [(Kind, &str); 3] =
    [(Kind::Weaken, "weakening"), (Kind::Strengthen, "strengthening"), (Kind::Alter, "alteration")];

/// What the paper's tables say of a norm. The first four are the cells of its confusion matrix.
const MEASURES: [&str; 5] = ["TP", "FP", "TN", "FN", "accuracy"];

/// [`MEASURES`], as numbers of traces.
fn counts(it: &Confusion) -> [usize; 5] {
    let correct = it.true_positive + it.true_negative;
    [it.true_positive, it.false_positive, it.true_negative, it.false_negative, correct]
}

/// [`MEASURES`], as shares of the traces.
fn shares(confusion: &Confusion) -> [f64; 5] {
    counts(confusion).map(|count| count as f64 / confusion.total() as f64)
}

fn study(lab: &Lab) -> anyhow::Result<Study> {
    let (mut study, road) = (road::new_study(), Road::new(lab)?);
    study.page.heading("Methods");
    study.page.text(
        "`ddnr` is the paper's method, comparing all its candidates as the paper does. `exact` is ours: it finds the most \
         accurate norm over the same variables and all their thresholds. Both see only the labelled traces. `steer`, in the \
         last section, is ours too, and uses a model: it rehearses norms in this same simulator, on seeds that no scored run uses.",
    );
    study.page.text(format!(
        "Each trial enforces a random norm and collects {} traces. They come from Giveway's simulator, not from SUMO. The road \
         is the 1 km one of the authors' code, whose ten sections are each called a km, not the 10 km of the paper's text. \
         Their code also draws norms for a type of vehicle that does not exist (27 of its 100), which nobody can violate and \
         it cannot revise. Ours draws no such inert norms, so more of ours are violated and improved.",
        road.traces
    ));
    study.page.text(
        "A trace is positive if it meets the objective. TP are positive and compliant, FP negative and compliant, TN negative \
         and violating, FN positive and violating. A box spans the quartiles, and its whiskers the whole range.",
    );
    synthesis::table_4_and_figure_6(lab, &road, &mut study)?;
    selection::table_5_and_figures_7_and_8(lab, &road, &mut study)?;
    two_norms::table_6_and_figure_9(lab, &road, &mut study)?;
    generalisation::table_7(lab, &road, &mut study)?;
    enforcement::rounds(lab, &road, &mut study)?;
    Ok(study)
}
