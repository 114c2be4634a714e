//! Bytes as text, in pieces of bounded size.

use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::Path;

use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::memory::Gauge;
use super::{Error, Watcher};

/// The format, the dialect and the encoding are judged from this much of a file.
const SAMPLE_BYTES: usize = 1 << 16;

/// The longest row, line or tag that is read.
#[derive(Clone, Copy)]
pub struct Limit {
    pub megabytes: usize,
    /// What has that limit, as in "row".
    pub item: &'static str,
    /// Whether a quote that is left open makes one run on.
    pub has_quotes: bool,
}

/// The two forms in which records are saved as JSON.
#[derive(Clone, Copy)]
pub enum Json {
    Lines,
    Array,
}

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

    /// The start as text, from its first character that is not a space.
    pub fn opening(&self) -> String {
        UTF_8.decode(&self.start).0.trim_start().to_owned()
    }

    /// Whether it starts as JSON does, and in which form.
    pub fn json(&self) -> Option<Json> {
        match self.opening().split_at_checked(1)? {
            ("{", _) => Some(Json::Lines),
            ("[", rest) if rest.trim_start().starts_with('{') => Some(Json::Array),
            _ => None,
        }
    }

    /// Gives each line, with its number, to `take`, whose complaint is about that line.
    pub fn for_each_line(
        self,
        path: &Path,
        megabytes: usize,
        mut take: impl FnMut(&str, u64) -> Result<(), String>,
    ) -> Result<(), Error> {
        let limit = Limit { megabytes, item: "line", has_quotes: false };
        let mut text = BufReader::new(Text::new(self.into_bytes(), None, limit));
        let mut content = String::new();
        for line in 1.. {
            content.clear();
            text.get_mut().start_item();
            match text.read_line(&mut content) {
                Ok(0) => break,
                Ok(_) => take(content.trim(), line),
                Err(error) => Err(explain(&error)),
            }
            .map_err(|problem| Error::at_line(path, line, problem))?;
        }
        Ok(())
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

/// The whole of a small file, such as a scene.
pub fn read_text(path: &Path, megabytes: usize) -> Result<String, Error> {
    let file = Sampled::new(path, Watcher::default().open(path)?)?;
    let text =
        Text::new(file.into_bytes(), None, Limit { megabytes, item: "file", has_quotes: false });
    io::read_to_string(text).map_err(|error| Error::in_file(path, explain(&error)))
}

fn explain(error: &io::Error) -> String {
    match error.kind() {
        io::ErrorKind::InvalidData => "this is not UTF-8 text; save the file in UTF-8".to_owned(),
        _ => error.to_string(),
    }
}

/// UTF-8 in which every line, the last included, ends in `\n`, so that parsers count lines rightly.
pub struct Text {
    decoded: Box<dyn Read>,
    limit: Limit,
    in_item: usize,
    gauge: Gauge,
    previous: u8,
    lacked_line_end: bool,
    ended: bool,
}

impl Text {
    /// A byte order mark overrides `encoding`. Reading fails when one item passes the `limit`.
    pub fn new(bytes: Box<dyn Read>, encoding: Option<&'static Encoding>, limit: Limit) -> Self {
        // UTF-8 is left to the parser to validate, which knows the line, and not mended with replacement characters.
        let decoded = DecodeReaderBytesBuilder::new()
            .encoding(encoding.filter(|&encoding| encoding != UTF_8))
            .bom_override(true)
            .utf8_passthru(true)
            .strip_bom(true)
            .build(bytes);
        Self {
            decoded: Box::new(decoded),
            limit,
            in_item: 0,
            gauge: Gauge::default(),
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
        let Limit { megabytes, item, has_quotes } = self.limit;
        if self.in_item > megabytes << 20 {
            let hint = if has_quotes { "; is a quote left open?" } else { "" };
            return Err(io::Error::other(format!(
                "this {item} is over {megabytes} MB, the most that is read{hint}"
            )));
        }

        while let read @ 1.. = self.decoded.read(buffer)? {
            self.in_item += read;
            self.gauge.add(read)?;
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
