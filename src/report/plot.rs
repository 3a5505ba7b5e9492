//! Plots, as SVG.

use super::{
    escape,
    figure::Figure,
    palette::{BLACK, Colour, FIRST, GREY, SECOND},
    stamp::Comment,
};
use crate::{
    analysis::{layers::LayerCount, moments::Distribution},
    error::{Error, Result},
    game::{Layer, Player},
};
use itertools::Itertools;
use plotters::{
    coord::{
        Shift,
        ranged1d::{KeyPointHint, NoDefaultFormatting, ValueFormatter},
        types::RangedCoordf64,
    },
    element::DashedPathElement,
    prelude::*,
};
use std::ops::Range;

const FONT: &str = "sans-serif";
type Canvas<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Drawn = Result<(), Box<dyn std::error::Error>>;

#[derive(Clone, Copy)]
enum Mark {
    Line,
    Dashes,
    Bars,
    Dots,
}

struct Series {
    name: String,
    mark: Mark,
    colour: Colour,
    points: Vec<(f64, f64)>,
}

fn series(
    name: &str,
    mark: Mark,
    colour: Colour,
    points: impl IntoIterator<Item = (f64, f64)>,
) -> Series {
    Series { name: name.into(), mark, colour, points: points.into_iter().collect() }
}

/// The winning and losing positions in each layer. `index` says what a layer counts.
pub fn layers(title: &str, index: &str, layers: &[Layer], figure: &Figure) -> Result<String> {
    layer_counts(title, index, &layers.iter().map(LayerCount::from).collect_vec(), figure)
}

/// The same, or just the positions if they have no labels.
pub fn layer_counts(
    title: &str,
    index: &str,
    layers: &[LayerCount],
    figure: &Figure,
) -> Result<String> {
    let line = |name, colour, count: fn(&LayerCount) -> Option<u128>| {
        let points = layers.iter().map(|layer| Some((layer.index as f64, count(layer)? as f64)));
        Some(series(name, Mark::Line, colour, points.collect::<Option<Vec<_>>>()?))
    };
    let lines = [
        line("all", BLACK, |layer| Some(layer.states)),
        line("winning", FIRST, |layer| Some(layer.states - layer.losing?)),
        line("losing", SECOND, |layer| layer.losing),
    ];
    chart(figure, title, [index, "positions"], &lines.into_iter().flatten().collect_vec())
}

/// A distribution for some n, scaled to the mean 0 and the variance 1.
#[derive(Clone, Debug)]
pub struct Shape {
    n: u64,
    points: Vec<(f64, f64)>,
}

impl Shape {
    /// So many deviations are shown on each side, by so many points at most.
    const REACH: f64 = 4.0;
    const POINTS: usize = 300;

    /// `None` if it has only one value.
    pub fn new(n: u64, distribution: &Distribution) -> Option<Self> {
        let spacing = distribution.0.iter().tuple_windows().map(|(a, b)| b.0 - a.0).min()? as f64;
        let mean = distribution.mean();
        let deviation = distribution.variance().sqrt();
        let scaled = |&(at, chance)| ((at as f64 - mean) / deviation, chance * deviation / spacing);
        let seen =
            distribution.0.iter().map(scaled).filter(|(x, _)| x.abs() <= Self::REACH).collect_vec();
        let step = seen.len().div_ceil(Self::POINTS).max(1);
        Some(Self { n, points: seen.into_iter().step_by(step).collect() })
    }
}

