//! Amounts of memory, as people write and read them.

use crate::error::{Error, Result, bail};
use std::{fmt, str::FromStr};

/// A number of bytes. Parses from `512MiB`, `8G` or `1.5 GB`; every unit is a power of 1024.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Bytes(pub u64);

const UNITS: [&str; 7] = ["B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"];

impl FromStr for Bytes {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
        let unit = unit.trim().to_ascii_uppercase();
        let letter = unit.strip_suffix("IB").or(unit.strip_suffix('B')).unwrap_or(&unit);
        let power = ["", "K", "M", "G", "T", "P"].iter().position(|&known| known == letter);
        match (number.trim().parse::<f64>(), power) {
            (Ok(number), Some(power)) if number * 1024f64.powi(power as i32) >= 1.0 => {
                Ok(Self((number * 1024f64.powi(power as i32)) as u64))
            }
            _ => bail!(Input, "expected an amount of memory such as 512MiB or 8G"),
        }
    }
}

impl fmt::Display for Bytes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let power = self.0.max(1).ilog(1024);
        let amount = self.0 as f64 / 1024f64.powi(power as i32);
        let decimals = usize::from(power > 0 && amount < 100.0);
        write!(f, "{amount:.decimals$} {}", UNITS[power as usize])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_and_writes_binary_units() {
        for (text, bytes) in [("512MiB", 512 << 20), ("8G", 8 << 30), ("1.5 kb", 1536), ("7", 7)] {
            assert_eq!(text.parse::<Bytes>().unwrap(), Bytes(bytes));
        }
        for text in ["", "0", "-1G", "G", "8 gallons", "inf", "NaN"] {
            assert!(text.parse::<Bytes>().is_err(), "{text}");
        }
        assert_eq!(Bytes(1536).to_string(), "1.5 KiB");
        assert_eq!(Bytes(u64::MAX).to_string(), "16.0 EiB");
    }
}
