//! A synthetic Redguard map, for the tests and the benchmark.

#[derive(Clone, Default)]
pub struct Actor {
    pub name: &'static str,
    pub is_peaceful: bool,
    pub health: u8,
    pub strength: u8,
    pub armour: u8,
    pub is_invulnerable: bool,
    pub weapon: u8,
    pub only_hurt_by: u8,
    pub attacks: [u8; 9],
    pub defences: [u8; 4],
    /// The first, and how many.
    pub taunts: (i16, u8),
    /// Each animation group, and its number of commands.
    pub groups: Vec<(u16, u16)>,
}

pub fn rgm(actors: &[Actor], has_extras: bool) -> Vec<u8> {
    let mut headers = [(actors.len() as u32).to_le_bytes(), [0; 4]].concat();
    let (mut attributes, mut extras, mut groups) = (Vec::new(), Vec::new(), Vec::new());
    for actor in actors {
        let (mut header, mut attribute, mut extra) = ([0; 165], [0; 256], [0; 30]);
        header[4..4 + actor.name.len()].copy_from_slice(actor.name.as_bytes());
        for (at, offset) in [
            (0x1d, attributes.len()),
            (0x31, groups.len()),
            (0x71, extras.len()),
        ] {
            header[at..at + 4].copy_from_slice(&(offset as i32).to_le_bytes());
        }
        attribute[2..5].copy_from_slice(&[actor.strength, actor.health, actor.armour]);
        attribute[14] = u8::from(!actor.is_peaceful);
        attribute[70..79].copy_from_slice(&actor.attacks);
        attribute[79..83].copy_from_slice(&actor.defences);
        attribute[23] = actor.weapon;
        attribute[102] = actor.only_hurt_by;
        attribute[120] = actor.is_invulnerable.into();
        attribute[85] = actor.taunts.1;
        extra[0x10..0x12].copy_from_slice(&actor.taunts.0.to_le_bytes());
        for &(group, commands) in &actor.groups {
            groups.extend(
                [8 + 3 * commands, group, 0, 0, commands]
                    .map(u16::to_le_bytes)
                    .concat(),
            );
            groups.extend(vec![0; 3 * usize::from(commands)]);
        }
        groups.extend([0, 0]);
        headers.extend(header);
        attributes.extend(attribute);
        extras.extend(extra);
    }
    let chunk =
        |tag: &[u8], payload: &[u8]| [tag, &(payload.len() as u32).to_be_bytes(), payload].concat();
    let extras = if has_extras {
        chunk(b"RAEX", &extras)
    } else {
        Vec::new()
    };
    [
        chunk(b"RAHD", &headers),
        chunk(b"RAST", b"other"),
        chunk(b"RAAT", &attributes),
        chunk(b"RAGR", &groups),
        extras,
        b"END ".into(),
    ]
    .concat()
}