/// Whether distributions have a limit, and whether that is normal. A larger n is darker.
pub fn shapes(title: &str, index: &str, shapes: &[Shape], figure: &Figure) -> Result<String> {
    const MOST_NAMED: usize = 5;
    let xs = (-100..=100).map(|step| f64::from(step) * Shape::REACH / 100.0);
    let normal = xs.map(|x| (x, (-x * x / 2.0).exp() / std::f64::consts::TAU.sqrt()));

    let last = shapes.len().saturating_sub(1);
    let named = (0..MOST_NAMED).map(|nth| nth * last / (MOST_NAMED - 1)).collect_vec();
    let lines = shapes.iter().sorted_by_key(|shape| shape.n).enumerate().map(|(nth, shape)| {
        let name = if named.contains(&nth) { format!("n = {}", shape.n) } else { String::new() };
        let shade = (200 * (last - nth) / last.max(1)) as u8;
        series(&name, Mark::Line, [shade; 3], shape.points.iter().copied())
    });

    let all = [series("normal", Mark::Dashes, BLACK, normal)].into_iter().chain(lines);
    let x_name = format!("{index}, in standard deviations from the mean");
    chart(figure, title, [&x_name, "density"], &all.collect_vec())
}

/// A histogram, with its Gaussian.
pub fn lengths(title: &str, lengths: &Distribution, figure: &Figure) -> Result<String> {
    // The tails would squeeze all that can be seen into a sliver.
    let peak = lengths.0.iter().map(|&(_, chance)| chance).fold(0.0, f64::max);
    let seen = lengths.0.iter().filter(|&&(_, chance)| chance >= peak * 1e-4);
    let bars =
        series("lengths", Mark::Bars, GREY, seen.map(|&(length, chance)| (length as f64, chance)));

    let (first, last) =
        bars.points.iter().map(|point| point.0).minmax().into_option().unwrap_or_default();
    let gaussian = lengths.gaussian();
    let xs = (0..=200).map(|i| first + (last - first) * f64::from(i) / 200.0);

    // In some games only every second or third length occurs.
    let spacing =
        lengths.0.iter().tuple_windows().map(|(a, b)| b.0 - a.0).min().unwrap_or(1) as f64;
    let name = format!("Gaussian, mean {:.2}, variance {:.2}", lengths.mean(), lengths.variance());
    let fitted = (last > first)
        .then(|| series(&name, Mark::Line, BLACK, xs.map(|x| (x, spacing * gaussian(x)))));
    chart(figure, title, ["length", "probability"], &[bars].into_iter().chain(fitted).collect_vec())
}

/// Who wins at each n, and Player 1's running share.
pub fn winners(title: &str, winners: &[(u64, Player)], figure: &Figure) -> Result<String> {
    chart(figure, title, ["n", "share of Player 1"], &winner_series(winners))
}

/// The same with a line at 1/φ, to which the share in the reversed Fibonacci game is conjectured to tend.
pub fn reversed_winners(title: &str, winners: &[(u64, Player)], figure: &Figure) -> Result<String> {
    let (first, last) = winners.iter().map(|&(n, _)| n).minmax().into_option().unwrap_or_default();
    let limit = (5f64.sqrt() - 1.0) / 2.0;

    let mut all = winner_series(winners);
    all.push(series("1/φ", Mark::Dashes, BLACK, [first, last].map(|n| (n as f64, limit))));
    chart(figure, title, ["n", "share of Player 1"], &all)
}

fn winner_series(winners: &[(u64, Player)]) -> Vec<Series> {
    let winners = winners.iter().copied().sorted_by_key(|&(n, _)| n).dedup().collect_vec();
    let won = |player, y| {
        winners.iter().filter(move |won| won.1 == player).map(move |won| (won.0 as f64, y))
    };
    let share = winners.iter().zip(1..).scan(0.0, |wins, (&(n, winner), count)| {
        *wins += f64::from(winner == Player::One);
        Some((n as f64, *wins / f64::from(count)))
    });

    vec![
        series("Player 1 wins", Mark::Dots, FIRST, won(Player::One, 1.0)),
        series("Player 2 wins", Mark::Dots, SECOND, won(Player::Two, 0.0)),
        series("Player 1's running share", Mark::Line, BLACK, share),
    ]
}

