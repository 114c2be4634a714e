//! Writing files so that none is lost, and none is left half written.

use std::borrow::Cow;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, ensure};

use super::table::FORMULA_STARTS;

/// The context of a failure to write.
pub fn cannot_write(path: &Path) -> String {
    format!("cannot write to {}", path.display())
}

/// Fails if `path` is taken, which is better found before slow work than after it.
pub fn require_new(path: &Path) -> anyhow::Result<()> {
    let name = path.display();
    ensure!(!path.exists(), "{name} already exists: name a new file, or remove it first");
    Ok(())
}

/// Writes a file that does not exist yet. If that fails none is left, since half would pass for the whole.
pub fn write_new(path: &Path, write: impl FnOnce(File) -> io::Result<()>) -> anyhow::Result<()> {
    require_new(path)?;
    let attempt = || write(File::create_new(path)?).inspect_err(|_| _ = fs::remove_file(path));
    attempt().with_context(|| cannot_write(path))
}

/// Writes beside a file and then renames, so that a full disk cannot destroy what was there. A
/// link is followed, and permissions are kept.
pub fn replace(
    path: &Path,
    write: impl FnOnce(&mut File) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    let attempt = || {
        let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        let folder = path.parent().context("it is not a file name")?;
        let mut draft = tempfile::Builder::new().make_in(folder, |it| File::create_new(it))?;
        if let Ok(old) = path.metadata() {
            ensure!(old.is_file(), "it is not an ordinary file");
            ensure!(!old.permissions().readonly(), "it is read-only");
            draft.as_file().set_permissions(old.permissions())?;
        }
        write(draft.as_file_mut())?;
        draft.persist(&path)?;
        anyhow::Ok(())
    };
    attempt().with_context(|| cannot_write(path))
}

/// Makes `folder` if need be, and tells whether it is empty.
pub fn make_folder(folder: &Path) -> anyhow::Result<bool> {
    let entries = fs::create_dir_all(folder).and_then(|()| fs::read_dir(folder));
    Ok(entries.with_context(|| cannot_write(folder))?.next().is_none())
}

/// Makes `folder` if need be, and fails now if it holds files or could take none later.
pub fn claim_folder(folder: &Path) -> anyhow::Result<()> {
    let name = folder.display();
    ensure!(make_folder(folder)?, "{name} already holds files: name a new or empty folder");
    tempfile::tempfile_in(folder).map(drop).with_context(|| cannot_write(folder))
}

/// A cell that a spreadsheet shows as `text` and never runs as a formula. Reading a table undoes it.
pub fn text_cell(text: &str) -> Cow<'_, str> {
    if text.starts_with(FORMULA_STARTS) && text.parse::<f64>().is_err() {
        format!("'{text}").into()
    } else {
        text.into()
    }
}

/// A number as a cell, which is empty if there is none.
pub fn number_cell(value: f64) -> String {
    match value.abs() {
        size if !size.is_finite() => String::new(),
        0.0 | 1e-7.. => value.to_string(),
        _ => format!("{value:e}"),
    }
}

/// Writes a row of [`text_cell`]s.
pub fn write_row(
    table: &mut csv::Writer<impl Write>,
    cells: impl IntoIterator<Item = impl AsRef<str>>,
) -> csv::Result<()> {
    table.write_record(cells.into_iter().map(|cell| text_cell(cell.as_ref()).into_owned()))
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::fs::{PermissionsExt, symlink};

    use super::*;

    #[test]
    fn replacing_follows_a_link_keeps_permissions_and_loses_nothing_if_it_fails() {
        let folder = tempfile::tempdir().unwrap();
        let [real, link] = ["real", "link"].map(|name| folder.path().join(name));
        fs::write(&real, "old").unwrap();
        fs::set_permissions(&real, fs::Permissions::from_mode(0o600)).unwrap();
        symlink(&real, &link).unwrap();

        let cut_short = |file: &mut File| {
            file.write_all(b"ne")?;
            anyhow::bail!("the disk is full")
        };
        assert!(replace(&link, cut_short).is_err());
        assert_eq!(fs::read_to_string(&real).unwrap(), "old");

        replace(&link, |file| Ok(file.write_all(b"new")?)).unwrap();
        assert_eq!(fs::read_to_string(&real).unwrap(), "new");
        assert_eq!(real.metadata().unwrap().permissions().mode() & 0o777, 0o600);
        assert!(link.is_symlink() && fs::read_dir(&folder).unwrap().count() == 2);
    }

    #[test]
    fn only_an_ordinary_file_is_replaced() {
        let folder = tempfile::tempdir().unwrap();
        let pipe = folder.path().join("pipe");
        assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());
        assert!(replace(&pipe, |_| Ok(())).is_err() && !pipe.is_file());
    }
}
