//! Synthetic Redguard game files, built from the published layouts. No real one was at hand.

use super::Folder;
pub use super::map::{Actor, rgm};

/// Each line is a label and its subtitle.
pub fn rtx(lines: &[(&str, &str)]) -> Vec<u8> {
    let (mut file, mut index) = (Vec::new(), Vec::new());
    for (label, subtitle) in lines {
        let audio = [0xaa; 40];
        let payload = [
            &[0, 1][..],
            &(subtitle.len() as u16).to_le_bytes(),
            &[0, 0],
            subtitle.as_bytes(),
            &audio,
        ]
        .concat();
        index.extend(
            [
                label.as_bytes(),
                &(file.len() as u32).to_le_bytes(),
                &(payload.len() as u32).to_le_bytes(),
            ]
            .concat(),
        );
        file.extend(payload);
    }
    [
        &file[..],
        &index,
        b"RNAV",
        &(file.len() as u32).to_le_bytes(),
        &(lines.len() as u32).to_le_bytes(),
    ]
    .concat()
}

pub fn sfx(sounds: u32) -> Vec<u8> {
    [&b"FXHD"[..], &[0; 0x24], &sounds.to_le_bytes(), &[0; 16]].concat()
}

/// A guard with attack 1 and defence 1, the animations for both, and taunts 0 to 3.
pub fn guard() -> Actor {
    Actor {
        name: "GUARD",
        attacks: [0, 1, 0, 0, 0, 0, 0, 0, 0],
        defences: [1, 0, 0, 0],
        taunts: (0, 4),
        groups: vec![(102, 8), (98, 5)],
        health: 20,
        ..Actor::default()
    }
}

/// Puts a small game into `dir`: three lines, 118 sounds, and the guard on one map.
pub fn install(folder: &Folder, dir: &str) {
    folder.write(
        &format!("{dir}/English.rtx"),
        rtx(&[
            ("&004", "Draw your sword!"),
            ("za54", "That hurt."),
            ("#bon", "Bones rattle"),
        ]),
    );
    folder.write(&format!("{dir}/SOUND/main.sfx"), sfx(118));
    folder.write(&format!("{dir}/Maps/ISLAND.RGM"), rgm(&[guard()], true));
}
