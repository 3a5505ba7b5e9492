//! Amounts of memory, as people write and read them.

use crate::error::{Error, Result, bail};
use bytesize::ByteSize;
use std::{fmt, str::FromStr};

/// A number of bytes. Parses from `512MiB`, `8G` or `1.5 GB`; every unit is a power of 1024.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Bytes(pub u64);

impl FromStr for Bytes {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        // To `ByteSize`, G and GB are powers of 1000.
        let text = text.trim().to_ascii_uppercase();
        let amount = text.strip_suffix("IB").or(text.strip_suffix('B')).unwrap_or(&text);
        let unit = if amount.ends_with(char::is_alphabetic) { "iB" } else { "B" };
        match format!("{}{unit}", amount.strip_prefix('+').unwrap_or(amount)).parse() {
            Ok(ByteSize(bytes @ 1..)) => Ok(Self(bytes)),
            _ => bail!(Input, "expected an amount of memory such as 512MiB or 8G"),
        }
    }
}

impl fmt::Display for Bytes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let unit = 1024u64.pow(self.0.max(1).ilog(1024));
        write!(f, "{:.*}", usize::from(self.0 / unit < 100), ByteSize(self.0).display().iec())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_and_writes_binary_units() {
        let numbers = [("7", 7.0), (" 1.7 ", 1.7), ("+8", 8.0), ("5.", 5.0), ("0512", 512.0)];
        let letters = (0..).zip(["", "k", "M", "G", "t", "P"]);
        for ((text, number), (power, letter), end) in
            itertools::iproduct!(numbers, letters, ["", "B", "b", "iB", "IB "])
        {
            let text = format!("{text}{letter}{end}");
            let bytes = number * 1024f64.powi(power);
            assert_eq!(text.parse::<Bytes>().ok(), Some(Bytes(bytes as u64)), "{text}");
        }

        assert_eq!(".5G".parse::<Bytes>().unwrap(), Bytes(512 << 20));
        for text in ["", "0", "-1G", "G", "8 gallons", "inf", "NaN", "1 5G"] {
            assert!(text.parse::<Bytes>().is_err(), "{text}");
        }
        let written = [0, 1023, 1024, 1536, 100 << 20, 1 << 30].map(|n| Bytes(n).to_string());
        assert_eq!(written, ["0 B", "1023 B", "1.0 KiB", "1.5 KiB", "100 MiB", "1.0 GiB"]);
        assert_eq!(Bytes(u64::MAX).to_string(), "16.0 EiB");
    }
}
