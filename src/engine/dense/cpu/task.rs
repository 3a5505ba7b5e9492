//! What a kernel needs to label a strip.

use super::{children::Children, pairing::Pairing, strip::Strip};
use crate::engine::dense::plan::GroupId;

pub struct Task<'a, 'b> {
    pub groups: &'a [GroupId],
    pub pairing: &'a Pairing,
    pub children: &'a mut Children<'b>,
    pub out: &'a mut Output,
}

pub struct Output {
    pub labels: Strip,
    /// By link.
    pub rays: Vec<Strip>,
}
