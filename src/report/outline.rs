//! A proof as a reader follows it: numbered lines that cite each other, in named cases.

use super::sides;
use crate::proof::{
    Proof,
    argument::{Deduction, Node, Reason, Refutation},
};
use itertools::Itertools;

/// Lines are numbered from 1, through all chapters.
pub type Number = usize;

pub struct Line {
    pub number: Number,
    pub node: Node,
    pub wins: bool,
    pub ground: Ground,
    /// The case that it opens, such as `2.1`.
    pub opens: Option<String>,
    pub contradicts: Option<Number>,
}

/// Why a line holds. A `String` is the name of a move.
pub enum Ground {
    Supposed,
    /// This supposition led to a contradiction.
    Otherwise(Number),
    /// Whoever is to move gets their wish by this move.
    GoodMove(String, Number),
    /// They get it by none of these, which are all.
    NoGoodMove(Vec<(String, Number)>),
    /// Whoever was to move there could not get their wish, and might play this.
    AnyMove {
        parent: Number,
        by: String,
    },
    /// They could, and this is the only move that other lines do not rule out.
    OnlyMove {
        parent: Number,
        by: String,
        ruled_out: Vec<Number>,
    },
    Stolen(Number),
}

/// One that is not split any further.
pub struct Case {
    /// Empty if the chapter has no split.
    pub name: String,
    /// The lines that stand at its contradiction, which is the last of them.
    pub lines: Vec<Number>,
}

/// The refutation for one team.
pub struct Chapter {
    pub team: String,
    pub lines: Vec<Line>,
    pub cases: Vec<Case>,
}

impl Chapter {
    pub fn line(&self, number: Number) -> &Line {
        &self.lines[number - self.lines[0].number]
    }

    /// Red is for the team's win, except that of two teams it is always the first's.
    pub fn is_red(&self, proof: &Proof, wins: bool) -> bool {
        let teams = proof.seating.team_names();
        wins != (teams.len() == 2 && self.team == teams[1])
    }
}

/// What red means, and what blue does.
pub fn meanings(proof: &Proof, chapters: &[Chapter]) -> [String; 2] {
    let red_wins = chapters[0].is_red(proof, true);
    [red_wins, !red_wins].map(|wins| match chapters {
        [only] => sides::verdict(&proof.seating, &only.team, wins),
        _ if wins => "that side wins".into(),
        _ => "it has no winning strategy".into(),
    })
}

pub fn outline(proof: &Proof) -> Vec<Chapter> {
    let mut chapters = Vec::new();
    let mut first = 1;
    for refutation in &proof.argument.refutations {
        let chapter = Narrator::new(proof, refutation, first).read(&refutation.steps);
        first += chapter.lines.len();
        chapters.push(chapter);
    }
    chapters
}

struct Narrator<'a> {
    proof: &'a Proof,
    members: Vec<bool>,
    chapter: Chapter,
    next: Number,
    standing: Vec<Number>,
    /// At each split that the reader is within: 1 or 2, for its case.
    path: Vec<u8>,
}

impl<'a> Narrator<'a> {
    fn new(proof: &'a Proof, refutation: &Refutation, first: Number) -> Self {
        let team = refutation.team.clone();
        Self {
            proof,
            members: proof.seating.members(&team).expect("the checker has found the team"),
            chapter: Chapter { team, lines: Vec::new(), cases: Vec::new() },
            next: first,
            standing: Vec::new(),
            path: Vec::new(),
        }
    }

    fn read(mut self, steps: &[Deduction]) -> Chapter {
        for step in steps {
            let is_split = step.reason == Reason::Supposition && !self.standing.is_empty();
            if is_split {
                self.path.push(1);
            }
            let contradicts = self.known(step.node).map(|line| line.number);
            self.write(Line {
                number: self.next,
                node: step.node,
                wins: step.wins,
                ground: self.ground(step),
                opens: is_split.then(|| self.case_name()),
                contradicts,
            });
            if contradicts.is_some() {
                self.close_case();
            }
        }
        self.chapter
    }

    fn write(&mut self, line: Line) {
        self.standing.push(line.number);
        self.chapter.lines.push(line);
        self.next += 1;
    }

    fn case_name(&self) -> String {
        self.path.iter().join(".")
    }

    /// Goes on to the second case of the latest split that still has one.
    fn close_case(&mut self) {
        self.chapter.cases.push(Case { name: self.case_name(), lines: self.standing.clone() });
        let Some(split) = self.path.iter().rposition(|&case| case == 1) else { return };
        self.path.truncate(split);
        self.path.push(2);

        let is_supposed =
            |&line: &Number| matches!(self.chapter.line(line).ground, Ground::Supposed);
        let latest =
            self.standing.iter().rposition(is_supposed).expect("a split supposes something");
        let &Line { number, node, wins, .. } = self.chapter.line(self.standing[latest]);
        self.standing.truncate(latest);
        self.write(Line {
            number: self.next,
            node,
            wins: !wins,
            ground: Ground::Otherwise(number),
            opens: Some(self.case_name()),
            contradicts: None,
        });
    }

    fn known(&self, node: Node) -> Option<&Line> {
        self.standing.iter().map(|&number| self.chapter.line(number)).find(|line| line.node == node)
    }

    fn moves(&self, from: Node) -> impl Iterator<Item = (&String, Node)> {
        self.proof.argument.moves(from, self.members.len())
    }

    /// The moves that lead to a node with this colour, each with the line that says so.
    fn moves_to(&self, from: Node, wins: bool) -> impl Iterator<Item = (String, Number)> {
        self.moves(from).filter_map(move |(name, child)| {
            let line = self.known(child).filter(|line| line.wins == wins)?;
            Some((name.clone(), line.number))
        })
    }

    fn ground(&self, &Deduction { node, wins, reason }: &Deduction) -> Ground {
        let seats = self.members.len();
        let cite = |node| self.known(node).map_or(self.next, |line| line.number);
        match reason {
            Reason::Supposition => Ground::Supposed,
            Reason::Stealing(turn) => Ground::Stolen(cite(Node { turn, ..node })),
            Reason::Children => match self.moves_to(node, wins).next() {
                Some((by, line)) if wins == self.members[node.turn] => Ground::GoodMove(by, line),
                _ => Ground::NoGoodMove(self.moves_to(node, wins).collect()),
            },
            Reason::Parent(position) => {
                let above = Node { position, turn: (node.turn + seats - 1) % seats };
                let parent = cite(above);
                let here = self.moves(above).filter(|&(_, child)| child == node);
                let by = here.map(|(name, _)| name).join(" or ");
                if wins != self.members[above.turn] {
                    return Ground::AnyMove { parent, by };
                }
                let others = self.moves(above).filter(|&(_, child)| child != node);
                let ruled_out = others.map(|(_, child)| cite(child)).sorted().dedup().collect();
                Ground::OnlyMove { parent, by, ruled_out }
            }
        }
    }
}
