//! What stands over a column in print.

use crate::{escape, rows::Column};
use itertools::Itertools;

/// The keys that are not already the words of a paper.
const WORDS: [(&str, &str); 9] = [
    ("n", "$n$"),
    ("states", "Positions"),
    ("edges", "Moves"),
    ("grundy", "Grundy value"),
    ("widest", "Widest layer"),
    ("widest_states", "Its positions"),
    ("result_winner", "Winner after"),
    ("result_turns_left", "Turns left after"),
    ("proved_from", "Proved from $n$"),
];

pub fn of(column: &Column) -> String {
    column.heading.map_or_else(|| latex(&column.name), escape::latex)
}

fn latex(key: &str) -> String {
    if let Some((_, words)) = WORDS.iter().find(|(known, _)| *known == key) {
        return (*words).into();
    }
    let number_after = |stem| key.strip_prefix(stem).and_then(|rest| rest.parse::<u32>().ok());
    if let Some(index) = number_after("a") {
        return format!("$a_{{{index}}}$");
    }
    if let Some(seat) = number_after("seat") {
        return format!("Seat {seat}");
    }

    let word = |word| match word {
        "cpu" => "CPU",
        "gpu" => "GPU",
        _ => word,
    };
    let mut words = key.split('_').map(word).join(" ");
    if let Some(first) = words.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    escape::latex(&words)
}

#[cfg(test)]
mod tests {
    #[test]
    fn keys_become_words() {
        assert_eq!(
            ["n", "a12", "seat2", "turns_left", "gpu_bytes", "AAB", "adapter"].map(super::latex),
            ["$n$", "$a_{12}$", "Seat 2", "Turns left", "GPU bytes", "AAB", "Adapter"]
        );
    }
}
