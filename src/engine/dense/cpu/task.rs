//! What a kernel needs to label one group.

use super::{builder::Builder, pairing::Pairing, reader::Reader};
use crate::engine::dense::plan::GroupId;

pub struct Task<'a, 'b> {
    pub id: GroupId,
    pub pairing: &'b Pairing,
    /// One for each link that leads anywhere from this group.
    pub readers: &'b mut [Reader<'a>],
    pub out: &'b mut Builder,
}
