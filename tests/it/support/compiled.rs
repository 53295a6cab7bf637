//! Writes a synthetic `.DAT` file.

use std::collections::HashMap;

pub const RETURN: u8 = 60;
pub const PROTOTYPE: u32 = 6;
pub const INSTANCE: u32 = 7;

#[derive(Default)]
pub struct Dat {
    symbols: Vec<Vec<u8>>,
    indices: HashMap<String, usize>,
    pub code: Vec<u8>,
}

impl Dat {
    /// With the constants and the class of a `Fight.d`.
    pub fn new(fight_d: &str) -> Self {
        let mut dat = Self::default();
        dat.add("\u{1}INSTANCE_HELP", INSTANCE, 0, 1, Some(0), -1);
        for declaration in fight_d.split("const int").skip(1) {
            let (name, rest) = declaration.split_once('=').unwrap();
            let value = rest.split(';').next().unwrap().trim().parse().unwrap();
            dat.add(name.trim(), 2, 1, 1, Some(value), -1);
        }
        dat.add("C_FIGHTAI", 4, 0, 1, Some(0), -1);
        dat.add("C_FIGHTAI.MOVE", 2, 4, 6, None, dat.index("C_FIGHTAI"));
        dat
    }

    fn add(
        &mut self,
        name: &str,
        kind: u32,
        flags: u32,
        count: u32,
        value: Option<i32>,
        parent: i32,
    ) {
        let value = value.map(i32::to_le_bytes);
        let properties = count | kind << 12 | flags << 16;
        self.add_symbol(
            name,
            0,
            properties,
            value.as_ref().map_or(&[], |value| value),
            parent,
        );
    }

    /// Each letter of `name` becomes one byte.
    pub fn add_symbol(
        &mut self,
        name: &str,
        result: u32,
        properties: u32,
        value: &[u8],
        parent: i32,
    ) {
        let mut bytes = 1u32.to_le_bytes().to_vec();
        bytes.extend(name.chars().map(|letter| letter as u8).chain([b'\n']));
        bytes.extend(
            [result, properties, 0, 0, 0, 0, 0]
                .map(u32::to_le_bytes)
                .concat(),
        );
        bytes.extend([value, &parent.to_le_bytes()].concat());
        self.indices.insert(name.into(), self.symbols.len());
        self.symbols.push(bytes);
    }

    #[track_caller]
    pub fn index(&self, name: &str) -> i32 {
        *self
            .indices
            .get(name)
            .unwrap_or_else(|| panic!("no symbol {name}")) as i32
    }

    /// Starts a body at the end of the code, and gives its address.
    pub fn declare(&mut self, kind: u32, name: &str, parent: &str) -> u32 {
        self.add(
            name,
            kind,
            1,
            0,
            Some(self.code.len() as i32),
            self.index(parent),
        );
        self.code.len() as u32
    }

    /// `value` is a constant's name, or a number.
    pub fn assign(&mut self, slot: u8, value: &str) {
        let (push, operand) = value
            .parse()
            .map_or_else(|_| (65, self.index(value)), |number| (64, number));
        self.code.push(push);
        self.code.extend(operand.to_le_bytes());
        self.code.push(if slot == 0 { 65 } else { 245 });
        self.code.extend(self.index("C_FIGHTAI.MOVE").to_le_bytes());
        self.code.extend((slot > 0).then_some(slot));
        self.code.push(9);
    }

    /// Takes scripts with one flat statement a line, as real ones have.
    pub fn compile(&mut self, script: &str) {
        for line in script
            .lines()
            .map(|line| line.split("//").next().unwrap().trim().to_uppercase())
        {
            let words: Vec<_> = line
                .split([' ', '[', ']', '=', ';'])
                .filter(|word| !word.is_empty())
                .collect();
            match words[..] {
                ["INSTANCE", name, _] => _ = self.declare(INSTANCE, name, "C_FIGHTAI"),
                ["MOVE", slot, value] => self.assign(slot.parse().unwrap(), value),
                ["}"] => self.code.push(RETURN),
                _ => assert!(matches!(words[..], [] | ["{"]), "{line}"),
            }
        }
    }

    pub fn bytes(&self) -> Vec<u8> {
        let count = self.symbols.len() as u32;
        let mut bytes = vec![50];
        bytes.extend(
            [count]
                .into_iter()
                .chain(0..count)
                .flat_map(u32::to_le_bytes),
        );
        bytes.extend(self.symbols.concat());
        bytes.extend((self.code.len() as u32).to_le_bytes());
        [bytes, self.code.clone()].concat()
    }
}
