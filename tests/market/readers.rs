//! Logs, specifications and policies as files.

use std::path::Path;

use giveway::commitments::{
    Learner, Log, LogBuilder, Method, Policy, Row, Semantics, Variant, Vocabulary,
};
use giveway::formats::Error;
use giveway::formats::logs::{
    Case, LogOptions, read_log, read_policy, read_specification, write_log, write_policy,
    write_specification,
};
use proptest::prelude::*;

use crate::common::{Folder, fuzz, gzip, seeded, utf_16};
use crate::overhear;

const LOG: &str = "interaction,sender,receiver,word,punished
1,Ann,Bob,Offer,true
1,Bob,Ann,Pay,false
2,Bob,Cy,Café,false
";
const LOG_BY_MESSAGE: &str = r#"{"interaction": 1, "sender": "Ann", "receiver": "Bob", "word": "Offer", "punished": true}
{"interaction": 1, "sender": "Bob", "receiver": "Ann", "word": "Pay", "punished": false}
{"interaction": 2, "sender": "Bob", "receiver": "Cy", "word": "Café", "punished": false}
"#;
const LOG_BY_INTERACTION: &str = r#"{"interaction": "1", "messages": [{"sender": "Ann", "receiver": "Bob", "word": "Offer", "punished": 1}, {"sender": "Bob", "receiver": "Ann", "word": "Pay"}]}
{"interaction": "2", "messages": [{"sender": "Bob", "receiver": "Cy", "word": "Café", "punished": 0}]}
"#;
const SPECIFICATION: &str = "word,operation,antecedent,consequent,semantics,version
Offer,create,Pay,Item,paper,1
Pay,none,,,paper,1
";
const POLICY: &str = "antecedent,consequent,word,speaker\n*,Item,Sorry,debtor\nPay,*,Late,either\n";

fn in_file<T>(bytes: impl AsRef<[u8]>, read: impl FnOnce(&Path) -> T) -> T {
    let folder = Folder::new();
    read(&folder.write("input", bytes))
}

fn log(bytes: impl AsRef<[u8]>, case: Option<Case>) -> Result<Log, Error> {
    let options = LogOptions { case, ..LogOptions::default() };
    in_file(bytes, |path| read_log(path, &options))
}

fn as_csv(log: &Log) -> String {
    let mut bytes = Vec::new();
    write_log(&mut bytes, log).unwrap();
    String::from_utf8(bytes).unwrap()
}

#[test]
fn a_log_reads_the_same_however_it_was_saved() {
    let forms: [Vec<u8>; _] = [
        LOG_BY_MESSAGE.into(),
        LOG_BY_INTERACTION.into(),
        format!("\n\n\n\n{LOG_BY_MESSAGE}").replace('é', "e\u{301}").into(),
        LOG.replace("2,Bob", "2,Ｂｏｂ").replace("1,Bob", "1,Bob.").into(),
        LOG_BY_MESSAGE.replace('\n', "\r\n\r\n").into(),
        LOG.replace(',', ";").replace('\n', "\r\n").into(),
        format!("\u{feff}Market talk,,,,\n\n{LOG},,,,\n").into(),
        LOG.replace("word", " Word ").replace("true", "TRUE").replace("1,Bob", "1,BOB").into(),
        utf_16(&LOG.replace(',', "\t")),
        utf_16(LOG_BY_MESSAGE),
        gzip(LOG_BY_MESSAGE.as_bytes()),
    ];
    for (index, form) in forms.iter().enumerate() {
        assert_eq!(as_csv(&log(form, None).unwrap()), LOG, "form {index}");
    }
}

#[test]
fn words_that_differ_only_in_case_are_for_the_user_to_settle() {
    let text = format!("{LOG}2,Cy,Bob,PAY,false\n");
    assert_eq!(log(&text, None).unwrap_err().line, Some(5));
    let words = |case| log(&text, Some(case)).unwrap().vocabulary.len();
    assert_eq!((words(Case::Ignore), words(Case::Keep)), (3, 4));
}

