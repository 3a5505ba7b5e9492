//! What computed a result. A second run is a witness only if it is computed by something else.

use itertools::iproduct;
use serde::{Deserialize, Serialize};
use std::{
    fmt,
    sync::{Mutex, MutexGuard, PoisonError},
};

/// The method that solves a game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Engine {
    /// The fastest engine that can do the job
    #[default]
    Auto,
    /// One bit a position and only a window of them: the usual start, standard or reversed
    Dense,
    /// Stored keys: any start and any variant
    Frontier,
    /// A slow and obvious search, to check the others by
    Reference,
}

impl fmt::Display for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

/// An engine on a kind of device.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Method {
    pub engine: Engine,
    pub on_gpu: bool,
}

/// All that had a hand in a result. A run that resumes on another device has two.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Methods(pub Vec<Method>);

impl Methods {
    pub fn has_gpu(&self) -> bool {
        self.0.iter().any(|method| method.on_gpu)
    }
}

/// A result that does not say what computed it may have come from anything.
impl Default for Methods {
    fn default() -> Self {
        let engines = [Engine::Dense, Engine::Frontier, Engine::Reference];
        let all = iproduct!(engines, [false, true]);
        Self(all.map(|(engine, on_gpu)| Method { engine, on_gpu }).collect())
    }
}

/// Gathers the methods that one result really takes, whatever was planned for it.
#[derive(Default)]
pub struct Trail(Mutex<Taken>);

#[derive(Default)]
struct Taken {
    methods: Vec<Method>,
    latest: String,
}

impl Trail {
    /// For work that goes on from what these methods have done.
    pub fn after(Methods(methods): Methods) -> Self {
        Self(Mutex::new(Taken { methods, latest: String::new() }))
    }

    fn taken(&self) -> MutexGuard<'_, Taken> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn add(&self, method: Method, description: &str) {
        let mut taken = self.taken();
        // An engine uses nothing that another has found.
        taken.methods.retain(|&earlier| earlier.engine == method.engine && earlier != method);
        taken.methods.push(method);
        taken.latest = description.into();
    }

    pub fn methods(&self) -> Methods {
        Methods(self.taken().methods.clone())
    }

    /// The last method, in words.
    pub fn description(&self) -> String {
        self.taken().latest.clone()
    }
}
