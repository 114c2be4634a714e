//! Norms in plain words.

use itertools::Itertools;

use super::Variable;
use crate::revision::{Atom, Formula, Literal, Norm, Op};

/// A norm as a sentence without its full stop, such as "Trucks: stay under 94 km/h, from section 3 until section 9".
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

/// The sentence for a norm of the paper's shape: a group, a limit and a stretch.
fn plain(norm: &Norm) -> Option<String> {
    let ([condition], [prohibition]) = (
        norm.condition.disjuncts.as_slice(),
        norm.prohibition.disjuncts.as_slice(),
    ) else {
        return None;
    };
    let (mut who, mut rules, mut stretch) = (Vec::new(), Vec::new(), Vec::new());
    let parts = condition
        .iter()
        .map(|atom| (atom, false))
        .chain(prohibition.iter().map(|atom| (atom, true)));
    for (atom, prohibited) in parts {
        match (
            atom.variable.parse().ok()?,
            atom.op,
            &atom.value,
            prohibited,
        ) {
            (Variable::Type, Op::Is, Literal::Text(name), _) => who.push(plural(name)),
            (Variable::Km, Op::AtLeast, section, false) => {
                stretch.push(format!("from section {section}"))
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
    match norm.deadline.atoms().collect_vec().as_slice() {
        [] if norm.deadline == Formula::never() => {}
        [
            Atom {
                variable,
                op: Op::AtLeast,
                value,
            },
        ] if variable.parse() == Ok(Variable::Km) => {
            stretch.push(format!("until section {value}"));
        }
        _ => return None,
    }
    let who = who
        .into_iter()
        .unique()
        .at_most_one()
        .ok()?
        .unwrap_or("Everyone".into());
    let rules = if rules.is_empty() {
        "keep out".into()
    } else {
        rules.join(" or ")
    };
    let stretch = if stretch.is_empty() {
        "all the way".into()
    } else {
        stretch.join(" ")
    };
    Some(format!("{who}: {rules} {stretch}"))
}

fn plural(name: &str) -> String {
    let mut letters = name.chars();
    let name: String = letters
        .next()
        .into_iter()
        .flat_map(char::to_uppercase)
        .chain(letters)
        .collect();
    if name.ends_with('s') {
        name + "es"
    } else {
        name + "s"
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_papers_example_reads_as_a_sentence_and_any_other_norm_as_its_parts() {
        let read = |text: &str| sentence(&text.parse().unwrap());
        assert_eq!(
            read("(km>=2 & type=car, speed>=70, km>=7)"),
            "Cars: stay under 70 km/h from section 2 until section 7"
        );
        assert_eq!(
            read("(speed>=100, dist<=30, never)"),
            "Once speed>=100, never dist<=30"
        );
    }
}
