//! Pictures, kept as SVG in `assets/` and embedded in the binary.

use resvg::{tiny_skia, usvg};

use super::egui::{self, ColorImage, TextureHandle, TextureOptions};

/// A square SVG picture. White takes a tint, and a vehicle faces right.
#[derive(Clone, Copy, Debug, Eq)]
pub struct Art {
    name: &'static str,
    svg: &'static str,
}

/// Embeds `assets/NAME.svg` of the calling package as an [`Art`](crate::view::Art).
#[macro_export]
macro_rules! art {
    ($name:literal) => {
        $crate::view::Art::new(
            $name,
            include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/", $name, ".svg")),
        )
    };
}

impl Art {
    /// A picture with a name that no other has.
    pub const fn new(name: &'static str, svg: &'static str) -> Self {
        Self { name, svg }
    }

    /// Premultiplied pixels, `side` on a side.
    pub(super) fn rasterise(self, side: u32) -> tiny_skia::Pixmap {
        let tree =
            usvg::Tree::from_str(self.svg, &usvg::Options::default(), &usvg::Resolvers::default());
        let tree =
            tree.unwrap_or_else(|error| panic!("the art `{}` is not SVG: {error}", self.name));
        let mut pixmap = tiny_skia::Pixmap::new(side, side).expect("the side is not zero");
        let scale = side as f32 / tree.size().width();
        resvg::render(&tree, tiny_skia::Transform::from_scale(scale, scale), &mut pixmap.as_mut());
        pixmap
    }

    /// The picture as a widget, `side` points on a side and sharp at any interface scale.
    pub fn image(self, context: &egui::Context, side: f32) -> egui::Image<'static> {
        let pixels = (side * context.pixels_per_point()).ceil().clamp(1.0, 512.0) as u32;
        let id = egui::Id::new((self.name, pixels));
        let texture =
            context.data(|data| data.get_temp::<TextureHandle>(id)).unwrap_or_else(|| {
                let image = ColorImage::from_rgba_premultiplied(
                    [pixels as usize; 2],
                    self.rasterise(pixels).data(),
                );
                let texture = context.load_texture(self.name, image, TextureOptions::LINEAR);
                context.data_mut(|data| data.insert_temp(id, texture.clone()));
                texture
            });
        egui::Image::new((texture.id(), egui::Vec2::splat(side)))
    }
}

impl PartialEq for Art {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl std::hash::Hash for Art {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.name.hash(state);
    }
}

/// Art that several worlds use.
#[expect(missing_docs, reason = "each is named for what it shows")]
pub mod shapes {
    use super::Art;

    pub const BURST: Art = art!("burst");
    pub const CAR_BODY: Art = art!("car-body");
    pub const CAR_LAMPS: Art = art!("car-lamps");
    pub const COMPLYING: Art = art!("complying");
    pub const DISC: Art = art!("disc");
    pub const GLOW: Art = art!("glow");
    pub const INFRINGING: Art = art!("infringing");
    pub const RING: Art = art!("ring");
    pub const TREE: Art = art!("tree");
}

/// Icons for buttons and badges.
#[expect(missing_docs, reason = "each is named for what it shows")]
pub mod icons {
    use super::Art;

    pub const BACK: Art = art!("icons/back");
    pub const BAD: Art = art!("icons/bad");
    pub const CHEVRON: Art = art!("icons/chevron");
    pub const CLOSE: Art = art!("icons/close");
    pub const DICE: Art = art!("icons/dice");
    pub const EDIT: Art = art!("icons/edit");
    pub const GOOD: Art = art!("icons/good");
    pub const NEUTRAL: Art = art!("icons/neutral");
    pub const PAUSE: Art = art!("icons/pause");
    pub const PIN: Art = art!("icons/pin");
    pub const PLAY: Art = art!("icons/play");
    pub const POWER: Art = art!("icons/power");
    pub const RECORD: Art = art!("icons/record");
    pub const RESTART: Art = art!("icons/restart");
    pub const STEP: Art = art!("icons/step");
}
