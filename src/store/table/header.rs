//! The first 4 KiB of a table: what it is a table of, and what the run found.

use crate::{
    error::bail,
    game::{Fingerprint, Game, Player, Rules, Solution, Variant},
    store::game::StoredGame,
};
use serde::{Deserialize, Serialize};

pub const SIZE: usize = 4096;
pub const MAGIC: &[u8; 8] = b"ZECKTABL";
/// What a table starts with until it is whole.
pub const CLAIM_MAGIC: &[u8; 8] = b"ZECKPART";
/// The one that is written. Versions differ only in which games their headers can name.
const VERSION: u32 = 2;
/// The room that the rules may take, as JSON.
const RULES_BYTES: usize = 2560;
const TEXT: std::ops::Range<usize> = 12..SIZE - blake3::OUT_LEN;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Header {
    #[serde(flatten)]
    pub game: StoredGame,
    pub variant: Variant,
    pub n: u64,
    pub winner: u64,
    pub states: u64,
    pub edges: u64,
    pub losing: u64,
    pub fingerprint: String,
    pub program: String,
    /// The format has this key. It is left empty, so that the tables of one job are identical.
    pub device: String,
}

impl Header {
    pub fn check_room(game: Game) -> crate::Result<()> {
        if serde_json::Value::from(game.rules()).to_string().len() > RULES_BYTES {
            bail!(
                TooLarge,
                "a table has room for rules of {RULES_BYTES} bytes, without comments and spaces"
            );
        }
        Ok(())
    }

    pub fn new(rules: &Rules, solution: &Solution) -> Self {
        let Solution { n, winner, states, edges, losing, fingerprint } = *solution;
        Self {
            game: StoredGame::new(&rules.game),
            variant: rules.variant,
            n,
            winner: winner.number(),
            states,
            edges,
            losing,
            fingerprint: fingerprint.to_string(),
            program: crate::PROGRAM.into(),
            device: String::new(),
        }
    }

    /// `None` if the winner or the fingerprint makes no sense.
    pub fn solution(&self) -> Option<Solution> {
        let Self { n, states, edges, losing, .. } = *self;
        let winner = [Player::One, Player::Two].into_iter().find(|p| p.number() == self.winner)?;
        let fingerprint = Fingerprint(u64::from_str_radix(&self.fingerprint, 16).ok()?);
        Some(Solution { n, winner, states, edges, losing, fingerprint })
    }

    pub fn encode(&self) -> Vec<u8> {
        let text = serde_json::to_vec(self).expect("a header is plain data");
        let mut bytes = [MAGIC, &VERSION.to_le_bytes()[..], &text].concat();
        bytes.resize(TEXT.end, b' ');
        [&bytes[..], blake3::hash(&bytes).as_bytes()].concat()
    }

    /// An error is a phrase to follow the file's name.
    pub fn decode(bytes: &[u8]) -> Result<Self, String> {
        if bytes.starts_with(CLAIM_MAGIC) {
            return Err("is an unfinished table: its run is still going, or was stopped".into());
        }
        if !bytes.starts_with(MAGIC) {
            return Err("is not a whole table of labels, such as `save` writes".into());
        }
        if !is_sealed(bytes) {
            return Err("is damaged: its header's checksum is wrong".into());
        }
        match u32::from_le_bytes([bytes[8], bytes[9], bytes[10], bytes[11]]) {
            1..=VERSION => serde_json::from_slice(&bytes[TEXT])
                .map_err(|error| format!("has a malformed header: {error}")),
            version => Err(format!("has format version {version}; it needs a newer zeckgame")),
        }
    }
}

/// Whether a header has its checksum.
pub fn is_sealed(bytes: &[u8]) -> bool {
    bytes.len() == SIZE && blake3::hash(&bytes[..TEXT.end]) == bytes[TEXT.end..]
}
