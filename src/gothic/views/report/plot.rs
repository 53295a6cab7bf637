//! Damage against hit points, so that an NPC that is out of line shows at a glance.

use maud::{Markup, html};
use rustc_hash::FxHashSet;

use crate::ide::words::count;

/// How far apart two names must stand, in percent of the plot's width and height.
const LABEL_ROOM: (f64, f64) = (22.0, 5.0);

pub struct Point {
    pub name: String,
    /// The element that a click leads to.
    pub row: String,
    pub hitpoints: i32,
    pub damage: i32,
}

/// Each step is ten times the last, since a dragon has a thousand times a bug's hit points.
struct Scale {
    first_power: i32,
    last_power: i32,
}

impl Scale {
    fn around(values: impl Iterator<Item = i32> + Clone) -> Self {
        let first_power = power(values.clone().min().unwrap_or(1)).floor() as i32;
        let last_power = power(values.max().unwrap_or(1)).floor() as i32 + 1;
        Self {
            first_power,
            last_power,
        }
    }

    fn percent_at(&self, power: f64) -> f64 {
        100.0 * (power - f64::from(self.first_power))
            / f64::from(self.last_power - self.first_power)
    }

    /// Each step's value and place.
    fn steps(&self) -> impl Iterator<Item = (f64, f64)> {
        (self.first_power..=self.last_power)
            .map(|power| (10_f64.powi(power), self.percent_at(power.into())))
    }
}

/// Such a scale has no place for 0, which stands at 1.
fn power(value: i32) -> f64 {
    f64::from(value.max(1)).log10()
}

/// `total` also counts the NPCs whose values are unknown.
pub fn plot(points: &[Point], total: usize) -> Markup {
    let across = Scale::around(points.iter().map(|point| point.hitpoints));
    let up = Scale::around(points.iter().map(|point| point.damage));
    let place = |point: &Point| {
        let x = across.percent_at(power(point.hitpoints));
        (x, 100.0 - up.percent_at(power(point.damage)))
    };
    let mut taken = FxHashSet::default();
    let dots = points
        .iter()
        .filter(|point| taken.insert((point.hitpoints, point.damage)));
    html! { @if !points.is_empty() { figure.plot {
        figcaption {
            b { "Damage" } " (up) against " b { "hit points" } " (across). "
            "A click on a dot leads to the first NPC with those values."
            @if points.len() < total { " Left out: " (count(total - points.len(), "NPC")) " with unknown values." }
        }
        svg role="img" aria-label="Damage against hit points. The table below has the same values." {
            @for (value, x) in across.steps() {
                line x1=(percent(x)) x2=(percent(x)) y2="100%" {}
                text.across x=(percent(x)) y="100%" dy="16" { (value) }
            }
            @for (value, height) in up.steps() {
                @let y = percent(100.0 - height);
                line y1=(y) y2=(y) x2="100%" {}
                text.up y=(y) dx="-8" dy="4" { (value) }
            }
            @for point in dots {
                @let (x, y) = place(point);
                circle cx=(percent(x)) cy=(percent(y)) r="4" data-to=(point.row) { title { (point.name) } }
            }
            @for (point, (x, y)) in labels(points, place) {
                text.name.left[x > 50.0] x=(percent(x)) y=(percent(y)) dy="-7" data-to=(point.row) { (point.name) }
            }
        }
    } } }
}

/// The NPCs at the edges of the cloud, as far as their names have room.
fn labels(points: &[Point], place: impl Fn(&Point) -> (f64, f64)) -> Vec<(&Point, (f64, f64))> {
    // More damage, more hit points, then much of one for little of the other.
    let directions = [(0.0, 1.0), (1.0, 0.0), (-1.0, 1.0), (1.0, -1.0)];
    let mut labels: Vec<(&Point, (f64, f64))> = Vec::new();
    for (across, up) in directions {
        let distance = |point: &Point| across * power(point.hitpoints) + up * power(point.damage);
        // From the back, so that of equal ones the first is named, as its dot is.
        let Some(farthest) = points
            .iter()
            .rev()
            .max_by(|a, b| distance(a).total_cmp(&distance(b)))
        else {
            break;
        };
        let (x, y) = place(farthest);
        let is_crowded = labels.iter().any(|(_, (other_x, other_y))| {
            (x - other_x).abs() < LABEL_ROOM.0 && (y - other_y).abs() < LABEL_ROOM.1
        });
        if !is_crowded {
            labels.push((farthest, (x, y)));
        }
    }
    labels
}

fn percent(value: f64) -> String {
    format!("{value:.1}%")
}
