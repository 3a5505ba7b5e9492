//! Writes out the part of a kernel that depends on the game; `shaders/dense_children.wgsl` has what
//! it calls. Each term and each link gets straight-line code, so the children's addresses stay in
//! registers, and nothing is looked up about the moves.

use super::{
    records::OTHER_BUFFERS,
    stencil::{Arm, Port, Source, Stencil},
};
use crate::{
    engine::dense::plan::{Plan, links::Tap, prefixes::FIRST},
    game::Pile,
};
use itertools::Itertools;
use std::fmt::{self, Formatter, Result};

/// The walks to so many children go down the terms in step, and share their waits for memory.
const WALKS_AT_ONCE: usize = 4;
/// So many aligned children are asked for before any is used. Each takes four registers, and few
/// slabs have the later ones.
const LOADS_AT_ONCE: usize = 12;

/// One round's text. In it, terms count from the first of the prefix, and children by their arms.
pub struct Script<'a> {
    pub plan: &'a Plan,
    pub stencil: &'a Stencil,
    /// It has the arms that read through these.
    pub ports: &'a [Port],
    /// Whether an earlier round has left wins in the level.
    pub is_gathered: bool,
    pub reads_back: bool,
}

/// An arm of one round.
struct Wired<'a> {
    nth: usize,
    arm: &'a Arm,
    /// Among the round's.
    port: usize,
}

impl fmt::Display for Script<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        let wire = |(nth, arm): (usize, &'_ Arm)| {
            self.ports.iter().position(|&port| port == arm.port).map(|port| (nth, port))
        };
        let wired = self.stencil.arms.iter().enumerate().filter_map(wire);
        let arms = wired.map(|(nth, port)| Wired { nth, arm: &self.stencil.arms[nth], port });
        let arms = arms.collect_vec();

        self.write_constants(f)?;
        self.write_ports(f)?;
        for Wired { nth, .. } in &arms {
            writeln!(f, "var<private> child_{nth}: Child;")?;
        }
        self.write_find_children(f, &arms)?;
        self.write_outer_wins(f, &arms)
    }
}

