//! Seeded fuzzing of the text of norms and objectives.

use std::fmt::{Debug, Display};
use std::str::FromStr;

use giveway::revision::{Error, Norm, Objective};

use crate::common::{fuzz, norm};

/// Whatever is read prints as text that reads the same, and whatever is refused is refused with the place.
fn fuzz_text_of<T: FromStr<Err = Error> + Display + Debug + PartialEq>(examples: [&str; 3]) {
    let attempt = |text: &str| match text.parse::<T>() {
        Ok(parsed) => {
            assert_eq!(parsed.to_string().parse(), Ok(parsed));
            true
        }
        Err(error) => {
            let message = error.to_string();
            let explains = message.contains(": expected ") && !message.contains("expected  at");
            assert!(explains, "{message}");
            false
        }
    };
    for good in examples {
        let read = fuzz(good, 15_000, |bytes, _| attempt(&String::from_utf8_lossy(bytes)));
        assert!((0.033..0.967).contains(&read), "a share of {read} was read");
    }
}

#[test]
fn a_damaged_norm_prints_back_or_is_refused_with_the_place() {
    fuzz_text_of::<Norm>([
        "(km>=2 & type=car, speed>=70.5, km>=7)",
        r#"(always, wet & dist<15 | "lane id"!="a ""b""", never)"#,
        r#"(km>=2 & type=car | "a b"!="c""d", speed>=70 km/h & wet, never)"#,
    ]);
}

#[test]
fn a_damaged_objective_prints_back_or_is_refused_with_the_place() {
    fuzz_text_of::<Objective>([
        "max(co2) <= 100 & duration <= 45",
        r#"mean("top speed") > -1e3 | type = car & arrived"#,
        r#"max(CO2) <= 100g/s & duration <= 45 | mean("a b") > -1.5 & type = car"#,
    ]);
}

#[test]
fn a_threshold_with_a_unit_reads_back() {
    let norm = norm("(always, speed>=70 km/h, never)");
    assert_eq!(norm.to_string().parse(), Ok(norm));
}

#[test]
fn text_that_is_very_long_or_very_deep_is_refused_briefly() {
    for text in ["(".repeat(1_000_000), "a & ".repeat(1_000_000), "(".repeat(10_000)] {
        let errors = [Norm::parse_list(&text).unwrap_err(), text.parse::<Objective>().unwrap_err()];
        assert!(errors.iter().all(|error| error.to_string().len() < 600));
    }
}
