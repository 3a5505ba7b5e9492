//! A list with a position on each line, or a table with a column of them, as an editor or a spreadsheet saves it.

use crate::{
    Bytes, Error, Result,
    error::{At, bail},
};
use itertools::Either;
use std::io::Read;

const MAX_BYTES: Bytes = Bytes(256 << 20);
const MAX_LINE: Bytes = Bytes(1 << 20);
const LINE_ENDS: [char; 7] = ['\n', '\r', '\u{b}', '\u{c}', '\u{85}', '\u{2028}', '\u{2029}'];

/// With LF at the end of each line.
pub fn read(input: impl Read, memory: Bytes) -> Result<String> {
    // The text is held up to four times over while its line ends are made alike.
    let most = MAX_BYTES.0.min(memory.0 / 4);
    let mut bytes = Vec::new();
    input.take(most + 1).read_to_end(&mut bytes).at("standard input")?;
    if bytes.len() as u64 > MAX_BYTES.0 {
        bail!(TooLarge, "standard input passes the limit of {MAX_BYTES}; give it in parts");
    }
    if bytes.len() as u64 > most {
        bail!(
            TooLarge,
            "standard input outgrew the memory budget of {memory}; raise `memory`, or give it in parts"
        );
    }

    let (text, _, is_garbled) = encoding_rs::UTF_8.decode(&bytes);
    let text = text.replace("\r\n", "\n").replace(LINE_ENDS, "\n");
    if is_garbled {
        let sound = text.lines().take_while(|line| !line.contains(char::REPLACEMENT_CHARACTER));
        bail!(Input, "line {} is not UTF-8 text; save the list as that", sound.count() + 1);
    }
    Ok(text)
}

/// The text of each position, with its line's number.
pub fn entries(text: &str) -> impl Iterator<Item = (usize, Result<String>)> {
    match [b',', b';', b'\t'].into_iter().find_map(|delimiter| column(text, delimiter)) {
        Some(cells) => Either::Left(cells),
        None => Either::Right(lines(text).map(|(number, line)| (number, line.map(String::from)))),
    }
}

/// The cells under the head `position`, if the text is a table with that and other heads.
fn column(text: &str, delimiter: u8) -> Option<impl Iterator<Item = (usize, Result<String>)>> {
    let mut format = csv::ReaderBuilder::new();
    format.delimiter(delimiter).has_headers(false).flexible(true).trim(csv::Trim::All);
    let rows = format.from_reader(text.as_bytes()).into_records();
    let rows = rows.map(|row| row.expect("any text is a table of uneven rows"));
    let mut rows = rows.filter(|row| row.iter().any(|cell| !cell.is_empty()));

    let is_remark =
        |row: &csv::StringRecord| row[0].starts_with('#') && !row.as_slice().contains('\n');
    let heads = rows.find(|row| !is_remark(row))?;
    let has_others = heads.iter().filter(|head| !head.is_empty()).count() > 1;
    let index = heads.iter().position(is_head).filter(|_| has_others)?;

    Some(rows.filter_map(move |row| {
        // A whole row may start like a remark too, with a spreadsheet's #N/A.
        let cell = match row.len() == heads.len() {
            true => one_column(&row[index]).map(String::from),
            false if is_remark(&row) => return None,
            false => Err(Error::Input("it does not have a cell for each column's head".into())),
        };
        Some((row.position().map_or(0, |place| place.line() as usize), cell))
    }))
}

fn lines(text: &str) -> impl Iterator<Item = (usize, Result<&str>)> {
    // A spreadsheet pads a row with empty cells.
    let is_padding = |c: char| c.is_whitespace() || c == ',' || c == ';';
    let lines = text.lines().map(move |line| line.trim_matches(is_padding));
    let is_entry = move |&(_, line): &(usize, &str)| {
        let cell = line.trim_matches(|c| is_padding(c) || c == '"');
        !cell.is_empty() && !cell.starts_with('#') && !is_head(cell)
    };
    (1..).zip(lines).filter(is_entry).map(|(number, line)| (number, one_column(line)))
}

/// A column that was cut from the program's own output has its head.
fn is_head(cell: &str) -> bool {
    ["position", "positions"].iter().any(|head| cell.trim().eq_ignore_ascii_case(head))
}

fn one_column(line: &str) -> Result<&str> {
    if line.len() as u64 > MAX_LINE.0 {
        bail!(TooLarge, "it passes the limit of {MAX_LINE}");
    }

    let is_plain_list = line.chars().all(|c| c.is_ascii_digit() || c == '\t' || c == ' ');
    let has_more_cells = line.contains('\t') && !is_plain_list
        || line.starts_with('"') && !line.ends_with('"')
        || line.trim_matches('"').contains('"')
        || line.replace(r"\;", "").contains(';')
        || line.split(',').any(is_head);

    if has_more_cells {
        bail!(
            Input,
            "it has more than one column; give the positions alone, or under the head position"
        );
    }
    Ok(line)
}
