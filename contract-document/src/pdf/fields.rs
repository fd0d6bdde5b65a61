//! What is filled into a form. Its values count, since their drawing may be missing or out of date.

use hayro::hayro_syntax::object::{self, Array, Dict, Name, Object};
use hayro::hayro_syntax::page::Page;
use hayro::kurbo::{Affine, Point, Rect};

use super::glyph::{self, Glyph};

/// Of more fields on one page, only the drawings are read.
const MOST_FIELDS: usize = 4000;

/// How far up a field may inherit from. Parents can form a circle.
const MOST_PARENTS: usize = 16;

/// As many characters of a value are read, since many fields can share one.
const LONGEST_VALUE: usize = 10_000;

/// The size in points that values are laid out at.
const SIZE: f64 = 10.0;

/// The flags of an annotation that is not shown.
const HIDDEN: u32 = 1 << 1 | 1 << 5;

const PASSWORD: u32 = 1 << 13;
const PUSH_BUTTON: u32 = 1 << 16;

/// The glyphs that the annotations drew, with the values of the fields in place of theirs.
pub(super) fn filled_in(page: &Page<'_>, transform: Affine, mut drawn: Vec<Glyph>) -> Vec<Glyph> {
    let annotations = page
        .raw()
        .get::<Array<'_>>("Annots")
        .into_iter()
        .flat_map(|list| list.filter_iter::<Dict<'_>>().collect::<Vec<_>>());
    let mut written = Vec::new();
    for field in annotations
        .filter(|field| field.get::<u32>("F").unwrap_or(0) & HIDDEN == 0)
        .take(MOST_FIELDS)
    {
        let (Some(value), Some([left, bottom, right, top])) =
            (value(&field).or_else(|| typed_note(&field)), field.get::<[f64; 4]>("Rect"))
        else {
            continue;
        };
        let area = transform.transform_rect_bbox(Rect::new(left, bottom, right, top));
        let is_inside = |glyph: &Glyph| area.inflate(1.0, 1.0).contains(glyph.origin);
        // A drawing may add to its value, as "$1,200.00" does to 1200, and is then what people see.
        let shown: String =
            drawn.iter().filter(|glyph| is_inside(glyph)).map(|glyph| glyph.character).collect();
        if !is_formatted(&shown, &value) {
            drawn.retain(|glyph| !is_inside(glyph));
            written.extend(laid_out(&value, area));
        }
    }
    drawn.extend(written);
    drawn
}

/// Whether `shown` is the number `value` with separators, and perhaps with a currency.
fn is_formatted(shown: &str, value: &str) -> bool {
    let read_with = |mark: char| {
        // The other mark parts thousands, so 12.00 is not 1200.
        let groups = shown.split(if mark == '.' { ',' } else { '.' }).skip(1);
        let mut lengths =
            groups.map(|group| group.chars().take_while(char::is_ascii_digit).count());
        lengths.all(|length| matches!(length, 0 | 3)).then_some(())?;
        let kept = shown.chars().filter(|own| own.is_ascii_digit() || [mark, '-'].contains(own));
        kept.collect::<String>().replace(mark, ".").parse::<f64>().ok()
    };
    let number = value.parse::<f64>().ok().filter(|_| shown.contains(['.', ',']));
    number.is_some() && [read_with('.'), read_with(',')].contains(&number)
}

/// What was typed onto the page, if the file leaves it to the viewer to draw.
fn typed_note(annotation: &Dict<'_>) -> Option<String> {
    let is_undrawn = annotation.get::<Name<'_>>("Subtype").as_deref() == Some(b"FreeText")
        && !annotation.contains_key("AP");
    annotation.get("Contents").filter(|_| is_undrawn).as_ref().map(text)
}

fn text(string: &object::String<'_>) -> String {
    glyph::text_string(string.as_bytes()).chars().take(LONGEST_VALUE).collect()
}

fn value(field: &Dict<'_>) -> Option<String> {
    let lineage =
        std::iter::successors(Some(field.clone()), |field| field.get("Parent")).take(MOST_PARENTS);
    let lineage: Vec<_> = lineage.collect();
    let inherited = |key| lineage.iter().find_map(|field| field.get::<Object<'_>>(key));
    let flags = lineage.iter().find_map(|field| field.get::<u32>("Ff")).unwrap_or(0);

    match &*inherited("FT")?.into_name()? {
        b"Btn" if flags & PUSH_BUTTON == 0 => {
            let state = field.get::<Name<'_>>("AS").or_else(|| inherited("V")?.into_name());
            let is_ticked = state.is_some_and(|state| !matches!(&*state, b"Off" | b""));
            Some(if is_ticked { "☒" } else { "☐" }.to_owned())
        }
        b"Tx" if flags & PASSWORD == 0 => inherited("V")?.into_string().as_ref().map(text),
        b"Ch" => {
            let chosen = inherited("V")?.into_string()?;
            // An option is a text, or a pair of a stored value and the text that is shown for it.
            let pairs = inherited("Opt")
                .and_then(Object::into_array)
                .into_iter()
                .flat_map(|list| list.filter_iter::<Array<'_>>().collect::<Vec<_>>());
            let shown = pairs
                .map(|pair| pair.iter::<object::String<'_>>().take(2).collect::<Vec<_>>())
                .find_map(|pair| match &pair[..] {
                    [stored, shown] if stored.as_bytes() == chosen.as_bytes() => {
                        Some(shown.clone())
                    }
                    _ => None,
                });
            Some(text(&shown.unwrap_or(chosen)))
        }
        _ => None,
    }
}

/// On one line, in the middle of a low field and at the top of a high one.
fn laid_out(value: &str, area: Rect) -> impl Iterator<Item = Glyph> + use<> {
    let baseline = (area.center().y + SIZE / 3.0).min(area.y0 + SIZE * 1.5);
    let natural: f64 = value.chars().map(|_| SIZE / 2.0).sum();
    let width = natural.min(area.width() - 2.0).max(1.0);
    Glyph {
        character: ' ',
        origin: Point::new(area.x0 + 1.0, baseline),
        turn: 0,
        width,
        size: SIZE,
        tag: None,
    }
    .spelling(value)
}
