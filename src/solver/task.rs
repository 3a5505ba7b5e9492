//! The questions that a job can ask: those whose answers a checkpoint holds.

use crate::{
    analysis::{layers, teams, winner},
    engine::journal::{JobId, Journal, Outcome},
    error::Result,
    game::{LayersBy, Problems, Seatings},
    router::{Question, Route},
    store::table::Target,
};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Task {
    Winners,
    Teams(Seatings),
    Layers(LayersBy),
}

impl Task {
    pub fn of(question: &Question) -> Option<Self> {
        let by = [LayersBy::Depth, LayersBy::Pieces, LayersBy::Grundy];
        match question {
            Question::Winner => Some(Self::Winners),
            Question::Teams(seatings) => Some(Self::Teams(seatings.clone())),
            _ => by.map(Self::Layers).into_iter().find(|task| task.question() == *question),
        }
    }

    pub fn question(&self) -> Question {
        match self {
            Self::Winners => Question::Winner,
            Self::Teams(seatings) => Question::Teams(seatings.clone()),
            &Self::Layers(by) => by.into(),
        }
    }

    pub fn id(&self, problems: &Problems) -> JobId {
        let id = JobId::new(problems);
        match self {
            Self::Winners => id,
            Self::Teams(seatings) => JobId { seats: Some(seatings.to_string()), ..id },
            &Self::Layers(by) => JobId { layers: Some(by), ..id },
        }
    }

    pub fn answer(
        &self,
        route: Route,
        journal: Option<&mut Journal>,
        table: Option<&Target>,
    ) -> Result<Outcome> {
        match self {
            Self::Winners => winner::solve(route, journal, table).map(Outcome::Solution),
            Self::Teams(seatings) => teams::teams(route, seatings, journal).map(Outcome::Teams),
            &Self::Layers(by) => layers::layers(route, by, journal).map(Outcome::Layers),
        }
    }
}
