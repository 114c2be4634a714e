//! A sweep's own CSV files, whose last row a kill or a full disk may have cut short.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, ensure};
use csv::StringRecord;

/// Reads the whole rows of a file.
pub(super) struct Rows {
    path: PathBuf,
    reader: csv::Reader<io::Chain<Stretch, &'static [u8]>>,
    width: usize,
    length: u64,
    start: u64,
    /// Where the last whole row that was read ends.
    pub end: u64,
}

impl Rows {
    /// Starts after the header. A missing file has no rows.
    pub fn open(path: &Path, header: &[String]) -> anyhow::Result<Self> {
        let mut rows = Self::at(path, header.len(), 0)?;
        if let Some(found) = rows.next()? {
            ensure!(found == *header, rows.altered(&found));
        }
        Ok(rows)
    }

    /// Starts at the row of `width` cells that begins `start` bytes in.
    pub fn at(path: &Path, width: usize, start: u64) -> anyhow::Result<Self> {
        let length = match path.metadata() {
            Err(error) if error.kind() == io::ErrorKind::NotFound => 0,
            found => found.with_context(|| format!("cannot read {}", path.display()))?.len(),
        };
        let stretch = Stretch { path: path.to_owned(), at: start, end: length };
        // A row that was cut short, even inside quotes, runs on into this extra byte.
        let bytes = stretch.chain(&b"?"[..]);
        let reader = csv::ReaderBuilder::new()
            .has_headers(false)
            .flexible(true)
            .terminator(csv::Terminator::Any(b'\n'))
            .from_reader(bytes);
        Ok(Self { path: path.to_owned(), reader, width, length, start, end: start })
    }

    pub fn next(&mut self) -> anyhow::Result<Option<StringRecord>> {
        let mut row = csv::ByteRecord::with_capacity(256, self.width);
        self.reader
            .read_byte_record(&mut row)
            .with_context(|| format!("cannot read {}", self.path.display()))?;
        let end = self.start + self.reader.position().byte();
        if end > self.length {
            return Ok(None);
        }
        self.end = end;
        let position = row.position().cloned();
        let mut row = StringRecord::from_byte_record_lossy(row);
        row.set_position(position);
        ensure!(row.len() == self.width, self.altered(&row));
        Ok(Some(row))
    }

    /// The next row, if there is one, which must belong to `run`.
    pub fn next_of(&mut self, run: u64) -> anyhow::Result<Option<StringRecord>> {
        match self.next()? {
            Some(row) if row[0].parse() != Ok(run + 1) => Err(self.altered(&row)),
            row => Ok(row),
        }
    }

    /// The next row of a file that is known to have more.
    pub fn require(&mut self) -> anyhow::Result<StringRecord> {
        self.next()?.with_context(|| {
            format!("{} ends early: run the sweep again to finish it", self.path.display())
        })
    }

    pub fn altered(&self, row: &StringRecord) -> anyhow::Error {
        anyhow!(
            "{}:{}: this is not the row that the sweep wrote. Was the file sorted, or saved by a spreadsheet? \
             Restore it, or move it away and run the sweep again",
            self.path.display(),
            row.position().map_or(1, csv::Position::line),
        )
    }
}

/// Part of a file, which is open only while it is read: a merge may have more shards than a
/// process may have open files.
struct Stretch {
    path: PathBuf,
    at: u64,
    end: u64,
}

impl Read for Stretch {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.at >= self.end {
            return Ok(0);
        }
        let mut file = File::open(&self.path)?;
        file.seek(SeekFrom::Start(self.at))?;
        let count = file.take(self.end - self.at).read(buffer)?;
        self.at += count as u64;
        Ok(count)
    }
}

/// One row as it is written.
pub(super) fn encode(cells: impl IntoIterator<Item = impl AsRef<[u8]>>) -> Vec<u8> {
    let mut writer = csv::WriterBuilder::new().buffer_capacity(512).from_writer(Vec::new());
    writer.write_record(cells).expect("a row fits in memory");
    writer.into_inner().expect("memory needs no flushing")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wherever_a_file_is_cut_only_its_whole_rows_are_read() {
        let table = [["run", "text"], ["1", "two\nlines\n"], ["2", "\"quoted\", née"], ["3", ""]];
        let lines = table.map(encode);
        let bytes = lines.concat();
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("runs.csv");
        for cut in 0..=bytes.len() {
            std::fs::write(&path, &bytes[..cut]).unwrap();
            let whole = (0..=4).rfind(|&count| lines[..count].concat().len() <= cut).unwrap();
            let mut rows = Rows::open(&path, &table[0].map(str::to_owned)).unwrap();
            for expected in table.iter().take(whole).skip(1) {
                assert_eq!(rows.next().unwrap().unwrap(), expected[..]);
            }
            assert!(rows.next().unwrap().is_none());
            assert_eq!(rows.end as usize, lines[..whole].concat().len());
        }
    }
}
