//! XES event logs.

use giveway::formats::traces::Layout;

use crate::common::{assert_says, utf_16};
use crate::{as_csv, labelled_by, read, read_all, values};

pub const LOG: &str = r#"<?xml version="1.0" encoding="UTF-8"?>
<log xes.version="1.0" xmlns="http://www.xes-standard.org/">
  <global scope="event"><string key="concept:name" value="unnamed"/></global>
  <string key="concept:name" value="Claims"/>
  <trace>
    <string key="concept:name" value="claim"/>
    <boolean key="pdc:isPos" value="true"/>
    <int key="cost" value="300"><string key="currency" value="EUR"/></int>
    <event>
      <string key="concept:name" value="file &amp; check"/>
      <date key="time:timestamp" value="2024-03-31T01:30:00.000+01:00"/>
      <float key="cost" value="12.5"/>
      <list key="forms"><values><string key="form" value="A"/></values></list>
    </event>
    <event>
      <string key="concept:name" value="payé"/>
      <date key="time:timestamp" value="2024-03-31T03:30:00+02:00"/>
    </event>
  </trace>
  <trace>
    <event><string key="concept:name" value="payé"/><date key="time:timestamp" value="2024-04-02T08:00:00"/></event>
    <string key="concept:name" value="claim"/>
    <boolean key="pdc:isPos" value="false"/>
    <string key="region" value="north"/>
  </trace>
</log>
"#;

#[test]
fn an_event_is_a_state_with_its_own_attributes_and_its_traces() {
    let data = read(LOG).unwrap();
    assert_eq!([0, 1].map(|trace| data.traces.id(trace)), ["claim", "claim #2"]);
    assert_eq!(data.traces.labels().unwrap(), [true, false]);
    assert_eq!(values(&data, "concept:name"), "file & check payé | payé");
    assert_eq!(values(&data, "cost"), "300 300 | ?");
    assert_eq!(values(&data, "event:cost"), "12.5 ? | ?");
    assert_eq!(values(&data, "region"), "? ? | north");
    // The clocks went forward between the two events.
    assert_eq!(values(&data, "elapsed"), "0 3600 | 0");
    assert!(["currency", "form"].iter().all(|nested| data.traces.find(nested).is_err()));
}

#[test]
fn labels_come_from_any_attribute_or_from_an_objective() {
    let labels =
        |layout| read_all(&[LOG], &layout).map(|data| [0, 1].map(|trace| data.traces.label(trace)));
    assert_eq!(labels(labelled_by("duration <= 30min")), Ok([Some(false), Some(true)]));
    let by = |name: &str| Layout {
        label: Some(name.into()),
        positive: Some("north".into()),
        ..Layout::default()
    };
    assert_eq!(labels(by("region")), Ok([None, Some(true)]));
    assert_says(&labels(by("area")).unwrap_err(), "no trace is labelled `north`");
}

#[test]
fn encodings_and_namespace_prefixes_change_nothing() {
    let expected = as_csv(&read(LOG).unwrap());
    let latin = LOG.replace("UTF-8", "ISO-8859-1").chars().map(|letter| letter as u8).collect();
    let prefixed =
        LOG.replace("<log", "<x:log").replace("</log", "</x:log").replace("event>", "x:event>");
    let variants = [
        latin,
        utf_16(LOG),
        prefixed.replace("</x:x:", "</x:").into_bytes(),
        LOG.replace('\n', "\r").into_bytes(),
    ];
    for variant in variants {
        assert_eq!(as_csv(&read(variant).unwrap()), expected);
    }
}

#[test]
fn what_is_wrong_with_a_log_is_said_with_its_line() {
    let undeclared: Vec<u8> = LOG.chars().map(|letter| letter as u8).collect();
    assert_says(&read(undeclared).unwrap_err(), "line 16: this is not UTF-8");
    let cases = [
        (LOG.replace("12.5", "12,5"), "line 12: `cost` is `12,5`, which is no float"),
        (
            LOG.replace("2024-04-02T08:00:00", "02/04/2024"),
            "line 21: `time:timestamp` is `02/04/2024`",
        ),
        (LOG.replacen("</event>", "", 1), "line 19: this is not well-formed XML"),
        ("<log><event/></log>".into(), "in no trace"),
        ("<log/>".into(), "no traces"),
    ];
    for (text, expected) in cases {
        assert_says(&read(text).unwrap_err(), expected);
    }
}

#[test]
fn an_option_that_names_no_attribute_is_refused() {
    let id = Layout { id: Some("nosuch".into()), ..Layout::default() };
    assert_says(&read_all(&[LOG], &id).unwrap_err(), "check --id-column");
    let text = Layout { text: vec!["nosuch".into()], ..Layout::default() };
    assert_says(&read_all(&[LOG], &text).unwrap_err(), "check --text-columns");
    let later = r#"<log><trace><event><int key="nosuch" value="7"/></event></trace></log>"#;
    assert_eq!(
        values(&read_all(&[later.replace("nosuch", "x"), later.into()], &text).unwrap(), "nosuch"),
        "? | 7"
    );
}

#[test]
fn an_accent_is_the_same_however_it_is_spelt() {
    let log = r#"<log><trace><event><string key="at" value="cafe&#x301;"/></event></trace></log>"#;
    let data = read(log).unwrap();
    assert_eq!(values(&data, "at"), "café");
    for cafe in ["café", "cafe\u{301}"] {
        let norm = format!(r#"(always, at="{cafe}", never)"#).parse().unwrap();
        assert_eq!(data.check(&[norm], 0).unwrap().violating, 1);
    }
}
