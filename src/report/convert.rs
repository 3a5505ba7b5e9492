//! Any figure of this crate as PDF or PNG. The fonts are built in, so it looks the same everywhere.

use crate::error::{Error, Result, bail};
use resvg::{tiny_skia, usvg};
use std::fmt::Display;

const MAX_PIXELS: f32 = 2e8;

fn fault(why: impl Display) -> Error {
    Error::Check(format!("cannot convert the figure: {why}"))
}

fn parse(svg: &str) -> Result<usvg::Tree> {
    let mut options = usvg::Options::default();
    let fonts = options.fontdb_mut();
    fonts.load_font_data(dejavu::sans::regular().into());
    fonts.load_font_data(dejavu::sans_mono::regular().into());
    fonts.set_sans_serif_family("DejaVu Sans");
    usvg::Tree::from_str(svg, &options).map_err(fault)
}

/// One page of the figure's size, with its fonts embedded.
pub fn pdf(svg: &str) -> Result<Vec<u8>> {
    svg2pdf::to_pdf(&parse(svg)?, Default::default(), svg2pdf::PageOptions { dpi: 96.0 })
        .map_err(fault)
}

/// At the figure's size in pixels.
pub fn png(svg: &str) -> Result<Vec<u8>> {
    let tree = parse(svg)?;
    if tree.size().width() * tree.size().height() > MAX_PIXELS {
        bail!(TooLarge, "this figure has too many pixels for a PNG; set `size`");
    }
    let size = tree.size().to_int_size();
    let mut pixels =
        tiny_skia::Pixmap::new(size.width(), size.height()).ok_or_else(|| fault("it is empty"))?;
    resvg::render(&tree, tiny_skia::Transform::identity(), &mut pixels.as_mut());
    pixels.encode_png().map_err(fault)
}
