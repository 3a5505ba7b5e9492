//! JSON that is to be verified. Whatever a reader would pass over, someone else might believe.

use serde::{
    Deserialize, Deserializer,
    de::{Error, MapAccess, SeqAccess, Visitor},
};
use serde_json::Value;
use std::{collections::HashSet, fmt};

/// These are left out where they would be null or false.
const OPTIONAL: [&str; 5] = ["rules", "misere", "ordered", "moves", "up_to"];

/// Refuses a key that is given twice, of which `serde_json` would keep the last.
pub fn parse(text: &str) -> serde_json::Result<Value> {
    serde_json::from_str::<NoRepeats>(text)?;
    serde_json::from_str(text)
}

/// The first thing that is stated and is not among what was understood, as a phrase.
pub fn unread(stated: &Value, understood: &Value) -> Option<String> {
    let place = first_difference(stated, understood)?;
    Some(format!(
        "it has {}, which is unknown or does not go with the rest",
        place.trim_start_matches('.')
    ))
}

fn first_difference(stated: &Value, understood: &Value) -> Option<String> {
    match (stated, understood) {
        (Value::Object(stated), Value::Object(understood)) => {
            stated.iter().find_map(|(key, value)| {
                let says_nothing = matches!(value, Value::Null | Value::Bool(false));
                let place = match understood.get(key) {
                    Some(known) => first_difference(value, known)?,
                    None if says_nothing && OPTIONAL.contains(&&**key) => return None,
                    None => String::new(),
                };
                Some(format!(".{}{place}", key.escape_debug()))
            })
        }
        (Value::Array(stated), Value::Array(understood)) if stated.len() == understood.len() => {
            stated.iter().zip(understood).enumerate().find_map(|(nth, (value, known))| {
                first_difference(value, known).map(|place| format!("[{nth}]{place}"))
            })
        }
        _ => (stated != understood).then(String::new),
    }
}

struct NoRepeats;

impl<'de> Deserialize<'de> for NoRepeats {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self)
    }
}

macro_rules! accept {
    ($($visit:ident($($type:ty)?)),*) => {
        $(fn $visit<E>(self $(, _: $type)?) -> Result<Self, E> { Ok(self) })*
    };
}

impl<'de> Visitor<'de> for NoRepeats {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("JSON")
    }

    accept!(
        visit_unit(),
        visit_bool(bool),
        visit_u64(u64),
        visit_i64(i64),
        visit_f64(f64),
        visit_str(&str)
    );

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Self, A::Error> {
        while items.next_element::<Self>()?.is_some() {}
        Ok(self)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<Self, A::Error> {
        let mut keys = HashSet::new();
        while let Some((key, Self)) = fields.next_entry::<String, Self>()? {
            if let Some(key) = keys.replace(key) {
                return Err(A::Error::custom(format!("the key {key:?} is given twice")));
            }
        }
        Ok(self)
    }
}
