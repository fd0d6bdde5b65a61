//! The straight lines on a page, which part the cells of a table.

use std::ops::Range;

use hayro::kurbo::{Line, Point};

use super::glyph::leveller;

/// So many lines are looked at for one question, which keeps a drawing from taking quadratic time.
const MOST_TRIED: usize = 512;

/// Level and upright lines, each kind in the order of its position.
pub(super) struct Rules {
    level: Vec<Rule>,
    upright: Vec<Rule>,
}

struct Rule {
    position: f64,
    from: f64,
    to: f64,
}

impl Rules {
    /// As text with this turn sees them.
    pub(super) fn new(lines: &[Line], turn: i16) -> Self {
        let (mut level, mut upright) = (Vec::new(), Vec::new());
        let rule = |position, one: f64, other: f64| Rule {
            position,
            from: one.min(other),
            to: one.max(other),
        };
        for Line { p0, p1 } in
            lines.iter().filter(|_| turn % 90 == 0).map(|line| leveller(turn) * *line)
        {
            if (p0.y - p1.y).abs() < 1.0 {
                level.push(rule(p0.y, p0.x, p1.x));
            } else if (p0.x - p1.x).abs() < 1.0 {
                upright.push(rule(p0.x, p0.y, p1.y));
            }
        }
        level.sort_by(|one, other| one.position.total_cmp(&other.position));
        upright.sort_by(|one, other| one.position.total_cmp(&other.position));
        Self { level, upright }
    }

    /// Whether a line stands between this point and `right`.
    pub(super) fn stands_between(&self, left: Point, right: f64) -> bool {
        crossing(&self.upright, left.x, right, left.y).is_some()
    }

    /// Whether a line lies between this point and `bottom`.
    pub(super) fn lies_between(&self, top: Point, bottom: f64) -> bool {
        self.lying_between(top, bottom).is_some()
    }

    /// Where the highest such line starts and ends.
    pub(super) fn lying_between(&self, top: Point, bottom: f64) -> Option<Range<f64>> {
        crossing(&self.level, top.y, bottom, top.x).map(|rule| rule.from..rule.to)
    }
}

fn crossing(rules: &[Rule], low: f64, high: f64, across: f64) -> Option<&Rule> {
    let between = rules[rules.partition_point(|rule| rule.position < low)..]
        .iter()
        .take_while(|rule| rule.position <= high);
    between.take(MOST_TRIED).find(|rule| (rule.from..=rule.to).contains(&across))
}
