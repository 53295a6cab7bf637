//! One value against another, so that what is out of line shows at a glance.

use maud::{Markup, html};
use rustc_hash::FxHashSet;

use crate::ide::words::count;

/// How far apart two names must stand, in percent of the plot's width and height.
const LABEL_ROOM: (f64, f64) = (40.0, 8.0);
/// About so many lines cross an even scale.
const STEPS: f64 = 5.0;

pub struct Plot<'a> {
    pub up: Axis<'a>,
    pub across: Axis<'a>,
    /// What a dot stands for.
    pub noun: &'a str,
    /// What a hollow dot means.
    pub hollow: &'a str,
}

#[derive(Clone, Copy)]
pub struct Axis<'a> {
    pub label: &'a str,
    /// Each step is ten times the last, since a dragon has a thousand times a bug's hit points.
    pub is_by_tens: bool,
}

pub struct Point {
    pub name: String,
    /// The element that a click leads to.
    pub row: String,
    pub across: i32,
    pub up: i32,
    pub is_hollow: bool,
    /// Among those of the game. It is drawn on top.
    pub is_mods_own: bool,
}

struct Scale {
    is_by_tens: bool,
    /// The value at each line, from the first to the last.
    steps: Vec<f64>,
}

impl Scale {
    fn around(axis: Axis, values: impl Iterator<Item = i32> + Clone) -> Self {
        let least = f64::from(values.clone().min().unwrap_or(1).max(1));
        let most = f64::from(values.max().unwrap_or(1).max(1));
        let steps = if axis.is_by_tens {
            let powers = least.log10().floor() as i32..=most.log10().floor() as i32 + 1;
            powers.map(|power| 10_f64.powi(power)).collect()
        } else {
            let step = round_step(most / STEPS);
            let lines = 0..=(most / step).ceil() as i32;
            lines.map(|line| f64::from(line) * step).collect()
        };
        Self {
            is_by_tens: axis.is_by_tens,
            steps,
        }
    }

    /// A value below the first line stands on it, as 0 does on a scale by tens.
    fn percent_at(&self, value: f64) -> f64 {
        let spread = |value: f64| {
            if self.is_by_tens {
                value.log10()
            } else {
                value
            }
        };
        let (first, last) = (self.steps[0], self.steps[self.steps.len() - 1]);
        100.0 * (spread(value.max(first)) - spread(first)) / (spread(last) - spread(first))
    }
}

/// 1, 2, 5, 10, 20 and so on: the first that is no less than `least`.
fn round_step(least: f64) -> f64 {
    let power = 10_f64.powf(least.max(1.0).log10().floor());
    let mut steps = [1.0, 2.0, 5.0].into_iter().map(|factor| factor * power);
    steps.find(|&step| step >= least).unwrap_or(10.0 * power)
}

impl Plot<'_> {
    /// "Damage against level".
    pub fn title(&self) -> String {
        format!(
            "{} against {}",
            self.up.label,
            self.across.label.to_lowercase()
        )
    }

    /// `total` also counts those whose values are unknown.
    pub fn draw(&self, points: &[Point], total: usize) -> Markup {
        if points.is_empty() {
            return html! {};
        }
        let across = Scale::around(self.across, points.iter().map(|point| point.across));
        let up = Scale::around(self.up, points.iter().map(|point| point.up));
        let mut taken = FxHashSet::default();
        let mut dots = Vec::new();
        for point in points {
            if taken.insert((point.across, point.up, point.is_hollow, point.is_mods_own)) {
                let (x, height) = (
                    across.percent_at(point.across.into()),
                    up.percent_at(point.up.into()),
                );
                dots.push(Dot {
                    point,
                    x,
                    y: 100.0 - height,
                });
            }
        }
        dots.sort_by_key(|dot| dot.point.is_mods_own);
        html! {
            figure.plot {
                (self.caption(points, total))
                svg role="img" aria-label={ (self.title()) ". The table below has these values." } {
                    @for &value in &across.steps {
                        @let x = percent(across.percent_at(value));
                        line x1=(x) x2=(x) y2="100%" {}
                        text.across x=(x) y="100%" dy="16" { (value) }
                    }
                    @for &value in &up.steps {
                        @let y = percent(100.0 - up.percent_at(value));
                        line y1=(y) y2=(y) x2="100%" {}
                        text.up y=(y) dx="-8" dy="4" { (value) }
                    }
                    @for Dot { point, x, y } in &dots {
                        circle.hollow[point.is_hollow].mods[point.is_mods_own] cx=(percent(*x)) cy=(percent(*y)) r=(if point.is_mods_own { 6 } else { 4 }) data-to=(point.row) {
                            title { (point.name) }
                        }
                    }
                    @for (Dot { point, x, y }, is_crowded) in named(&dots) {
                        text.name.left[*x > 50.0].crowded[is_crowded] x=(percent(*x)) y=(percent(*y)) dy="-7" data-to=(point.row) { (point.name) }
                    }
                }
            }
        }
    }

    fn caption(&self, points: &[Point], total: usize) -> Markup {
        html! {
            figcaption {
                b { (self.up.label) } " (up) against " b { (self.across.label.to_lowercase()) } " (across). "
                "A click on a dot leads to the first " (self.noun) " with those values."
                @if points.iter().any(|point| point.is_hollow) { " A hollow dot is " (self.hollow) "." }
                @if points.iter().any(|point| point.is_mods_own) { " The large dots are the mod's own." }
                @if points.len() < total {
                    " Left out: " (count(total - points.len(), self.noun)) " with unknown values."
                }
            }
        }
    }
}

/// In percent from the left, and from the top.
struct Dot<'a> {
    point: &'a Point,
    x: f64,
    y: f64,
}

/// Those at the edges of the cloud, as far as their names have room.
/// With each stands whether it shares its line with an earlier one, which a phone has no room for.
fn named<'d, 'a>(dots: &'d [Dot<'a>]) -> Vec<(&'d Dot<'a>, bool)> {
    // The highest, the rightmost, then much of one for little of the other.
    let directions = [(0.0, 1.0), (1.0, 0.0), (-1.0, 1.0), (1.0, -1.0)];
    let mut named: Vec<(&Dot, bool)> = Vec::new();
    for (right, up) in directions {
        let distance = |dot: &Dot| right * dot.x - up * dot.y;
        // From the back, so that of equal ones the first is named.
        let Some(farthest) = dots
            .iter()
            .rev()
            .max_by(|a, b| distance(a).total_cmp(&distance(b)))
        else {
            break;
        };
        let others = named.iter().map(|(other, _)| other);
        let in_line = others.filter(|other| (farthest.y - other.y).abs() < LABEL_ROOM.1);
        let gaps: Vec<_> = in_line.map(|other| (farthest.x - other.x).abs()).collect();
        if gaps.iter().all(|&gap| gap >= LABEL_ROOM.0) {
            named.push((farthest, !gaps.is_empty()));
        }
    }
    named
}

fn percent(value: f64) -> String {
    format!("{value:.1}%")
}
