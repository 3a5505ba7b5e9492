//! Flipped bits that the tests stage.

use std::sync::Mutex;

/// For each flip, how many more times a sweep labels before it, and a number that picks the bit. The greatest
/// number stands for a bit of the plan.
pub struct Mishap(pub Mutex<Vec<(usize, u64)>>);

impl Mishap {
    pub const fn none() -> Self {
        Self(Mutex::new(Vec::new()))
    }

    pub fn strikes(&self) -> Option<u64> {
        let mut flips = self.0.lock().unwrap();
        let (wait, _) = flips.last_mut()?;
        match wait.checked_sub(1) {
            Some(less) => *wait = less,
            None => return flips.pop().map(|(_, place)| place),
        }
        None
    }
}
