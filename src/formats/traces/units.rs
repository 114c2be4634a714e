//! The units that a threshold may be written in, as in `speed>=90km/h`.

use itertools::Itertools;

/// Units of one quantity each, with their sizes in the first.
const QUANTITIES: [&[(&str, f64)]; 7] = [
    &[
        ("m/s", 1.0),
        ("km/h", 1.0 / 3.6),
        ("kmh", 1.0 / 3.6),
        ("kph", 1.0 / 3.6),
        ("mph", 0.44704),
        ("ft/s", 0.3048),
    ],
    &[("m", 1.0), ("cm", 0.01), ("km", 1e3), ("ft", 0.3048), ("mi", 1609.344)],
    &[("s", 1.0), ("ms", 1e-3), ("min", 60.0), ("h", 3600.0), ("d", 86_400.0)],
    &[("m/s2", 1.0), ("m/s^2", 1.0), ("m/s²", 1.0)],
    &[("mg", 1.0), ("g", 1e3), ("kg", 1e6)],
    &[("mg/s", 1.0), ("g/s", 1e3), ("kg/h", 1e6 / 3600.0)],
    &[("Wh", 1.0), ("kWh", 1e3)],
];

fn size_among(units: &[(&str, f64)], name: &str) -> Option<f64> {
    let found = units.iter().find(|(unit, _)| unit.eq_ignore_ascii_case(name));
    found.map(|&(_, size)| size)
}

pub fn is_known(name: &str) -> bool {
    QUANTITIES.iter().any(|units| size_among(units, name).is_some())
}

/// The unit in a column's name, as in `speed [km/h]` or `gap (m)`.
pub fn in_brackets(name: &str) -> Option<&str> {
    let inside = name.split(['(', '[']).skip(1).filter_map(|rest| rest.split_once([')', ']']));
    inside.map(|(unit, _)| unit.trim()).find(|unit| is_known(unit))
}

/// A `quantity` such as `90km/h` in `unit`, or why it cannot be.
pub fn convert(quantity: &str, unit: &str) -> Result<f64, String> {
    let (amount, written) =
        quantity.split_at(quantity.find(char::is_alphabetic).unwrap_or(quantity.len()));
    let amount: f64 = amount.trim().parse().map_err(|_| "it does not start with a number")?;
    let own = [(unit, 1.0)];
    let mut quantities =
        QUANTITIES.into_iter().filter_map(|units| Some((units, size_among(units, unit)?)));
    let (units, to) = quantities.next().unwrap_or((&own, 1.0));
    let Some(from) = size_among(units, written) else {
        let names = units.iter().map(|(name, _)| name).join(", ");
        return Err(format!("`{written}` is not among its units ({names})"));
    };
    // To nine digits, so that 90 km/h is 25 m/s and not a hair more.
    let rounded = format!("{:.8e}", amount * from / to).parse::<f64>().ok();
    rounded.filter(|number| number.is_finite()).ok_or_else(|| "it is too large".into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_quantity_converts_within_its_kind_only() {
        assert_eq!(convert("90km/h", "m/s"), Ok(25.0));
        assert_eq!(convert("100 g/s", "mg/s"), Ok(100_000.0));
        assert_eq!(convert("80dB", "dB"), Ok(80.0));
        assert!(convert("90km", "m/s").unwrap_err().contains("km/h"));
    }
}
