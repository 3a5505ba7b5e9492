//! The library names a setting as `name` or `name = value`. Here those become flags.

const SETTINGS: &[&str] = &[
    "by",
    "adapter",
    "checkpoint",
    "column",
    "cross_check",
    "depth",
    "device",
    "engine",
    "force",
    "format",
    "from",
    "game",
    "gpu_memory",
    "max_n",
    "memory",
    "misere",
    "offset",
    "save",
    "scratch",
    "seats",
    "size",
    "title",
    "variant",
    "where",
];

fn flag(quoted: &str) -> Option<String> {
    let (name, value) = quoted.split_once(" = ").unzip();
    let name = Some(name.unwrap_or(quoted)).filter(|name| SETTINGS.contains(name))?;
    let joint = if name == "cross_check" { "=" } else { " " };
    let value = value.map(|value| format!("{joint}{value}")).unwrap_or_default();
    Some(format!("--{}{value}", name.replace('_', "-")))
}

/// A message in the words of the command line.
pub fn with_flags(message: &str) -> String {
    let (mut done, mut rest) = (String::new(), message);
    while let Some((before, after)) = rest.split_once('`') {
        let named = after.split_once('`').and_then(|(quoted, rest)| Some((flag(quoted)?, rest)));
        let (text, after) = named.unwrap_or(("`".into(), after));
        (done, rest) = (done + before + &text, after);
    }
    done + rest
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
