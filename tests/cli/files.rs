//! An output destroys nothing, and leaves nothing half made.

use crate::support::{Desk, Ran};
use std::{fs, io};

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
        let desk = Desk::new();
        let command = format!("{command} {name}");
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
fn two_outputs_cannot_be_one_file() {
    let desk = Desk::new();
    std::os::unix::fs::symlink("x.svg", desk.path("link.svg")).unwrap();
    std::os::unix::fs::symlink(".", desk.path("here")).unwrap();
    for command in [
        "prove --certificate x --dimacs ./x --force",
        "prove --dimacs here/x.svg --output link.svg --force",
        "solve 5 --save x.svg --plot ./x.svg --force",
        "solve 5 --checkpoint . --save latest.ckpt",
        "solve 5 --checkpoint new --record new/../new/previous.ckpt",
        "solve 5 --record t --save t",
        "solve 5 --record t.partial --save t",
        "layers 5 --record link.svg --plot x.svg",
    ] {
        assert!(desk.run(command).fails(2, "two outputs").out.is_empty(), "{command}");
        assert_eq!(fs::read_dir(desk.path("")).unwrap().count(), 2, "{command}");
    }
}

#[test]
fn a_figure_that_someone_has_edited_is_kept() {
    for (command, name) in &OUTPUTS[1..] {
        let desk = Desk::new();
        let command = format!("{command} {name}");
        desk.run(&command).ok();
        let mut edited = fs::read(desk.path(name)).unwrap();
        edited[100] ^= 1;
        fs::write(desk.path(name), &edited).unwrap();

        desk.run(&command).fails(2, "is not a figure as this program made it");
        assert!(fs::read(desk.path(name)).unwrap() == edited);
    }
}

#[test]
fn a_table_replaces_only_that_of_the_same_job() {
    let desk = Desk::new();
    desk.run("solve 20 --save t").ok();
    let table = fs::read(desk.path("t")).unwrap();
    for other in ["21", "20 --misere", "20 --variant reversed", "20 --game tribonacci"] {
        desk.run(&format!("solve {other} --save t")).fails(2, "another job, with n = 20");
        assert!(fs::read(desk.path("t")).unwrap() == table);
    }
}

#[test]
#[cfg(unix)]
fn links_pipes_and_devices_stay_what_they_are() {
    use std::os::unix::fs::{FileTypeExt, symlink};
    for (command, name) in OUTPUTS {
        let desk = Desk::new();
        let command = format!("{command} {name}");
        let kind = || fs::symlink_metadata(desk.path(name)).unwrap().file_type();

        symlink("elsewhere", desk.path(name)).unwrap();
        desk.run(&command).ok();
        assert!(kind().is_symlink() && desk.path("elsewhere").is_file());
        fs::write(desk.path("elsewhere"), "my thesis").unwrap();
        desk.run(&command).fails(2, "elsewhere exists");

        fs::remove_file(desk.path(name)).unwrap();
        Ran::of(&mut desk.tool("mkfifo", name)).ok();
        desk.run(&command).fails(2, "is not a plain file");
        assert!(kind().is_fifo());
    }
    Desk::new().run("solve 9 --save /dev/null").fails(2, "is a device");
}

#[test]
fn a_name_that_cannot_be_written_is_refused_before_the_work() {
    let desk = Desk::new();
    fs::create_dir(desk.path("folder")).unwrap();
    for (name, code, words) in
        [("new/", 2, "names a folder"), ("folder", 2, "names a folder"), ("new/t", 1, "new")]
    {
        let ran = desk.run(&format!("solve 30 --save {name}")).fails(code, words);
        assert!(!ran.err.contains("engine") && !desk.path("new").exists(), "{}", ran.err);
    }
}

#[test]
fn a_closed_pipe_still_leaves_the_plot() {
    for command in ["layers 120", "solve 2..40", "lengths 30", "simulate 50 --games 99"] {
        let desk = Desk::new();
        desk.run(&format!("{command} --plot whole.svg")).ok();

        let (reader, writer) = io::pipe().unwrap();
        drop(reader);
        Ran::of(desk.command(&format!("{command} --plot f.svg --format json")).stdout(writer)).ok();
        assert_eq!(desk.text("f.svg"), desk.text("whole.svg"));
    }
}

#[test]
#[cfg(unix)]
fn a_limit_on_the_size_of_files_is_named() {
    let limited = format!("-c 'ulimit -f 20; exec {} solve 150 --save t'", crate::support::PROGRAM);
    Ran::of(&mut Desk::new().tool("sh", &limited)).fails(1, "t: File too large");
}

#[test]
#[cfg(unix)]
fn a_failed_write_keeps_the_old_figure() {
    use crate::support::PROGRAM;
    for command in ["draw 12 --output f.svg", "layers 50 --plot f.svg"] {
        let desk = Desk::new();
        let limited = format!("-c 'ulimit -f 2; exec {PROGRAM} {command}'");
        Ran::of(&mut desk.tool("sh", &limited)).fails(1, "f.svg");
        assert_eq!(fs::read_dir(desk.path("")).unwrap().count(), 0);
        desk.run("draw 3 --output f.svg").ok();
        let old = desk.text("f.svg");
        Ran::of(&mut desk.tool("sh", &limited)).fails(1, "f.svg");
        assert_eq!(desk.text("f.svg"), old);
    }
}
