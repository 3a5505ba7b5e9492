//! The file readers, given damaged bytes.

use super::{
    checkpoint::{Folder, Saved},
    game::StoredGame,
    table::{Header, Table, verify},
};
use crate::{Error, Variant, runtime::SILENT, testing::seeded};
use proptest::{prelude::*, sample::Index};
use std::fs;

const TABLE: &[u8] = include_bytes!("../../tests/data/table-v1.bin");
const CHECKPOINT: &[u8] = include_bytes!("../../tests/data/checkpoint-v1.bin");

fn damaged(sound: &'static [u8]) -> impl Strategy<Value = Vec<u8>> {
    let overwritten = (any::<Index>(), any::<bool>(), prop::collection::vec(1..=255u8, 1..9))
        .prop_map(move |(at, early, noise)| {
            let mut bytes = sound.to_vec();
            let at = at.index(if early { 200 } else { sound.len() });
            for (byte, noise) in bytes[at..].iter_mut().zip(noise) {
                *byte ^= noise;
            }
            bytes
        });

    let cut = any::<Index>().prop_map(move |length| sound[..length.index(sound.len())].to_vec());
    let extended =
        prop::collection::vec(any::<u8>(), 1..99).prop_map(move |more| [sound, &more].concat());
    prop_oneof![4 => overwritten, 1 => cut, 1 => extended]
}

fn verify_bytes(bytes: &[u8]) -> crate::Result<u64> {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, bytes).unwrap();
    verify(&Table::open(file.path())?, None, &SILENT)
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn a_damaged_table_is_refused(bytes in damaged(TABLE)) {
        prop_assert!(matches!(verify_bytes(&bytes), Err(Error::Check(_))));
    }

    /// A header with a sound checksum can still lie, and must not cost time or memory.
    #[test]
    fn a_false_header_is_refused(c in prop_oneof![0..4u32, any::<u32>(), 1..70_000u32], k in prop_oneof![0..4u32, any::<u32>()], (bits, n) in (0..64u32, any::<u64>())) {
        let header = Header { game: StoredGame { c, k, rules: None, misere: false, ordered: false }, n: n >> bits, variant: Variant::Reversed, ..Header::decode(&TABLE[..4096]).unwrap() };
        prop_assert!(matches!(verify_bytes(&[&header.encode(), &TABLE[4096..]].concat()), Err(Error::Check(_))));
    }

    #[test]
    fn a_damaged_checkpoint_is_refused(bytes in damaged(CHECKPOINT), resealed: bool) {
        let folder = tempfile::tempdir()?;
        let mut bytes = bytes;
        // With its digest made good, the damage reaches the code behind the check.
        if let Some(body) = bytes.len().checked_sub(32).filter(|_| resealed) {
            let digest = blake3::hash(&bytes[..body]);
            bytes[body..].copy_from_slice(digest.as_bytes());
        }
        fs::write(folder.path().join("latest.ckpt"), &bytes)?;
        match Folder::open(folder.path(), |_| ()) {
            Ok((_, saved)) => prop_assert!(resealed && saved.unwrap().header.len() < bytes.len()),
            Err(error) => prop_assert!(matches!(error, Error::Check(_) | Error::Input(_))),
        }
    }
}

#[test]
fn the_undamaged_table_verifies() {
    assert_eq!(verify_bytes(TABLE).unwrap(), 1489);
}

#[test]
fn a_header_never_gets_the_window_of_a_later_save() {
    let place = tempfile::tempdir().unwrap();
    let (mut folder, _) = Folder::open(place.path(), |_| ()).unwrap();
    folder.take_over().unwrap();
    let by_name = folder.save("first", |out| out.write(&[1, 2])).unwrap();
    let checked = Saved::check(by_name.path()).unwrap();

    folder.save("later", |out| out.write(&[3, 4])).unwrap();
    assert_eq!(checked.payload().unwrap().read(2).unwrap(), [1, 2]);
    assert!(matches!(by_name.payload(), Err(Error::Input(why)) if why.contains("another run")));
}
