//! Any figure of this crate as PDF or PNG. The fonts are built in, so it looks the same everywhere.
//! Text that they cannot draw is an error.

use super::{escape, stamp::Comment};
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

    let tree = usvg::Tree::from_str(svg, &options).map_err(fault)?;
    if let Some(lacking) = undrawable(tree.root()) {
        bail!(
            Input,
            "the fonts of PDF and PNG figures cannot draw {lacking:?}; give another `title`, or make an SVG"
        );
    }
    Ok(tree)
}

/// The first text for which no font has a glyph.
fn undrawable(group: &usvg::Group) -> Option<String> {
    group.children().iter().find_map(|node| match node {
        usvg::Node::Group(group) => undrawable(group),
        usvg::Node::Text(text) => {
            let mut glyphs = text.layouted().iter().flat_map(|span| &span.positioned_glyphs);
            glyphs.find(|glyph| glyph.id.0 == 0).map(|glyph| glyph.text.clone())
        }
        _ => None,
    })
}

/// Fails as a figure with this text in it would.
pub(super) fn check_text(text: &str) -> Result<()> {
    let text = format!(r#"<text font-family="sans-serif">{}</text>"#, escape::xml(text));
    parse(&format!(r#"<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9">{text}</svg>"#))
        .map(drop)
}

/// One page of the figure's size, with its fonts embedded.
pub fn pdf(svg: &str) -> Result<Vec<u8>> {
    let page = svg2pdf::PageOptions { dpi: 96.0 };
    let file = svg2pdf::to_pdf(&parse(svg)?, Default::default(), page).map_err(fault)?;
    Ok(Comment::Percent.apply(&file))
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
    Ok(Comment::PngChunk.apply(&pixels.encode_png().map_err(fault)?))
}