/// One bar for each name, on a logarithmic scale.
pub fn rates(title: &str, rates: &[(String, f64)], figure: &Figure) -> Result<String> {
    render(figure, (900, 130 + 48 * rates.len() as u32), |canvas| {
        let (least, most) =
            rates.iter().map(|(_, rate)| rate.log10()).minmax().into_option().unwrap_or_default();
        let left = (least - 0.2).floor();
        let rows = rates.len() as f64;
        let mut chart = frame(canvas, figure.title(title))
            .build_cartesian_2d(Axis::whole(left..most.ceil().max(left + 1.0)), 0.0..rows)?;
        let power = |x: &f64| format!("1e{x}");
        let mut mesh = chart.configure_mesh();

        mesh.disable_y_mesh()
            .disable_y_axis()
            .max_light_lines(0)
            .bold_line_style(RGBColor(225, 225, 225));
        mesh.x_label_formatter(&power)
            .label_style(font(canvas, 16.0))
            .x_desc("positions a second")
            .draw()?;
        for ((name, rate), row) in rates.iter().zip(0..) {
            let top = rows - f64::from(row);
            let label =
                format!("{}: {rate:.2e}", escape::line(name).chars().take(100).collect::<String>());
            chart.draw_series([Rectangle::new(
                [(left, top - 0.5), (rate.log10(), top - 0.9)],
                colour(GREY).filled(),
            )])?;
            chart.draw_series([Text::new(label, (left, top - 0.18), font(canvas, 16.0))])?;
        }
        Ok(())
    })
}

fn colour([red, green, blue]: Colour) -> RGBColor {
    RGBColor(red, green, blue)
}

fn render(
    figure: &Figure,
    usual: (u32, u32),
    draw: impl FnOnce(&Canvas<'_>) -> Drawn,
) -> Result<String> {
    let size = figure.size.map_or(usual, |size| (size.width as u32, size.height as u32));
    let mut svg = String::new();
    let canvas = SVGBackend::with_string(&mut svg, size).into_drawing_area();
    let drawn = canvas
        .fill(&WHITE)
        .map_err(Into::into)
        .and_then(|()| draw(&canvas))
        .and_then(|()| Ok(canvas.present()?));
    drop(canvas);
    drawn.map_err(|error| Error::Check(format!("cannot draw the plot: {error}")))?;
    Ok(Comment::Xml.apply_to_text(&svg))
}

/// Lengths shrink with a narrow figure, but only to what can still be read in print.
fn scaled(canvas: &Canvas<'_>, length: f64) -> f64 {
    (length * (f64::from(canvas.dim_in_pixel().0) / 900.0).max(0.85)).round()
}

fn font(canvas: &Canvas<'_>, size: f64) -> (&'static str, f64) {
    (FONT, scaled(canvas, size))
}

fn frame<'a, 'b>(canvas: &'a Canvas<'b>, title: &str) -> ChartBuilder<'a, 'static, SVGBackend<'b>> {
    let mut builder = ChartBuilder::on(canvas);
    if !title.is_empty() {
        let fitting = 2.0 * f64::from(canvas.dim_in_pixel().0) / title.chars().count() as f64;
        builder.caption(escape::line(title), (FONT, scaled(canvas, 22.0).min(fitting)));
    }
    builder
        .margin(scaled(canvas, 12.0))
        .margin_right(scaled(canvas, 32.0))
        .x_label_area_size(scaled(canvas, 48.0));
    builder
}

/// An axis on which every tick has a label.
struct Axis {
    range: RangedCoordf64,
    is_whole: bool,
    /// There are no ticks beyond these.
    first: f64,
    last: f64,
}

impl Axis {
    fn whole(range: Range<f64>) -> Self {
        Self { first: 0.0, last: range.end, range: range.into(), is_whole: true }
    }
}

impl Ranged for Axis {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, limit: (i32, i32)) -> i32 {
        self.range.map(value, limit)
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        let all = self
            .range
            .key_points(hint)
            .into_iter()
            .filter(|at| (self.first - 1e-12..=self.last).contains(at));
        let whole = |at: f64| ((at - at.round()).abs() < 1e-6).then(|| at.round() + 0.0);
        all.filter_map(|at| if self.is_whole { whole(at) } else { Some(at.abs()) }).collect()
    }

    fn range(&self) -> Range<f64> {
        self.range.range()
    }
}

