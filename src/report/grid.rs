//! Pictures with a coloured cell for each pair of two things, as SVG.

use super::{
    escape,
    figure::Figure,
    palette::{self, Colour, FIRST, NO_WINNER, SECOND, hex},
    stamp::Comment,
};
use crate::{analysis::map::Map, game::Seating};
use itertools::Itertools;

/// Lengths are in pixels.
const FONT: f64 = 15.0;
const CHARACTER: f64 = 0.62 * FONT;
const LINE: f64 = 26.0;
const LARGEST_CELL: f64 = 28.0;

struct Grid<'a> {
    title: &'a str,
    /// Across, and then up.
    axes: [Axis; 2],
    /// From the bottom. A cell is an index into the legend.
    rows: Vec<Vec<usize>>,
    legend: Vec<(String, Colour)>,
}

struct Axis {
    name: String,
    /// One for each cell.
    labels: Vec<String>,
    /// Whether some labels may be left out.
    is_numeric: bool,
}

impl Axis {
    fn numeric(name: String, numbers: impl Iterator<Item = u64>) -> Self {
        Self { name, labels: numbers.map(|number| number.to_string()).collect(), is_numeric: true }
    }

    fn label_width(&self) -> f64 {
        CHARACTER * self.labels.iter().map(String::len).max().unwrap_or(0) as f64
    }

    /// Whole pixels, so that a period in the cells is not blurred.
    fn cell(&self, room: f64) -> f64 {
        (room / self.labels.len() as f64).floor().clamp(1.0, LARGEST_CELL)
    }

    /// The middles of the cells that get a label, which must lie so far `apart`.
    fn ticks(&self, cell: f64, apart: f64) -> impl Iterator<Item = (f64, &String)> {
        let mut strides =
            (0..9).flat_map(|power| [1, 2, 5].map(|digit| digit * 10usize.pow(power)));
        let stride =
            strides.find(|&stride| !self.is_numeric || stride as f64 * cell >= apart).unwrap_or(1);
        let is_round =
            |label: &String| label.parse().is_ok_and(|number: usize| number.is_multiple_of(stride));
        let first = self.labels.iter().take(stride).position(is_round).unwrap_or(0);
        let all = self.labels.iter().enumerate().skip(first).step_by(stride);
        all.map(move |(nth, label)| ((nth as f64 + 0.5) * cell, label))
    }
}

/// Who wins over two counts.
pub fn map(map: &Map, figure: &Figure) -> String {
    let axis = |term: u64, cells: usize| match term {
        0 => Axis { name: String::new(), labels: vec![String::new()], is_numeric: true },
        _ => Axis::numeric(format!("copies of {term}"), 0..cells as u64),
    };
    let axes = [axis(map.axes[0], map.rows[0].len()), axis(map.axes[1], map.rows.len())];
    let cells = |row: &Vec<_>| {
        row.iter().map(|&winner| Option::map_or(winner, 2, |player| player as usize)).collect()
    };
    let legend = [
        ("the player to move wins", FIRST),
        ("the player to move loses", SECOND),
        ("not reached", NO_WINNER),
    ];
    let legend = legend.map(|(name, colour)| (name.into(), colour)).into();
    Grid { title: &map.title, axes, rows: map.rows.iter().map(cells).collect(), legend }.svg(figure)
}

/// The winner of each seating, as [`Solver::teams`](crate::Solver::teams) names it, at each n.
pub fn teams(
    title: &str,
    seatings: &[Seating],
    winners: &[(u64, Vec<Option<String>>)],
    figure: &Figure,
) -> String {
    let by_n = winners.iter().sorted().dedup().collect_vec();
    let seen = by_n.iter().flat_map(|(_, teams)| teams).flatten();
    let teams = seen.sorted_by_key(|&name| (name.len(), name)).dedup().collect_vec();
    let cell = |winner: Option<&String>| {
        teams.iter().position(|&team| Some(team) == winner).unwrap_or(teams.len())
    };
    let row = |nth: usize| {
        by_n.iter().map(|(_, teams)| cell(teams.get(nth).and_then(Option::as_ref))).collect()
    };
    let labels = seatings.iter().rev().map(Seating::to_string).collect();
    let axes = [
        Axis::numeric("n".into(), by_n.iter().map(|&&(n, _)| n)),
        Axis { name: "seats".into(), labels, is_numeric: false },
    ];
    // A team has the colour that it has in a tree, whichever others win here.
    let colour = |team: &String| {
        let nth = seatings
            .iter()
            .find_map(|seating| seating.team_names().iter().position(|own| own == team));
        palette::of_side(nth.unwrap_or(0))
    };
    let legend = teams.iter().map(|team| (format!("{team} wins"), colour(team)));
    let legend = legend.chain([("none wins".into(), NO_WINNER)]).collect();
    Grid { title, axes, rows: (0..seatings.len()).rev().map(row).collect(), legend }.svg(figure)
}

