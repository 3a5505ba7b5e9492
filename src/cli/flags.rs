//! The library names a setting as `name` or `name = value`. Here those become flags.

use regex_lite::{Captures, Regex};
use std::sync::LazyLock;

const SETTINGS: &[&str] = &[
    "by",
    "adapter",
    "axes",
    "checkpoint",
    "column",
    "counts_only",
    "cross_check",
    "depth",
    "device",
    "disk",
    "engine",
    "force",
    "format",
    "from",
    "game",
    "gpu_memory",
    "largest",
    "max_depth",
    "max_n",
    "memory",
    "misere",
    "offset",
    "players",
    "rate",
    "rules",
    "save",
    "scratch",
    "seats",
    "size",
    "strategy",
    "table",
    "title",
    "variant",
    "where",
];

/// A message in the words of the command line.
pub fn with_flags(message: &str) -> String {
    static SETTING: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = format!("`({})(?: = ([^`]*))?`", SETTINGS.join("|"));
        Regex::new(&pattern).expect("the names are plain words")
    });

    let flag = |setting: &Captures<'_>| {
        let name = setting[1].replace('_', "-");
        match setting.get(2).map(|value| value.as_str()) {
            None => format!("--{name}"),
            // Its value is optional, and so takes an equals sign.
            Some(value) if name == "cross-check" => format!("--{name}={value}"),
            Some(value) => format!("--{name} {value}"),
        }
    };
    SETTING.replace_all(message, flag).into_owned()
}

#[cfg(test)]
#[test]
fn only_settings_become_flags() {
    assert_eq!(
        with_flags(
            "a`b: raise `gpu_memory`, or `solve` with `device = cpu` or `cross_check = device`"
        ),
        "a`b: raise --gpu-memory, or `solve` with --device cpu or --cross-check=device"
    );
}
