//! Norms and objectives as text.

use std::borrow::Cow;
use std::str::FromStr;

use winnow::ascii::multispace0;
use winnow::combinator::{
    alt, cut_err, delimited, eof, opt, peek, preceded, repeat, separated, terminated,
};
use winnow::error::{ContextError, ErrMode, StrContext, StrContextValue};
use winnow::prelude::*;
use winnow::token::{none_of, one_of, take_while};

use super::objective::{Aggregate, Criterion};
use super::{Atom, Error, Formula, Literal, Norm, Objective, Op};

/// The longest norm, list of norms or objective that is read, in bytes.
const MAX_TEXT: usize = 20_000;
const KEYWORDS: [&str; 4] = ["always", "never", "true", "false"];

impl FromStr for Norm {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        parse(text, norm, "the end of the norm")
    }
}

impl Norm {
    /// Reads any number of norms with `;` between them.
    pub fn parse_list(text: &str) -> Result<Vec<Self>, Error> {
        if text.trim().is_empty() {
            return Ok(Vec::new());
        }
        let more = preceded(symbol(";"), alt((eof.value(None), norm.map(Some))));
        let list = (norm, repeat(0.., more)).map(|(first, rest): (_, Vec<_>)| {
            std::iter::once(first).chain(rest.into_iter().flatten()).collect()
        });
        parse(text, list, "`;` before another norm")
    }
}

impl FromStr for Objective {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        parse(text, |input: &mut &str| formula(criterion, input), "`&`, `|` or the end").map(Self)
    }
}

/// A name or category as it must be written to be read back.
pub(super) fn quoted(text: &str) -> Cow<'_, str> {
    let keyword = KEYWORDS.iter().any(|keyword| keyword.eq_ignore_ascii_case(text));
    if text.starts_with(|c: char| c.is_alphabetic() || c == '_')
        && text.chars().all(in_word)
        && !keyword
    {
        text.into()
    } else {
        format!("\"{}\"", text.replace('"', "\"\"")).into()
    }
}

fn parse<'a, T>(
    text: &'a str,
    parser: impl Parser<&'a str, T, ErrMode<ContextError>>,
    end: &'static str,
) -> Result<T, Error> {
    if text.len() > MAX_TEXT {
        return Err(Error(format!(
            "a norm or objective may be at most {MAX_TEXT} characters long"
        )));
    }
    delimited(multispace0, parser, expect(end, eof)).parse(text).map_err(|error| {
        let expected = error.inner().context().next().map(|context| match context {
            StrContext::Expected(what) => what.to_string(),
            other => other.to_string(),
        });
        let rest = &text[error.offset()..];
        let place =
            if rest.is_empty() { "the end".into() } else { format!("`{}`", abridged(rest)) };
        Error(format!(
            "cannot read `{}`: expected {} at {place}",
            abridged(text),
            expected.unwrap_or_default()
        ))
    })
}

fn abridged(text: &str) -> Cow<'_, str> {
    match text.char_indices().nth(160) {
        Some((end, _)) => format!("{}…", &text[..end]).into(),
        None => text.into(),
    }
}

fn expect<'a, T>(
    what: &'static str,
    parser: impl Parser<&'a str, T, ErrMode<ContextError>>,
) -> impl Parser<&'a str, T, ErrMode<ContextError>> {
    cut_err(parser).context(StrContext::Expected(StrContextValue::Description(what)))
}

fn symbol<'a>(text: &'static str) -> impl Parser<&'a str, (), ErrMode<ContextError>> {
    (text, multispace0).void()
}

fn norm(input: &mut &str) -> ModalResult<Norm> {
    expect("`(`, as in `(km>=2 & type=car, speed>=70, km>=7)`,", symbol("(")).parse_next(input)?;
    let mut part = |next, end| {
        let part = formula(atom, input)?;
        expect(next, symbol(end)).parse_next(input).map(|()| part)
    };
    Ok(Norm {
        condition: part("`&`, `|` or `,` and then the prohibition", ",")?,
        prohibition: part("`&`, `|` or `,` and then the deadline (which may be `never`)", ",")?,
        deadline: part("`&`, `|` or `)`", ")")?,
    })
}