#[test]
fn a_specification_and_a_policy_read_back_as_written() {
    let (community, _) = overhear(Variant::Policy, 1, 0, |_| {});
    let awkward = ["=1+1", "a,b", "say \"hi\"", "-x", "none", "word"].map(str::to_owned);
    let mut vocabulary: Vocabulary =
        awkward.into_iter().chain((6..16).map(|it| it.to_string())).collect();
    let (mut specification, mut policy) = (Vec::new(), Vec::new());
    write_specification(
        &mut specification,
        &vocabulary,
        &community.specification,
        Semantics::EarlyClose,
    )
    .unwrap();
    write_policy(&mut policy, &vocabulary, &community.policy).unwrap();
    assert!(String::from_utf8_lossy(&specification).contains("\n'=1+1,"));

    let file = in_file(specification, |path| read_specification(path, &mut vocabulary)).unwrap();
    assert_eq!(file.specification, community.specification);
    assert_eq!(file.semantics, Some(Semantics::EarlyClose));
    let policy = in_file(policy, |path| read_policy(path, &mut vocabulary)).unwrap();
    assert_eq!(policy, community.policy);
}

#[test]
fn a_specification_from_a_later_version_is_refused() {
    let later = SPECIFICATION.replace(",1\n", ",2\n");
    let error = in_file(later, |path| read_specification(path, &mut Vocabulary::default()));
    assert!(error.unwrap_err().message.contains("update Giveway"));
}

/// Reads a file as a log, a specification and a policy, and says which of them it passed for.
fn read_as_each(path: &Path, known: &Vocabulary) -> [bool; 3] {
    let log = read_log(path, &LogOptions::default()).map(|log| {
        let lengths = log.interactions.iter().map(|it| it.messages.len());
        assert!(lengths.eq(log.origins.iter().map(|it| it.lines.len())));
        assert!(log.vocabulary.words().all(|word| !log.vocabulary.name(word).is_empty()));
        Learner::new(Method::Likelihood, Variant::Basic, 0, &Policy::default())
            .catch_up(&log.interactions);
    });
    let mut vocabulary = known.clone();
    let specification = read_specification(path, &mut vocabulary).map(|file| {
        assert!(file.specification.words() <= vocabulary.len());
    });
    let policy = read_policy(path, &mut vocabulary).map(drop);
    [log, specification, policy].map(|read| {
        read.map_err(|error| assert!(error.path == path && error.line != Some(0), "{error}"))
            .is_ok()
    })
}

#[test]
fn a_damaged_file_is_read_soundly_or_refused_by_name() {
    let vocabularies = [Vocabulary::default(), log(LOG, None).unwrap().vocabulary];
    let kinds = [&[LOG, LOG_BY_MESSAGE, LOG_BY_INTERACTION][..], &[SPECIFICATION], &[POLICY]];
    for (kind, samples) in kinds.into_iter().enumerate() {
        for (good, known) in itertools::iproduct!(samples, &vocabularies) {
            fuzz(good, 500, |bytes, _| in_file(bytes, |path| read_as_each(path, known)[kind]));
        }
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn any_names_survive_writing_and_reading(
        rows in prop::collection::vec((0..3_u8, any::<bool>(), "[a-c=+@é,;|\"-]([a-c ,;\t\n\"]{0,4}[a-c])?"), 1..20),
    ) {
        let mut builder = LogBuilder::default();
        for (conversation, is_reply, word) in &rows {
            let [sender, receiver] = if *is_reply { ["b; c", "=a"] } else { ["=a", "b; c"] };
            let conversation = &conversation.to_string();
            builder.push(Row { conversation, sender, receiver, word, punished: None, line: 0 }).unwrap();
        }
        let written = as_csv(&builder.finish());
        prop_assert_eq!(as_csv(&log(&written, Some(Case::Keep)).unwrap()), written);
    }
}
