//! Bytes as text, in pieces of bounded size.

use std::io::{self, Cursor, Read};
use std::path::Path;

use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::Error;

/// The longest row, line or tag that is read.
const MAX_ITEM_BYTES: usize = 1 << 20;
/// The format, the dialect and the encoding are judged from this much of a file.
const SAMPLE_BYTES: usize = 1 << 16;

/// A stream whose start can be looked at before it is read. A pipe cannot be opened twice.
pub struct Sampled {
    start: Vec<u8>,
    rest: Box<dyn Read>,
}

impl Sampled {
    pub fn new(path: &Path, mut bytes: impl Read + 'static) -> Result<Self, Error> {
        let mut start = Vec::new();
        let read = bytes.by_ref().take(SAMPLE_BYTES as u64).read_to_end(&mut start);
        read.map_err(|error| Error::in_file(path, error))?;
        if UTF_8.decode(&start).0.trim().is_empty() {
            return Err(Error::in_file(path, "the file is empty"));
        }
        Ok(Self { start, rest: Box::new(bytes) })
    }

    pub fn start(&self) -> &[u8] {
        &self.start
    }

    /// The start, less any line that the sample cuts in two.
    pub fn whole_lines(&self) -> &[u8] {
        let end = self.start.iter().rposition(|&byte| byte == b'\n');
        &self.start[..end.filter(|_| self.start.len() == SAMPLE_BYTES).unwrap_or(self.start.len())]
    }

    pub fn into_bytes(self) -> Box<dyn Read> {
        Box::new(Cursor::new(self.start).chain(self.rest))
    }
}

/// UTF-8 in which every line, the last included, ends in `\n`, so that parsers count lines rightly.
pub struct Text {
    decoded: Box<dyn Read>,
    too_long: &'static str,
    in_item: usize,
    previous: u8,
    lacked_line_end: bool,
    ended: bool,
}

impl Text {
    /// A byte order mark overrides `encoding`. Reading fails with `too_long` when one item passes the limit.
    pub fn new(
        bytes: Box<dyn Read>,
        encoding: Option<&'static Encoding>,
        too_long: &'static str,
    ) -> Self {
        // UTF-8 is left to the parser to validate, which knows the line, and not mended with replacement characters.
        let decoded = DecodeReaderBytesBuilder::new()
            .encoding(encoding.filter(|&encoding| encoding != UTF_8))
            .bom_override(true)
            .utf8_passthru(true)
            .strip_bom(true)
            .build(bytes);
        Self {
            decoded: Box::new(decoded),
            too_long,
            in_item: 0,
            previous: b'\n',
            lacked_line_end: false,
            ended: false,
        }
    }

    /// Says that the parser has let go of all it has read.
    pub fn start_item(&mut self) {
        self.in_item = 0;
    }

    /// Whether the last line has been reached, and had no end of its own.
    pub fn lacked_line_end(&self) -> bool {
        self.lacked_line_end
    }

    /// Whether the parser has asked for more than there is.
    pub fn has_ended(&self) -> bool {
        self.ended
    }

    /// Turns `\r\n` and `\r` into `\n`, and returns the length that is left.
    fn unify_line_ends(&mut self, bytes: &mut [u8]) -> usize {
        if self.previous != b'\r' && !bytes.contains(&b'\r') {
            self.previous = bytes[bytes.len() - 1];
            return bytes.len();
        }
        let mut kept = 0;
        for at in 0..bytes.len() {
            let byte = bytes[at];
            if (self.previous, byte) != (b'\r', b'\n') {
                bytes[kept] = if byte == b'\r' { b'\n' } else { byte };
                kept += 1;
            }
            self.previous = byte;
        }
        kept
    }
}

impl Read for Text {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.in_item > MAX_ITEM_BYTES {
            return Err(io::Error::other(self.too_long));
        }
        while let read @ 1.. = self.decoded.read(buffer)? {
            self.in_item += read;
            if let kept @ 1.. = self.unify_line_ends(&mut buffer[..read]) {
                return Ok(kept);
            }
        }
        self.ended = matches!(self.previous, b'\n' | b'\r');
        if self.ended {
            return Ok(0);
        }
        (self.previous, self.lacked_line_end) = (b'\n', true);
        (&b"\n"[..]).read(buffer)
    }
}
