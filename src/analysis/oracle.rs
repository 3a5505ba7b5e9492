//! Who wins from given positions, and how.

use crate::{
    engine::{
        Solver,
        dense::{
            labels::{Labels, address},
            plan::Plan,
            window::Window,
        },
        frontier::{Direction, Graph, Solved},
        options::Engine,
        route::{Route, Work},
    },
    error::{Result, bail},
    game::{Problem, Rules, Turn, count},
    store::table::Table,
};
use itertools::Itertools;

/// Knows the label of every position that one problem's start reaches.
pub enum Oracle {
    Frontier(Solved),
    Dense(Labels),
    Grundy(Graph, Vec<u32>),
    Table(Table),
}

impl Oracle {
    pub fn is_losing(&self, counts: &[u64]) -> Result<bool> {
        Ok(match self {
            Self::Frontier(solved) => solved.losing[solved.graph.index_of(counts)],
            Self::Dense(labels) => labels.is_losing(counts),
            Self::Grundy(..) => self.grundy(counts) == Some(0),
            Self::Table(table) => table.is_losing(counts)?,
        })
    }

    pub fn grundy(&self, counts: &[u64]) -> Option<u32> {
        match self {
            Self::Grundy(graph, values) => Some(values[graph.index_of(counts)]),
            _ => None,
        }
    }

    pub fn winning_turns(&self, rules: &Rules, counts: &[u64]) -> Result<Vec<Turn>> {
        let judged = rules
            .turns(counts)
            .map(|turn| Ok(self.is_losing(&rules.after(counts, turn))?.then_some(turn)));
        judged.filter_map(Result::transpose).collect()
    }

    /// A winning turn if there is one, or else the first.
    pub fn best_turn(&self, rules: &Rules, counts: &[u64]) -> Result<Option<Turn>> {
        Ok(self.winning_turns(rules, counts)?.into_iter().chain(rules.turns(counts)).next())
    }
}

impl Solver {
    pub(crate) fn oracle(&self, problem: &Problem) -> Result<Oracle> {
        self.pool.install(|| {
            let route = self.choose(problem, Work::Sweep)?;
            if route.engine != Engine::Dense {
                return self.solve_frontier(problem, &route).map(Oracle::Frontier);
            }
            let at_least = |rules: &Rules| count::positions_at_least(rules) / 8.0;
            let plan = self.plan_within_memory(problem, at_least, |plan| {
                Labels::bytes(plan) / 4 * 5 + plan.bytes()
            })?;
            self.keep_labels(problem, plan, &route).map(Oracle::Dense)
        })
    }

    /// A position's Grundy value is the least that none of its children has.
    pub(crate) fn grundy_oracle(&self, problem: &Problem) -> Result<Oracle> {
        self.pool.install(|| {
            let route = self.frontier_route(problem, "Grundy values")?;
            let least_missing =
                |children: &[&u64]| (0..).find(|value| !children.contains(&value)).unwrap_or(0);
            let (graph, values) =
                self.fold_and_keep(problem, &route, least_missing, |&value| value as u32)?;
            Ok(Oracle::Grundy(graph, values))
        })
    }

    /// For what only the frontier engine can find.
    pub(super) fn frontier_route(&self, problem: &Problem, what: &str) -> Result<Route> {
        if !matches!(self.options.engine, Engine::Auto | Engine::Frontier) {
            bail!(Input, "only the frontier engine finds {what}");
        }
        let gpu = self.insists_on_gpu().then(|| self.gpu()).transpose()?;
        let route = Route::new(Engine::Frontier, gpu);
        self.announce(problem, &route).map(|()| route)
    }

    /// Folds a problem's graph from the children up, and keeps something of every value.
    pub(super) fn fold_and_keep<Kept: Clone + Default>(
        &self,
        problem: &Problem,
        route: &Route,
        value: impl Fn(&[&u64]) -> u64 + Sync,
        keep: impl Fn(&u64) -> Kept,
    ) -> Result<(Graph, Vec<Kept>)> {
        let resources = self.resources(route)?;
        let graph = Graph::expand(problem, resources)?;
        let resources = resources.less(&graph, size_of::<Kept>())?;
        let mut kept = vec![Kept::default(); graph.len()];
        self.observer.begin(problem, Some(graph.len() as u64));
        graph.fold(Direction::FromChildren, resources, value, |first, values| {
            kept[first..].iter_mut().zip(values).for_each(|(kept, value)| *kept = keep(value));
        })?;
        Ok((graph, kept))
    }

    pub(super) fn keep_labels(
        &self,
        problem: &Problem,
        plan: Plan,
        route: &Route,
    ) -> Result<Labels> {
        let mut route = route.clone();
        let budget = self.budget(&problem.rules, &mut route)?;
        let budget = self.settle_device(&plan, budget, &mut route);
        let (budget, mut groups) = (self.begin(problem, budget, &mut route)?, Window::new(&plan));
        let mut keep = |id, labels| {
            groups.insert(id, labels);
            Ok(())
        };
        self.run(problem, &plan, budget, &route).solve(None, Some(&mut keep))?;
        Ok(Labels { plan, groups })
    }

    /// Whether each of some reachable positions is losing. Needs no more memory than `solve`.
    pub(crate) fn losing_among(
        &self,
        problem: &Problem,
        positions: &[Vec<u64>],
    ) -> Result<Vec<bool>> {
        self.pool.install(|| {
            let mut route = self.choose(problem, Work::Sweep)?;
            if route.engine != Engine::Dense {
                let oracle = self.oracle(problem)?;
                return positions.iter().map(|counts| oracle.is_losing(counts)).collect();
            }
            let (plan, budget) = self.plan(problem, &mut route)?;
            let budget = self.begin(problem, budget, &mut route)?;
            let addresses = positions.iter().map(|counts| address(&plan, counts)).enumerate();
            let wanted =
                addresses.map(|(index, (id, word, bit))| (id, (index, word, bit))).into_group_map();
            let mut losing = vec![false; positions.len()];
            self.run(problem, &plan, budget, &route).solve(
                None,
                Some(&mut |id, labels: Vec<u32>| {
                    for &(index, word, bit) in wanted.get(&id).into_iter().flatten() {
                        losing[index] = labels[word] >> bit & 1 == 1;
                    }
                    Ok(())
                }),
            )?;
            Ok(losing)
        })
    }
}