impl Script<'_> {
    fn write_constants(&self, f: &mut Formatter<'_>) -> Result {
        let Self { plan, stencil, .. } = self;
        let [combine, split] = stencil.inner.map(|tap| self.tap(&tap, true));
        writeln!(f, "\nconst PLANES: u32 = {}u;", plan.planes.count)?;
        writeln!(f, "const SEATS: u32 = {}u;", plan.planes.contest.seats)?;
        writeln!(f, "const REVERSED: bool = {};", plan.rules.is_reversed())?;
        writeln!(f, "const INNER = array({combine}, {split});")?;
        writeln!(f, "const SOURCES: u32 = {}u;", stencil.sources.len())?;
        writeln!(f, "const IS_GATHERED: bool = {};", self.is_gathered)?;
        writeln!(f, "const READS_BACK: bool = {};\n", self.reads_back)
    }

    fn tap(&self, tap: &Tap, is_inner: bool) -> String {
        let [left, right] = Source::of(tap, is_inner).map(|source| self.source(source));
        format!("Tap({left}, {right}, {}u, {}u)", tap.shift, self.plan.planes.turn(tap.second))
    }

    fn source(&self, source: Source) -> String {
        let nth = self.stencil.sources.iter().position(|&known| known == source);
        let nth = nth.expect("the stencil lists the sources of all its taps");
        format!("Source({nth}u, {}u, {}u)", source.third as u32, source.columns as u32)
    }

    fn write_ports(&self, f: &mut Formatter<'_>) -> Result {
        for (nth, port) in self.ports.iter().enumerate() {
            let binding = 1 + OTHER_BUFFERS as usize + nth;
            let item = if port.is_aligned { "Unit" } else { "u32" };
            writeln!(
                f,
                "@group(0) @binding({binding}) var<storage, read> port_{nth}: array<{item}>;"
            )?;
            if !port.is_aligned {
                let words = ["x", "y", "z", "w"].map(|word| format!("port_{nth}[at.{word}]"));
                writeln!(
                    f,
                    "fn read_{nth}(at: Unit) -> Unit {{ return Unit({}); }}",
                    words.join(", ")
                )?;
            }
        }
        Ok(())
    }

    fn prefix_terms(&self) -> usize {
        self.stencil.terms - FIRST
    }

    /// The lowest term whose count bears on a rank. A level and a value settle the count of one term,
    /// and those of two unless they weigh the same for their worth.
    fn first_choice(&self) -> usize {
        let Plan { rules, weights, .. } = self.plan;
        let cross = |a: usize, b: usize| Some(weights.get(a)? * i128::from(*rules.terms.get(b)?));
        let are_alike =
            cross(FIRST, FIRST + 1).is_some_and(|one| Some(one) == cross(FIRST + 1, FIRST));
        if are_alike { 1 } else { 2 }
    }

    fn write_find_children(&self, f: &mut Formatter<'_>, arms: &[Wired<'_>]) -> Result {
        writeln!(f, "\nfn find_children(task: Task) -> Wide {{")?;
        writeln!(f, "    var walk = seek_prefix(task);")?;
        writeln!(f, "    var hash = Wide();")?;
        for term in (0..self.prefix_terms()).rev() {
            writeln!(f, "    let count_{term} = read_count(&walk, {term}u);")?;
            writeln!(f, "    let below_{term} = walk.distance;")?;
            writeln!(f, "    hash += hash_of({term}u, count_{term});")?;
        }
        writeln!(f, "    end_walk(walk);")?;

        for some in arms.chunks(WALKS_AT_ONCE) {
            self.write_walks(f, some)?;
        }
        writeln!(f, "    return hash;\n}}")
    }

    /// Below the lowest term that a link changes, the child's walk would be its parent's, and stops.
    fn write_walks(&self, f: &mut Formatter<'_>, arms: &[Wired<'_>]) -> Result {
        let lowest = |arm: &Arm| arm.piles().map(|pile| pile.term - FIRST).min().unwrap_or(0);
        writeln!(f)?;
        for Wired { nth, arm, .. } in arms {
            writeln!(f, "    let group_{nth} = child_group(task.job, {nth}u);")?;
            write!(f, "    let has_{nth} = (group_{nth}.slabs > 0u)")?;
            for Pile { term, count } in &arm.link.takes {
                write!(f, " & (count_{} >= {count}u)", term - FIRST)?;
            }
            writeln!(f, ";")?;
        }

        let any = arms.iter().map(|Wired { nth, .. }| format!("has_{nth}")).join(" | ");
        writeln!(f, "    if {any} {{")?;
        for Wired { nth, .. } in arms {
            writeln!(f, "        var walk_{nth} = seek_rank(group_{nth}, has_{nth});")?;
        }
        for term in (self.first_choice()..self.prefix_terms()).rev() {
            for Wired { nth, arm, .. } in arms.iter().filter(|wired| lowest(wired.arm) <= term) {
                let count = format!("count_{term}{}", change(arm, FIRST + term));
                writeln!(f, "        walk_{nth} = with_count(walk_{nth}, {term}u, {count});")?;
            }
        }
        for Wired { nth, arm, .. } in arms {
            let distance = format!("walk_{nth}.distance + below_{}", lowest(arm));
            writeln!(f, "        child_{nth} = child_at(group_{nth}, {distance}, has_{nth});")?;
        }
        writeln!(f, "    }}")
    }

    fn write_outer_wins(&self, f: &mut Formatter<'_>, arms: &[Wired<'_>]) -> Result {
        let (aligned, shifted): (Vec<_>, Vec<_>) =
            arms.iter().partition(|wired| wired.arm.port.is_aligned);
        let (early, late) = aligned.split_at(aligned.len().min(LOADS_AT_ONCE));
        let load = |into: String, Wired { nth, arm, port }: &Wired<'_>| {
            let from = if arm.shortens { "offset" } else { "0u" };
            format!(
                "if {from} < child_{nth}.end {{ {into} port_{port}[child_{nth}.start + offset]; }}"
            )
        };

        writeln!(f, "\nfn outer_wins(job: u32, place: Place, unit: u32, plane: u32) -> Unit {{")?;
        writeln!(f, "    let offset = offset_of(unit, turned(Unit(plane), 1u).x);")?;
        for wired @ Wired { nth, .. } in early {
            writeln!(f, "    var by_{nth} = Unit();")?;
            writeln!(f, "    {}", load(format!("by_{nth} ="), wired))?;
        }

        writeln!(f, "\n    var wins = Unit();")?;
        for Wired { nth, arm, port } in shifted {
            for tap in &arm.link.taps {
                let turn = self.plan.planes.turn(tap.second);
                let [left, right] = Source::of(tap, false).map(|source| {
                    let source = self.source(source);
                    let offsets =
                        format!("source_offsets(place, child_group(job, {nth}u), {source})");
                    format!("read_{port}(addresses(child_{nth}, plane, {turn}u, {offsets}))")
                });
                match tap.shift {
                    0 => writeln!(f, "    wins |= {left};")?,
                    shift => writeln!(f, "    wins |= join({left}, {right}, {shift}u);")?,
                }
            }
        }

        for wired in late {
            writeln!(f, "    {}", load("wins |=".into(), wired))?;
        }
        for Wired { nth, .. } in early {
            writeln!(f, "    wins |= by_{nth};")?;
        }
        writeln!(f, "    return wins;\n}}")
    }
}

/// What a link does to the count of a term, to go after that count.
fn change(arm: &Arm, term: usize) -> String {
    let count = |piles: &[Pile]| piles.iter().find(|pile| pile.term == term).map(|pile| pile.count);
    match (count(&arm.link.takes), count(&arm.link.gives)) {
        (Some(taken), _) => format!(" - {taken}u"),
        (_, Some(given)) => format!(" + {given}u"),
        (None, None) => String::new(),
    }
}