fn text(x: f64, y: f64, attributes: &str, text: &str) -> String {
    format!(r#"<text x="{x}" y="{y}" {attributes}>{}</text>"#, escape::xml(text))
}

impl Grid<'_> {
    /// The runs of one kind of cell, with a cell as the unit.
    fn path(&self, kind: usize) -> String {
        let row = |(y, row): (usize, &Vec<usize>)| {
            let runs = row
                .chunk_by(|a, b| a == b)
                .scan(0, |x, run| Some((std::mem::replace(x, *x + run.len()), run)));
            runs.filter(|(_, run)| run[0] == kind)
                .map(|(x, run)| format!("M{x} {y}h{0}v1h-{0}z", run.len()))
                .join("")
        };
        self.rows.iter().rev().enumerate().map(row).join("")
    }

    fn svg(&self, figure: &Figure) -> String {
        let [across, up] = &self.axes;
        let title = figure.title(self.title);
        let left = (40.0 + up.label_width()).round();
        let right = 24.0;
        let foot = 56.0;
        let [wide, high] = figure.size.map_or([1020.0, 800.0], |size| [size.width, size.height]);
        let mut cell = [across.cell(wide - left - right), up.cell(high - 3.0 * LINE - foot)];

        cell = if up.is_numeric {
            [cell[0].min(cell[1]); 2]
        } else {
            [cell[0], cell[1].max(FONT + 3.0)]
        };
        let [columns, rows] = [0, 1].map(|axis| cell[axis] * self.axes[axis].labels.len() as f64);
        let width = (left + right + columns.max(260.0))
            .max(CHARACTER * title.chars().count() as f64 + 16.0)
            .round();

        let mut lines = vec![text(width / 2.0, 22.0, r#"font-size="16""#, title)];
        let mut x = left;
        let mut y = if title.is_empty() { 8.0 } else { 8.0 + LINE };
        let mut paths = Vec::new();
        for (kind, (name, colour)) in self.legend.iter().enumerate() {
            let path = self.path(kind);
            let fill = hex(*colour);
            let room = 36.0 + CHARACTER * name.len() as f64;
            if !path.is_empty() {
                (x, y) = if x > left && x + room > width { (left, y + LINE) } else { (x, y) };
                lines.push(format!(
                    r##"<rect x="{x}" y="{y}" width="16" height="16" fill="#{fill}"/>"##
                ));
                lines.push(text(x + 22.0, y + 13.0, r#"text-anchor="start""#, name));
                paths.push(format!(r##"<path fill="#{fill}" d="{path}"/>"##));
                x += room.round();
            }
        }

        let top = y + LINE;
        let bottom = y + LINE + rows;
        lines.push(format!(
            r#"<g transform="translate({left} {top}) scale({} {})" shape-rendering="crispEdges">{}</g>"#,
            cell[0], cell[1], paths.join("\n")
        ));

        let mut strokes = format!("M{left} {top}v{rows}h{columns}");
        for (x, label) in across.ticks(cell[0], across.label_width() + 18.0) {
            strokes += &format!("M{} {bottom}v5", left + x);
            lines.push(text(left + x, bottom + 21.0, "", label));
        }

        for (y, label) in up.ticks(cell[1], LINE) {
            strokes += &format!("M{left} {}h-5", bottom - y);
            lines.push(text(left - 8.0, bottom - y + 5.0, r#"text-anchor="end""#, label));
        }

        lines.push(format!(r#"<path d="{strokes}" fill="none" stroke="black"/>"#));
        lines.push(text(left + columns / 2.0, bottom + 45.0, "", &across.name));
        lines.push(text(-top - rows / 2.0, 20.0, r#"transform="rotate(-90)""#, &up.name));
        let style = format!(r#"font-family="sans-serif" font-size="{FONT}" text-anchor="middle""#);
        let head = figure.svg_head(width, bottom + foot, &style);
        Comment::Xml.apply_to_text(&format!("{head}\n{}\n</svg>\n", lines.join("\n")))
    }
}
