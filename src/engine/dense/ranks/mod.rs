//! How ranks share a sweep: which of them owns a group, and how labels pass between them.

pub mod exchange;
pub mod stripes;
