//! What each question needs of the engines. The rest of the router knows a question only by this.

use super::{
    Question,
    holding::{Holding, Load, PerList, Stored},
};
use crate::{
    engine::dense::{
        gpu::holds_inner_rays,
        plan::{
            Plan, Purpose,
            census::{self, Counting},
            links::MAX_OUTER_MOVES,
        },
    },
    error::{Result, bail},
    game::{
        LayersBy, Problem, Seating, Seatings, Variant,
        contest::{Contest, Tournament},
        count, depths, slabs,
    },
};
use itertools::Itertools;

/// The dense engine takes as many seatings in one sweep as have this many planes together. More would
/// save little, and cost memory. Checkpoints depend on it.
pub const PLANES_AT_ONCE: u32 = 16;

/// The bytes of a cell: two numbers of 16 bits, which the dense engine keeps in place of a label.
const CELL: usize = size_of::<[u16; 2]>();

pub struct Needs {
    pub fast: Fast,
    /// What the frontier engine works out for each position.
    pub load: Load,
    /// Its passes over the positions, once it has explored them.
    folds: Vec<Pass>,
    /// Whether the reference solver answers it too.
    pub has_reference: bool,
    /// Whether several ranks can share it.
    pub can_be_shared: bool,
}

/// How the engine with a bit for each position stands to a question: the dense one, or for lists the ordered one.
pub enum Fast {
    Holds(Holding),
    /// It cannot answer for this problem. The text is the rest of a sentence about it.
    Obstacle(String),
    /// Its cells are too small, and the frontier engine takes over even if it was asked for by name.
    Outrun,
    /// It never finds what this names.
    NeverFinds(&'static str),
    /// It finds that only on the CPU, and no other engine could take the GPU that was asked for.
    OnlyOnCpu(&'static str),
}

#[derive(Clone, Copy)]
enum Pass {
    /// One that finds the load, whose time depends on the device.
    Labelling,
    /// One that takes this many times as long as exploring.
    Taking(f64),
}

impl Question {
    /// Fails if the question has no meaning for the problem.
    pub(super) fn needs(&self, problem: &Problem, on_gpu: bool) -> Result<Needs> {
        if let Self::Teams(seatings) = self {
            check_sides(problem, seatings)?;
        }
        problem.check()?;
        if problem.game().is_ordered() {
            return Ok(self.needs_of_lists(problem, on_gpu));
        }

        let needs = |fast, load, folds| Needs {
            fast,
            load,
            folds,
            has_reference: false,
            can_be_shared: false,
        };
        let labels = |dense| needs(dense, Load::Labels, vec![Pass::Labelling]);
        let pairs = |dense| needs(dense, Load::Pairs, vec![Pass::Labelling]);

        let mut needs = match self {
            Self::Winner => {
                // The fingerprint takes a pass of its own, which unlike the others does not go by the moves.
                let moves = problem.rules.moves.len().clamp(12, 18) as f64;
                let folds = vec![Pass::Labelling, Pass::Taking(3.2 / moves)];
                let needs = needs(Fast::Holds(Holding::WINNER), Load::Labels, folds);
                Needs { has_reference: true, can_be_shared: true, ..needs }
            }
            Self::Teams(seatings) => {
                let contests = Tournament::new(seatings, u64::BITS).contests.len();
                needs(widest_sweep(seatings), Load::Labels, vec![Pass::Labelling; contests])
            }
            Self::Layers => {
                needs(by_depth(problem), Load::Labels, vec![Pass::Labelling, Pass::Taking(4.0)])
            }
            Self::UnlabelledLayers(LayersBy::Depth) => {
                let dense = match by_depth(problem) {
                    Fast::Holds(_) if on_gpu => cannot_do("this on a GPU"),
                    Fast::Holds(_) => Fast::Holds(Holding::Cells(CELL)),
                    other => other,
                };
                needs(dense, Load::Labels, vec![Pass::Taking(4.0)])
            }
            Self::UnlabelledLayers(_) => needs(Fast::Outrun, Load::Labels, Vec::new()),
            Self::LayersByPieces if problem.n() <= census::MAX_N => {
                labels(counting(Counting::Pieces))
            }
            Self::LayersByPieces | Self::Picture => labels(Fast::Holds(Holding::WINNER)),
            Self::Labels => labels(Fast::Holds(Holding::Labels)),
            Self::LayersByGrundy => pairs(values(problem, on_gpu, Holding::Cells(CELL))),
            Self::Values => pairs(values(problem, on_gpu, Holding::AllCells(CELL))),
            Self::Extremes => pairs(extremes(problem, on_gpu)),
            Self::Lengths => {
                let dense = Fast::NeverFinds("the number of games of each length");
                return Ok(needs(dense, Load::Lengths, vec![Pass::Taking(150.0)]));
            }
        };

        if let Some(what) = not_dense(problem).or_else(|| self.not_accelerated(problem, on_gpu)) {
            needs.fast = cannot_do(&what);
        }
        Ok(needs)
    }

    /// What the dense engine cannot do only because a turn may repeat its move.
    fn not_accelerated(&self, problem: &Problem, on_gpu: bool) -> Option<String> {
        let what = match self {
            _ if problem.variant() != Variant::Accelerated => return None,
            _ if on_gpu && !holds_inner_rays(&problem.rules) => "such long rows on a GPU",
            Self::Winner | Self::Labels | Self::Picture => return None,
            Self::LayersByPieces if problem.n() <= count::MAX_N_FOR_TURNS => return None,
            Self::Teams(seatings) if is_for_two(seatings) => return None,
            _ => "this",
        };
        Some(format!("{what} in the accelerated variant"))
    }

    /// The reference solver takes the place of the frontier engine.
    fn needs_of_lists(&self, problem: &Problem, on_gpu: bool) -> Needs {
        let by_place = |kept| Fast::Holds(Holding::Positions(Stored::ByPlace(kept)));
        let on_cpu = |kept, what| if on_gpu { Fast::OnlyOnCpu(what) } else { by_place(kept) };
        let mut folds = Vec::new();

        let fast = match self {
            _ if !problem.has_usual_start() => cannot_do("another start than the usual one"),
            Self::Winner | Self::Labels | Self::Picture => Fast::Holds(Holding::LISTS),
            Self::LayersByPieces => {
                folds.push(Pass::Taking(0.25));
                Fast::Holds(Holding::LISTS)
            }
            Self::Layers => {
                folds.push(Pass::Taking(60.0));
                by_place(PerList::Depths)
            }
            Self::Teams(seatings) if is_for_two(seatings) => Fast::Holds(Holding::LISTS),
            Self::Teams(seatings) => {
                let contests = Tournament::new(seatings, PLANES_AT_ONCE).contests;
                folds = vec![Pass::Taking(1.0); contests.len().saturating_sub(1)];
                let widest = contests.iter().map(|contest| contest.bytes()).max();
                on_cpu(PerList::Cell(widest.unwrap_or(1)), "the winners of teams")
            }
            Self::UnlabelledLayers(_) => on_cpu(PerList::Depths, "layers without labels"),
            Self::Values | Self::LayersByGrundy => on_cpu(PerList::Cell(2 * CELL), "Grundy values"),
            Self::Extremes => on_cpu(PerList::Cell(CELL), "the lengths of games"),
            Self::Lengths => on_cpu(PerList::Lengths, "the lengths of games"),
        };
        Needs { fast, load: Load::Labels, folds, has_reference: true, can_be_shared: false }
    }
}

impl Needs {
    /// About how long each pass takes, against the others. Empty if there is only one.
    pub fn passes(&self, problem: &Problem, question: &Question, holding: Holding) -> Vec<f64> {
        let on_gpu = match holding {
            Holding::Positions(Stored::Keys { on_gpu, .. }) => on_gpu,
            Holding::Positions(Stored::Label | Stored::ByPlace(_)) => false,
            Holding::LabelsAndCells(_) => return vec![1.0, 30.0],
            Holding::Window(_) if let Question::Teams(seatings) = question => {
                let contests = Tournament::new(seatings, PLANES_AT_ONCE).contests;
                return contests.iter().map(|contest| contest.bits().into()).collect();
            }
            Holding::Positions(Stored::Reference)
            | Holding::Window(_)
            | Holding::Labels
            | Holding::Cells(_)
            | Holding::AllCells(_) => return Vec::new(),
        };

        let labelling = if self.load == Load::Pairs || on_gpu { 2.0 } else { 0.75 };
        let rules = &problem.rules;
        let against_exploring = if rules.variant == Variant::Accelerated {
            // Exploring plays each move once, and folding plays it as often as a turn may.
            10.0
        } else if rules.game.is_two_sided() {
            // Exploring may start again with room for more terms.
            0.5
        } else {
            1.0
        };

        let folds = self.folds.iter().map(|fold| match fold {
            Pass::Labelling => labelling * against_exploring,
            Pass::Taking(time) => time * against_exploring,
        });
        [1.0].into_iter().chain(folds).collect()
    }
}

/// What the dense engine cannot do of a problem, whatever the question.
pub fn not_dense(problem: &Problem) -> Option<String> {
    let rules = &problem.rules;
    // A (c,k) game with so many moves is refused as too large, as it would be by any engine.
    let is_crowded = rules.game.rules().is_some() && !Plan::has_few_moves(rules);
    let crowded = || format!("more than {MAX_OUTER_MOVES} moves on terms past the third");
    slabs::obstacle(problem).or_else(|| is_crowded.then(crowded))
}

/// The usual start, if this is another one whose result the dense engine could find from that.
pub fn usual_to_sweep(problem: &Problem) -> Option<Problem> {
    let is_other = !problem.has_usual_start();
    let usual = is_other.then(|| Problem::new(problem.game(), problem.variant(), problem.n()))?;
    usual.ok().filter(|usual| not_dense(usual).is_none())
}

fn check_sides(problem: &Problem, seatings: &Seatings) -> Result<()> {
    let has_many_sides = |seating: &&Seating| seating.teams().iter().unique().count() > 2;
    if problem.game().is_misere()
        && let Some(seating) = seatings.iter().find(has_many_sides)
    {
        bail!(Input, "misère play says which of two sides loses, and {seating} has more sides");
    }
    Ok(())
}

/// Whether the labels of two players settle them all.
fn is_for_two(seatings: &Seatings) -> bool {
    Tournament::new(seatings, PLANES_AT_ONCE).contests == [Contest::TWO_PLAYERS]
}

fn cannot_do(what: &str) -> Fast {
    Fast::Obstacle(format!("cannot do {what}"))
}

fn counting(counting: Counting) -> Fast {
    Fast::Holds(Holding::Window(Purpose { counting: Some(counting), ..Purpose::WINNER }))
}

/// If the widest sweep fits, they all do.
fn widest_sweep(seatings: &Seatings) -> Fast {
    let contests = Tournament::new(seatings, PLANES_AT_ONCE).contests;
    let widest = contests.into_iter().max_by_key(|contest| contest.bits());
    let window = |contest| Holding::Window(Purpose { contest, counting: None });
    Fast::Holds(widest.map_or(Holding::WINNER, window))
}

fn by_depth(problem: &Problem) -> Fast {
    // The reversed game's depths have gaps, from n = 7 on.
    if problem.rules.is_reversed() || may_outlast(problem, u16::MAX) {
        return Fast::Obstacle(format!("counts depths only from n ones, and up to {}", u16::MAX));
    }
    if problem.n() <= census::MAX_N && depths::follow_from_counts(&problem.rules) {
        return counting(Counting::Depths);
    }

    // A second sweep then runs through the reversed game.
    match Problem::new(problem.game(), Variant::Reversed, problem.n()) {
        Ok(_) => Fast::Holds(Holding::LabelsAndCells(CELL)),
        Err(_) => Fast::Obstacle("counts depths only in games with one final position".into()),
    }
}

fn values(problem: &Problem, on_gpu: bool, holding: Holding) -> Fast {
    // A cell tells who wins as well, which halves its range.
    const TURNS: u16 = u16::MAX / 2;
    if on_gpu {
        cannot_do("this on a GPU")
    } else if may_outlast(problem, TURNS) {
        Fast::Obstacle(format!("keeps values only in games of up to {TURNS} turns"))
    } else {
        Fast::Holds(holding)
    }
}

fn extremes(problem: &Problem, on_gpu: bool) -> Fast {
    if on_gpu {
        cannot_do("this on a GPU")
    } else if may_outlast(problem, u16::MAX) {
        Fast::Outrun
    } else {
        Fast::Holds(Holding::Cells(CELL))
    }
}

/// Whether a game may be too long to count its turns up to this number. One that the dense engine
/// cannot plan stays with it, to be refused in its terms.
fn may_outlast(problem: &Problem, turns: u16) -> bool {
    problem.rules.length_bound(&problem.start) >= u128::from(turns - 1)
        && Plan::check_limits(&problem.rules).is_ok()
}
