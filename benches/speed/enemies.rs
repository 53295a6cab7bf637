//! How the work on a COMBAT.INI grows with the actors in the game's maps.

use crate::inputs::Input;
use crate::map::{Actor, rgm};
use crate::peer::{HOVER, Peer};
use crate::{BINARY, interleave, scaling, verdict};

/// As in the original game.
const MAPS: usize = 27;

/// No two are alike, and about one in ten has the combo that is hovered.
fn actor(number: usize) -> Actor {
    let mut seed = number as u64;
    let mut attack = || {
        seed = seed
            .wrapping_mul(6364136223846793005)
            .wrapping_add(1442695040888963407);
        1 + ((seed >> 33) % 88) as u8
    };
    Actor {
        name: if number == 0 {
            "CYRUS"
        } else {
            format!("FOE{number}").leak()
        },
        health: 50,
        attacks: std::array::from_fn(|_| attack()),
        defences: [1, 2, 3, 4],
        taunts: ((number % 29 * 20) as i16, 20),
        groups: (97..116).chain([54, 55]).map(|group| (group, 12)).collect(),
        ..Actor::default()
    }
}

/// The full-size COMBAT.INI beside its maps.
fn game(actors_per_map: usize) -> Input {
    let input = Input::combat(1, false);
    let map = |index: usize| {
        let actors: Vec<_> = (index * actors_per_map..)
            .take(actors_per_map)
            .map(actor)
            .collect();
        (format!("maps/MAP{index}.RGM"), rgm(&actors, true))
    };
    input.add((0..MAPS).map(map).collect());
    input
}

pub fn all() {
    println!(
        "| {MAPS} maps (ms) | 100 actors in each | Ten times as many | Ratio | Target |\n|---|--:|--:|--:|--:|"
    );
    let row = |work: &str, [few, many]: [f64; 2]| {
        println!(
            "| {work} | {:.2} | {:.2} | {} |",
            few / 1e3,
            many / 1e3,
            verdict(many / few, 12.0)
        );
    };
    let inputs = [100, 1000].map(game);
    let mut peers = inputs.each_ref().map(|input| Peer::start(input, false).0);
    let times = interleave(200, &mut peers, |peer| {
        peer.ask_after_keystroke(HOVER, &peer.input.block)
    });
    row(
        "A keystroke, then a hover on a combo",
        times.map(|time| time.median),
    );
    let times = interleave(200, &mut peers, Peer::keystroke);
    row(
        "A keystroke, to its findings",
        times.map(|time| time.median),
    );
    let times = interleave(11, &mut inputs.each_ref(), |input| {
        scaling::run(BINARY, "show --npc FOE7", input)
    });
    row("`show --npc`", times.map(|time| time.median));
}
