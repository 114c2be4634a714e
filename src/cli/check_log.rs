//! `giveway check LOG --spec FILE`

pub fn run(
    _log: &std::path::Path,
    _spec: &std::path::Path,
    _json: bool,
) -> anyhow::Result<super::Outcome> {
    anyhow::bail!("not built yet")
}
