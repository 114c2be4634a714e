//! `giveway merge`

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: Args, _: &crate::Catalog) -> anyhow::Result<super::Outcome> {
    anyhow::bail!("not built yet")
}
