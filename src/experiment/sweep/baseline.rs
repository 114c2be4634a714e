//! `--baseline KEY=VALUE`: which setting each other one is compared with.

use anyhow::{Context, ensure};
use itertools::Itertools;

use super::Plan;

/// The values of some varied keys, with which their other values are compared.
pub(super) struct Baseline {
    /// Each factor's place, and the place of its value.
    levels: Vec<(usize, usize)>,
    pub name: String,
}

impl Baseline {
    pub fn parse(assignments: &[String], plan: &Plan) -> anyhow::Result<Option<Self>> {
        let find = |text: &String| {
            let Some((key, value)) =
                text.split_once('=').filter(|(key, _)| plan.keys().contains(key.trim()))
            else {
                // A bare value will do where only one key takes it.
                let takers = plan
                    .factors
                    .iter()
                    .enumerate()
                    .filter_map(|(at, factor)| Some((at, factor.position(text)?)));
                let keys = if plan.factors.is_empty() {
                    "none yet".to_owned()
                } else {
                    plan.keys().join(", ")
                };
                return takers.exactly_one().ok().with_context(|| {
                    format!("write `{text}` as KEY=VALUE, with a key of --vary ({keys})")
                });
            };
            let (at, factor) = plan
                .factors
                .iter()
                .find_position(|factor| factor.key == key.trim())
                .expect("the key is varied");
            let level = factor
                .position(value)
                .with_context(|| format!("`{key}` never takes `{value}`: add it to --vary"))?;
            anyhow::Ok((at, level))
        };
        let levels: Vec<_> = assignments.iter().map(find).try_collect().context("--baseline")?;
        ensure!(
            levels.iter().map(|(at, _)| at).all_unique(),
            "--baseline names one key twice: keep one"
        );
        let name = |&(at, level): &(usize, usize)| {
            format!("{}={}", plan.factors[at].key, plan.factors[at].values[level])
        };
        let name = levels.iter().map(name).join(", ");
        Ok((!levels.is_empty()).then_some(Self { levels, name }))
    }

    /// The setting that `setting` is compared with, unless it is a baseline itself.
    pub fn partner(&self, plan: &Plan, setting: usize) -> Option<usize> {
        let mut levels = plan.levels(setting);
        for &(factor, level) in &self.levels {
            levels[factor] = level;
        }
        Some(plan.setting_at(&levels)).filter(|partner| *partner != setting)
    }
}
