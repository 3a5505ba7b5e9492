//! An output destroys nothing, and leaves nothing half made.

use crate::support::Desk;
use std::fs;

const OUTPUTS: [(&str, &str); 9] = [
    ("solve 9 --save", "t.tex"),
    ("solve 9 --plot", "p.svg"),
    ("layers 9 --plot", "p.pdf"),
    ("map 9 --output", "m.png"),
    ("draw 5 --output", "d.svg"),
    ("draw 5 --output", "d.tex"),
    ("draw 5 --output", "d.tikz"),
    ("draw 5 --output", "d.gv"),
    ("draw 5 --output", "d.pdf"),
];

#[test]
fn an_output_replaces_only_an_empty_file_or_its_own_kind() {
    let thesis = "\\documentclass{article}\n\\usepackage{tikz}\n";
    for (command, name) in OUTPUTS {
        let (desk, command) = (Desk::new(), format!("{command} {name}"));
        fs::write(desk.path(name), thesis).unwrap();
        assert!(desk.run(&command).fails(2, "--force").out.is_empty());
        assert_eq!(desk.text(name), thesis);
        desk.run(&format!("{command} --force")).ok();
        let made = fs::read(desk.path(name)).unwrap();
        desk.run(&command).ok();
        fs::write(desk.path(name), "").unwrap();
        desk.run(&command).ok();
        assert!(fs::read(desk.path(name)).unwrap() == made, "{command}");
        assert_eq!(fs::read_dir(desk.path("")).unwrap().count(), 1);
    }
    let desk = Desk::new();
    fs::write(desk.path("t.partial"), thesis).unwrap();
    desk.run("solve 9 --save t").fails(2, "t.partial exists");
}

#[test]
#[cfg(unix)]
fn a_failed_write_keeps_the_old_figure() {
    use crate::support::{PROGRAM, Ran};
    for command in ["draw 12 --output f.svg", "layers 50 --plot f.svg"] {
        let (desk, limited) =
            (Desk::new(), format!("-c 'trap \"\" XFSZ; ulimit -f 2; exec {PROGRAM} {command}'"));
        Ran::of(&mut desk.tool("sh", &limited)).fails(1, "f.svg");
        assert_eq!(fs::read_dir(desk.path("")).unwrap().count(), 0);
        desk.run("draw 3 --output f.svg").ok();
        let old = desk.text("f.svg");
        Ran::of(&mut desk.tool("sh", &limited)).fails(1, "f.svg");
        assert_eq!(desk.text("f.svg"), old);
    }
}