fn formula<A>(atom: fn(&mut &str) -> ModalResult<A>, input: &mut &str) -> ModalResult<Formula<A>> {
    let keyword =
        |name: &'static str| word.verify(move |word: &str| word.eq_ignore_ascii_case(name));
    // Each term is a conjunction of one atom or none; `never` is no conjunction at all.
    let term = alt((
        keyword("always").map(|_| Some(None)),
        keyword("never").map(|_| None),
        atom.map(|atom| Some(Some(atom))),
    ));
    let conjunction = separated(1.., term, symbol("&")).map(|terms: Vec<_>| {
        Some(terms.into_iter().collect::<Option<Vec<_>>>()?.into_iter().flatten().collect())
    });
    separated(1.., conjunction, symbol("|"))
        .map(|disjuncts: Vec<Option<Vec<A>>>| Formula {
            disjuncts: disjuncts.into_iter().flatten().collect(),
        })
        .parse_next(input)
}

fn atom(input: &mut &str) -> ModalResult<Atom> {
    let variable = name.parse_next(input)?;
    comparison(variable, input)
}

fn criterion(input: &mut &str) -> ModalResult<Criterion> {
    let call = opt(terminated(word, symbol("("))).parse_next(input)?;
    let Some(function) = call else {
        return Ok(Criterion { aggregate: None, atom: atom(input)? });
    };
    let known = winnow::combinator::empty.verify_map(|()| function.parse::<Aggregate>().ok());
    let aggregate =
        expect("max, min, mean, sum, first or last before the bracket", known).parse_next(input)?;
    let variable = terminated(name, expect("`)`", symbol(")"))).parse_next(input)?;
    Ok(Criterion { aggregate: Some(aggregate), atom: comparison(variable, input)? })
}

fn comparison(variable: String, input: &mut &str) -> ModalResult<Atom> {
    let op = alt((
        alt((">=", "≥")).value(Op::AtLeast),
        alt(("<=", "≤")).value(Op::AtMost),
        alt(("!=", "≠")).value(Op::IsNot),
        alt(("==", "=")).value(Op::Is),
        ">".value(Op::Above),
        "<".value(Op::Below),
    ));
    let Some(op) = opt(terminated(op, multispace0)).parse_next(input)? else {
        return Ok(Atom { variable, op: Op::Is, value: Literal::Flag(true) });
    };
    let value = if op.is_ordered() {
        // A quantity is printed in quotes, as any text is.
        let printed = string.verify_map(|text| quantity.parse(&text).ok());
        expect("a number", alt((quantity, printed, word.verify_map(number)))).parse_next(input)?
    } else {
        let plain = |word: &str| {
            let flag = || word.to_lowercase().parse().ok().map(Literal::Flag);
            number(word).or_else(flag).unwrap_or_else(|| Literal::Text(word.into()))
        };
        expect("a value", alt((string.map(Literal::Text), word.map(plain)))).parse_next(input)?
    };
    Ok(Atom { variable, op, value })
}

/// A number with a unit, as in `90km/h`. It is text, and so fits no column, until a reader that knows the
/// column's unit converts it.
fn quantity(input: &mut &str) -> ModalResult<Literal> {
    let amount = take_while(1.., ('0'..='9', '.', '-', '+'));
    let unit =
        (one_of(char::is_alphabetic), take_while(0.., |c| in_word(c) || c == '/' || c == '^'));
    let end = (multispace0, peek(alt((one_of([',', '&', '|', ')']).void(), eof.void()))));
    terminated((amount, multispace0, unit).take(), end)
        .verify(|text: &str| number(text).is_none())
        .map(|text: &str| Literal::Text(text.into()))
        .parse_next(input)
}

fn number(word: &str) -> Option<Literal> {
    word.parse().ok().filter(|number: &f64| number.is_finite()).map(Literal::Number)
}

fn name(input: &mut &str) -> ModalResult<String> {
    let what = "a variable (in double quotes if it has spaces or symbols), `always` or `never`";
    expect(what, alt((string, word.map(str::to_owned)))).parse_next(input)
}

fn word<'a>(input: &mut &'a str) -> ModalResult<&'a str> {
    terminated(take_while(1.., |c| in_word(c) || c == '-' || c == '+'), multispace0)
        .parse_next(input)
}

fn string(input: &mut &str) -> ModalResult<String> {
    let letters = repeat(0.., alt((none_of('"'), "\"\"".value('"'))));
    delimited('"', letters, expect("a closing `\"`", symbol("\""))).parse_next(input)
}

fn in_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '.'
}
