//! Norms, vehicles and rounds in plain words.

use itertools::Itertools;

use super::{Fleet, Round, Variable, Vehicle};
use crate::revision::{Atom, Formula, Literal, Norm, Op};
use crate::words::{capitalised, percent};

/// A norm as a sentence without its full stop, such as "Trucks: stay under 94 km/h in sections 3–8".
pub fn sentence(norm: &Norm) -> String {
    plain(norm).unwrap_or_else(|| {
        let until = if norm.deadline == Formula::never() {
            String::new()
        } else {
            format!(", until {}", norm.deadline)
        };
        format!("Once {}, never {}{until}", norm.condition, norm.prohibition)
    })
}

/// Several norms as sentences, without the last full stop.
pub fn sentences(norms: &[Norm]) -> String {
    match norms {
        [] => "No norm".into(),
        norms => norms.iter().map(sentence).join(". "),
    }
}

/// How a round went, and what was decided after it.
pub(super) fn announcement(round: &Round) -> String {
    let (number, share) = (round.number, percent(round.confusion.positive_share()));
    let outcome = format!("Round {number}: {share} of journeys met the objective");
    match round.change().map(|revision| revision.norms.as_slice()) {
        None => outcome,
        Some([]) => format!("{outcome}. The norms are lifted"),
        Some(norms) => format!("{outcome}. From now on:\n{}", sentences(norms)),
    }
}

/// A vehicle as in "Truck 12". The number is the id of its trace.
pub fn name(vehicle: &Vehicle, fleet: &Fleet) -> String {
    format!("{} {}", capitalised(&fleet.0[vehicle.kind].name), vehicle.id + 1)
}

/// The sentence for a norm of the paper's shape: a group, a limit and a stretch.
fn plain(norm: &Norm) -> Option<String> {
    let ([condition], [prohibition]) =
        (norm.condition.disjuncts.as_slice(), norm.prohibition.disjuncts.as_slice())
    else {
        return None;
    };
    let (mut who, mut rules, mut from) = (Vec::new(), Vec::new(), 1.0_f64);
    let parts = condition
        .iter()
        .map(|atom| (atom, false))
        .chain(prohibition.iter().map(|atom| (atom, true)));
    for (atom, prohibited) in parts {
        match (atom.variable.parse().ok()?, atom.op, &atom.value, prohibited) {
            (Variable::Type, Op::Is, Literal::Text(name), _) => who.push(plural(name)),
            (Variable::Km, Op::AtLeast, Literal::Number(section), false) => {
                from = from.max(section.ceil())
            }
            (Variable::Speed, Op::AtLeast, limit, true) => {
                rules.push(format!("stay under {limit} km/h"))
            }
            (Variable::Speed, Op::Above, limit, true) => {
                rules.push(format!("do not exceed {limit} km/h"))
            }
            (Variable::Dist, Op::AtMost, gap, true) => {
                rules.push(format!("keep more than {gap} m back"))
            }
            (Variable::Dist, Op::Below, gap, true) => {
                rules.push(format!("keep at least {gap} m back"))
            }
            _ => return None,
        }
    }
    let last = match norm.deadline.atoms().collect_vec().as_slice() {
        [] if norm.deadline == Formula::never() => None,
        [Atom { variable, op: Op::AtLeast, value: Literal::Number(section) }]
            if variable.parse() == Ok(Variable::Km) =>
        {
            Some(section.ceil() - 1.0)
        }
        _ => return None,
    };
    let who = who.into_iter().unique().at_most_one().ok()?.unwrap_or("Everyone".into());
    let rules = if rules.is_empty() { "keep out".into() } else { rules.join(" or ") };
    let stretch = match last {
        None if from == 1.0 => "all the way".into(),
        None => format!("from section {from}"),
        Some(last) if last == from => format!("in section {from}"),
        Some(last) if last > from => format!("in sections {from}–{last}"),
        Some(_) => return None,
    };
    Some(format!("{who}: {rules} {stretch}"))
}

/// A kind of vehicle as a group, as in "Buses".
pub fn plural(name: &str) -> String {
    capitalised(name) + if name.ends_with('s') { "es" } else { "s" }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_papers_example_reads_as_a_sentence_and_any_other_norm_as_its_parts() {
        let read = |text: &str| sentence(&text.parse().unwrap());
        assert_eq!(
            read("(km>=2 & type=car, speed>=70, km>=7)"),
            "Cars: stay under 70 km/h in sections 2–6"
        );
        assert_eq!(read("(speed>=100, dist<=30, never)"), "Once speed>=100, never dist<=30");
    }
}
