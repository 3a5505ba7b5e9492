//! The order in which threads label a *pass*: a run of steps.
//!
//! Step by step, a group's children would have left the cache long before it reads them. So a pass is
//! cut into *columns*, each a range of remainders, and a thread takes one column through all the steps.
//! Most moves keep the remainder, and find their children among those that this thread has just made
//! or read.
//!
//! ```text
//!              columns, in the order in which threads take them →
//! last step    ████████████████▓▓··················     █ done
//!              ██████████████████··················     ▓ what two threads are labelling
//!              ██████████████████▓▓················     · yet to do
//! first step   ████████████████████················
//! ```
//!
//! This needs every move that stays within the pass to lead to the same column or an earlier one. Under
//! narrow weights the splits, which lead to one side, are short, and the combines, which lead to the
//! other, are long. So a pass is as tall as the shortest of those.

use super::cuts::{ENOUGH_SLABS, enough_work, work};
use crate::engine::dense::plan::{Plan, links::Hop};
use itertools::Itertools;
use std::{
    ops::Range,
    sync::{Condvar, Mutex, MutexGuard, PoisonError},
};

/// How far a hop leads towards the columns that are taken first.
fn lead(plan: &Plan, hop: Hop) -> i64 {
    if plan.rules.is_reversed() { -hop.remainder } else { hop.remainder }
}

/// The most steps in a pass.
pub fn greatest_height(plan: &Plan) -> usize {
    let to_later_columns = plan.links.hops.iter().filter(|&&hop| lead(plan, hop) < 0);
    to_later_columns.map(|hop| hop.age).min().unwrap_or(1)
}

/// The greatest age at which a later column reads an earlier one.
pub fn lag(plan: &Plan) -> usize {
    let to_earlier_columns = plan.links.hops.iter().filter(|&&hop| lead(plan, hop) > 0);
    to_earlier_columns.map(|hop| hop.age).max().unwrap_or(0)
}

pub struct Wavefront {
    steps: Range<usize>,
    /// The remainders of each, in the order in which they are taken.
    columns: Vec<Range<i64>>,
    /// The most that a move changes the remainder.
    reach: u64,
    threads: usize,
    board: Mutex<Board>,
    progress: Condvar,
}

/// How far the columns have got.
struct Board {
    /// For each column, the first step that it has yet to finish.
    next_steps: Vec<usize>,
    /// The columns that are neither finished nor in a thread's hands, the earliest last.
    idle: Vec<usize>,
    waiting_threads: usize,
    is_abandoned: bool,
}

impl Wavefront {
    pub fn new(plan: &Plan, steps: Range<usize>, threads: usize) -> Self {
        // One step shows how the work lies. A column is to have a strip for each residue.
        let sample = plan.groups(steps.start.midpoint(steps.end - 1)).collect_vec();
        let residues = u64::from(plan.shapes.third);
        let enough = enough_work(work(plan, &sample) / residues, threads) * residues;

        let mut edges = vec![i64::MIN];
        let mut work = 0;
        let mut slabs = 0;
        for (&id, &next) in sample.iter().tuple_windows() {
            work += plan.work(id).time;
            slabs += u64::from(plan.group(id).slabs);
            if work >= enough && slabs >= ENOUGH_SLABS * residues {
                edges.push(plan.group(next).remainder.into());
                work = 0;
                slabs = 0;
            }
        }
        edges.push(i64::MAX);

        let mut columns =
            edges.into_iter().tuple_windows().map(|(from, to)| from..to).collect_vec();
        if !plan.rules.is_reversed() {
            columns.reverse();
        }

        let board = Board {
            next_steps: vec![steps.start; columns.len()],
            idle: (0..columns.len()).rev().collect(),
            waiting_threads: 0,
            is_abandoned: false,
        };
        Self {
            steps,
            columns,
            reach: plan.links.reach(),
            threads,
            board: board.into(),
            progress: Condvar::new(),
        }
    }

    /// The most threads that can have work at once.
    pub fn width(&self) -> usize {
        self.columns.len().min(self.threads)
    }

    /// Each thread calls this. `work` gets a step and a range of remainders, once the columns just before
    /// that range have finished the step before.
    pub fn join<E>(
        &self,
        mut work: impl FnMut(usize, Range<i64>) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut hand = Hand { wavefront: self, column: None };
        while let Some((column, step)) = hand.next() {
            work(step, self.columns[column].clone())?;
        }
        Ok(())
    }

    fn board(&self) -> MutexGuard<'_, Board> {
        self.board.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn is_ready(&self, board: &Board, column: usize) -> bool {
        let own = &self.columns[column];
        let is_near = |&earlier: &usize| {
            let other = &self.columns[earlier];
            other.start.max(own.start).abs_diff(other.end.min(own.end)) < self.reach
        };
        let mut near = (0..column).rev().take_while(is_near);
        near.all(|earlier| board.next_steps[earlier] >= board.next_steps[column])
    }
}

/// The column that one thread is working on.
struct Hand<'a> {
    wavefront: &'a Wavefront,
    column: Option<usize>,
}

impl Hand<'_> {
    /// Notes that a step is done, and finds the next. A thread keeps to its column until that is finished
    /// or has caught up with a slower thread. It then takes the earliest one that can go on.
    fn next(&mut self) -> Option<(usize, usize)> {
        let wavefront = self.wavefront;
        let mut board = wavefront.board();
        if let Some(column) = self.column {
            board.next_steps[column] += 1;
            if board.waiting_threads > 0 {
                wavefront.progress.notify_all();
            }

            if board.next_steps[column] < wavefront.steps.end {
                if wavefront.is_ready(&board, column) {
                    return Some((column, board.next_steps[column]));
                }
                let place = board.idle.partition_point(|&other| other > column);
                board.idle.insert(place, column);
            }
            self.column = None;
        }

        while !board.idle.is_empty() && !board.is_abandoned {
            if let Some(place) =
                board.idle.iter().rposition(|&column| wavefront.is_ready(&board, column))
            {
                let column = board.idle.remove(place);
                self.column = Some(column);
                return Some((column, board.next_steps[column]));
            }
            board.waiting_threads += 1;
            board = wavefront.progress.wait(board).unwrap_or_else(PoisonError::into_inner);
            board.waiting_threads -= 1;
        }
        None
    }
}

impl Drop for Hand<'_> {
    /// A thread that fails leaves its column unfinished, so the others must not wait for it.
    fn drop(&mut self) {
        if self.column.is_some() {
            let mut board = self.wavefront.board();
            board.is_abandoned = true;
            self.wavefront.progress.notify_all();
        }
    }
}