impl ValueFormatter<f64> for Axis {
    fn format(value: &f64) -> String {
        tick(value)
    }
}

fn tick(value: &f64) -> String {
    let digits =
        |value: f64| format!("{value:.6}").trim_end_matches('0').trim_end_matches('.').to_owned();
    match value.abs().log10().floor() {
        power if power >= 6.0 => format!("{}e{power}", digits(value / 10f64.powf(power))),
        _ => digits(*value + 0.0),
    }
}

fn chart(
    figure: &Figure,
    title: &str,
    [x_name, y_name]: [&str; 2],
    all: &[Series],
) -> Result<String> {
    let points = || all.iter().flat_map(|series| &series.points);
    let (left, right) = points().map(|point| point.0).minmax().into_option().unwrap_or_default();
    let top = points().map(|point| point.1).fold(1e-9, f64::max);
    let counts_things = y_name == "positions";
    let margin = if left < 0.0 { 0.0 } else { 1.0 };
    let named = all.iter().filter(|series| !series.name.is_empty()).count();
    render(figure, (900, 520), |canvas| {
        // The space above the data holds the legend.
        let (width, height) = canvas.dim_in_pixel();
        let legend = scaled(canvas, 30.0 + 21.0 * named as f64);
        let inside = (f64::from(height) - scaled(canvas, 100.0)).max(legend);
        let room = 1.0 / (1.0 - legend / inside).max(0.4);
        let mut chart = frame(canvas, figure.title(title))
            .y_label_area_size(scaled(canvas, 80.0))
            .build_cartesian_2d(
                Axis { first: left.min(0.0), ..Axis::whole(left - margin..right + margin) },
                Axis {
                    range: (-0.02 * top..room * top).into(),
                    is_whole: counts_things,
                    first: 0.0,
                    last: 1.1 * top,
                },
            )?;

        let mut mesh = chart.configure_mesh();
        mesh.max_light_lines(0)
            .bold_line_style(RGBColor(225, 225, 225))
            .label_style(font(canvas, 16.0));

        let whole = |x: &f64| x.to_string();
        mesh.x_labels((width / 80).max(4) as usize).x_label_formatter(&whole);
        mesh.x_desc(x_name).y_desc(y_name).draw()?;
        for Series { name, mark, colour: rgb, points } in all {
            let ink = colour(*rgb);
            let points = points.iter().copied();
            let drawn = match mark {
                Mark::Line => chart.draw_series(LineSeries::new(points, ink.stroke_width(2)))?,
                Mark::Dashes => {
                    chart.draw_series(DashedLineSeries::new(points, 6, 5, ink.stroke_width(1)))?
                }
                Mark::Dots => {
                    chart.draw_series(points.map(|point| Circle::new(point, 2, ink.filled())))?
                }
                Mark::Bars => chart
                    .draw_series(points.map(|(x, y)| {
                        Rectangle::new([(x - 0.4, 0.0), (x + 0.4, y)], ink.filled())
                    }))?,
            };

            if name.is_empty() {
                continue;
            }
            let drawn = drawn.label(name);
            match mark {
                Mark::Dashes => drawn
                    .legend(move |(x, y)| DashedPathElement::new([(x, y), (x + 18, y)], 6, 5, ink)),
                Mark::Line => drawn.legend(move |(x, y)| {
                    PathElement::new([(x, y), (x + 18, y)], ink.stroke_width(3))
                }),
                Mark::Dots => drawn.legend(move |(x, y)| Circle::new((x + 9, y), 4, ink.filled())),
                Mark::Bars => drawn.legend(move |(x, y)| {
                    Rectangle::new([(x, y - 4), (x + 18, y + 4)], ink.filled())
                }),
            };
        }

        let mut legend = chart.configure_series_labels();
        Ok(legend
            .position(SeriesLabelPosition::UpperRight)
            .label_font(font(canvas, 16.0))
            .background_style(WHITE)
            .draw()?)
    })
}
