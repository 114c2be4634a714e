//! XML as a stream of elements. Text is skipped, and no entity that a document defines is expanded.

use std::borrow::Cow;
use std::io::BufReader;
use std::path::{Path, PathBuf};

use encoding_rs::Encoding;
use quick_xml::events::Event;
use quick_xml::events::attributes::Attributes;
use quick_xml::{Reader, XmlVersion};

use super::Error;
use super::text::{Limit, Sampled, Text};
use crate::words::excerpt;

/// The deepest nesting that is read. SUMO needs three levels, and an event log seldom over six.
const MAX_DEPTH: usize = 100;

/// A cursor over a document's start tags.
pub struct Xml {
    path: PathBuf,
    reader: Reader<BufReader<Text>>,
    buffer: Vec<u8>,
    lines_read: u64,
    /// How many elements are open, and whether the root has been met.
    open: usize,
    rooted: bool,
    held: bool,
    tag: Tag,
}

#[derive(Default)]
struct Tag {
    text: String,
    /// Where the name starts after any namespace prefix, and where it ends.
    name: (usize, usize),
    depth: usize,
    line: u64,
}

impl Xml {
    /// Opens a document, and moves to its root.
    pub fn new(path: &Path, file: Sampled) -> Result<Self, Error> {
        let declared = match Reader::from_reader(file.start()).read_event_into(&mut Vec::new()) {
            Ok(Event::Decl(declaration)) => {
                declaration.encoding().and_then(|label| Encoding::for_label(label.ok()?.as_bytes()))
            }
            _ => None,
        };
        // A declaration that could be read as ASCII is not in UTF-16, whatever it says.
        let encoding = declared.map(Encoding::output_encoding);
        let limit = Limit { megabytes: 1, item: "tag or text", has_quotes: true };
        let text = Text::new(file.into_bytes(), encoding, limit);
        let mut xml = Self {
            path: path.into(),
            reader: Reader::from_reader(BufReader::with_capacity(1 << 16, text)),
            buffer: Vec::new(),
            lines_read: 0,
            open: 0,
            rooted: false,
            held: false,
            tag: Tag::default(),
        };
        if !xml.advance()? {
            return Err(Error::in_file(path, "the XML has no elements"));
        }
        Ok(xml)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Moves to the next element, if there is one.
    pub fn advance(&mut self) -> Result<bool, Error> {
        if std::mem::take(&mut self.held) {
            return Ok(true);
        }
        loop {
            self.lines_read += self.buffer.iter().filter(|&&byte| byte == b'\n').count() as u64;
            self.buffer.clear();
            self.reader.get_mut().get_mut().start_item();
            let line = self.lines_read + 1;
            let fault = |message: &str| Error::at_line(&self.path, line, message);
            let cut_short = "the file ends before its XML does; let the program that writes it finish, or copy it again";
            let (start, closes) = match self.reader.read_event_into(&mut self.buffer) {
                Ok(Event::Start(start)) => (start, false),
                Ok(Event::Empty(start)) => (start, true),
                Ok(Event::End(_)) => {
                    self.open -= 1;
                    continue;
                }
                Ok(Event::Eof) if self.open == 0 => return Ok(false),
                Ok(Event::Eof) => {
                    return Err(Error::at_line(&self.path, self.lines_read, cut_short));
                }
                Ok(_) => continue,
                Err(quick_xml::Error::Syntax(_)) if self.reader.get_ref().get_ref().has_ended() => {
                    return Err(fault(cut_short));
                }
                Err(error) => return Err(fault(&explain(&error))),
            };
            if self.open == 0 && std::mem::replace(&mut self.rooted, true) {
                return Err(fault("a second document starts here; keep each in a file of its own"));
            } else if self.open >= MAX_DEPTH {
                return Err(fault(&format!(
                    "elements are nested over {MAX_DEPTH} deep, the most that is read"
                )));
            }
            let end = start.name().into_inner().len();
            self.tag.name = (end - start.local_name().into_inner().len(), end);
            self.tag.text.clear();
            self.tag.text.push_str(&start);
            (self.tag.depth, self.tag.line) = (self.open, line);
            self.open += usize::from(!closes);
            return Ok(true);
        }
    }

    /// Makes the next [`advance`](Self::advance) stay on this element.
    pub fn hold(&mut self) {
        self.held = true;
    }

    pub fn name(&self) -> &str {
        &self.tag.text[self.tag.name.0..self.tag.name.1]
    }

    /// 0 for the root.
    pub fn depth(&self) -> usize {
        self.tag.depth
    }

    pub fn line(&self) -> u64 {
        self.tag.line
    }

    /// The element's attributes, as names and values.
    pub fn attributes(&self) -> impl Iterator<Item = Result<(&str, Cow<'_, str>), Error>> {
        let mut attributes = Attributes::new(&self.tag.text, self.tag.name.1);
        // Looking for repeated names costs more than the rest of the parsing.
        attributes.with_checks(false);
        let is_plain = !self.tag.text.contains('&');
        attributes.map(move |attribute| {
            let fault = |error| self.error(explain(&error));
            let attribute = attribute.map_err(|error| fault(error.into()))?;
            let name = attribute.key.into_inner();
            let value = if is_plain {
                attribute.value
            } else {
                attribute.normalized_value(XmlVersion::Implicit1_0).map_err(fault)?
            };
            Ok((name, value))
        })
    }

    /// An error that names the file and this element's line.
    pub fn error(&self, message: impl ToString) -> Error {
        Error::at_line(&self.path, self.tag.line, message)
    }
}

fn explain(error: &quick_xml::Error) -> String {
    match error {
        quick_xml::Error::Io(error) => error.to_string(),
        quick_xml::Error::Encoding(_) => {
            "this is not UTF-8 text; save the file in UTF-8, or declare its encoding on the first line".into()
        }
        _ => {
            let cause = std::error::Error::source(error).unwrap_or(error).to_string();
            let words = cause.split(' ').take(30).map(excerpt).collect::<Vec<_>>();
            format!("this is not well-formed XML ({}); mend it or write it again", words.join(" "))
        }
    }
}
