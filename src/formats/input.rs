//! A file's bytes, unpacked if it is gzipped.

use std::fs::File;
use std::io::{self, BufRead, BufReader, ErrorKind, Read};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use flate2::bufread::MultiGzDecoder;

use super::Error;

const BUFFER: usize = 1 << 16;
/// A gzip file may unpack to this many times its size. Event logs, the most repetitive real input, reach about 60.
const MAX_EXPANSION: u64 = 200;
/// Up to this many bytes, it may expand by any factor.
const ALWAYS_UNPACKED: u64 = 32 << 20;

/// The bytes that a [`Watcher`] will be told of when `paths` are read.
pub fn size(paths: &[PathBuf]) -> u64 {
    let sizes = paths.iter().filter_map(|path| path.metadata().ok());
    sizes.map(|metadata| metadata.len()).sum()
}

/// Follows the reading of files, and may stop it.
#[derive(Clone)]
pub struct Watcher(Arc<dyn Fn(u64) -> ControlFlow<()> + Send + Sync>);

impl Default for Watcher {
    fn default() -> Self {
        Self::new(|_| ControlFlow::Continue(()))
    }
}

impl Watcher {
    /// Calls `on_read` with the size of each block that comes from the disk.
    pub fn new(on_read: impl Fn(u64) -> ControlFlow<()> + Send + Sync + 'static) -> Self {
        Self(Arc::new(on_read))
    }

    /// Streams a file's bytes, decompressed if it is gzipped, whatever its name.
    pub fn open(&self, path: &Path) -> Result<Box<dyn BufRead>, Error> {
        let unreadable = |error| Error::in_file(path, format!("cannot be read: {error}"));
        let file =
            Watched { file: File::open(path).map_err(unreadable)?, watcher: self.clone(), read: 0 };
        let mut file = BufReader::with_capacity(BUFFER, file);
        let remedy = match file.fill_buf().map_err(unreadable)? {
            [0x1f, 0x8b, ..] => {
                let decoder = MultiGzDecoder::new(file);
                return Ok(Box::new(BufReader::with_capacity(
                    BUFFER,
                    Unpacked { decoder, written: 0 },
                )));
            }
            [b'P', b'K', 3, 4, ..] | [0xd0, 0xcf, 0x11, 0xe0, ..] => {
                "this is a workbook or a zip archive; save it as CSV, or unpack it"
            }
            [b'P', b'A', b'R', b'1', 0x15, ..] => "this is a Parquet file; save it as CSV",
            _ => return Ok(Box::new(file)),
        };
        Err(Error::in_file(path, remedy))
    }
}

struct Watched {
    file: File,
    watcher: Watcher,
    read: u64,
}

impl Read for Watched {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.file.read(buffer)?;
        self.read += read as u64;
        match (self.watcher.0)(read as u64) {
            ControlFlow::Continue(()) => Ok(read),
            ControlFlow::Break(()) => Err(io::Error::other("the reading was stopped")),
        }
    }
}

struct Unpacked {
    decoder: MultiGzDecoder<BufReader<Watched>>,
    written: u64,
}

impl Read for Unpacked {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let written = self.decoder.read(buffer).map_err(|error| match error.kind() {
            ErrorKind::UnexpectedEof | ErrorKind::InvalidInput | ErrorKind::InvalidData => {
                io::Error::other(format!(
                    "the gzip data is damaged or cut short ({error}); copy the file again"
                ))
            }
            _ => error,
        })?;
        self.written += written as u64;
        let packed = self.decoder.get_ref().get_ref().read;
        if self.written > ALWAYS_UNPACKED.max(MAX_EXPANSION * packed) {
            return Err(io::Error::other(format!(
                "it unpacks to over {MAX_EXPANSION} times its size, the most that is read; if you trust it, unpack it first"
            )));
        }
        Ok(written)
    }
}
