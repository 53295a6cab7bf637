//! The symbols and the code of a `.DAT` file, whose numbers are little-endian. No well-kept crate reads it.

const CUT_OFF: &str = "it ends too early, or is another kind of file";

pub struct Table<'a> {
    pub symbols: Vec<Symbol<'a>>,
    pub code: &'a [u8],
}

pub struct Symbol<'a> {
    /// In upper case. A member's is `CLASS.MEMBER`.
    pub name: &'a [u8],
    pub kind: Kind<'a>,
    pub parent: Option<usize>,
}

pub enum Kind<'a> {
    /// Four bytes for each element.
    IntegerConstant(&'a [u8]),
    Member {
        is_integer: bool,
        elements: usize,
    },
    Class,
    /// Each with the address of its body.
    Prototype(usize),
    Instance(usize),
    Other,
}

/// What is left to read.
pub struct Bytes<'a>(pub &'a [u8]);

impl<'a> Bytes<'a> {
    fn take(&mut self, length: usize) -> Option<&'a [u8]> {
        self.0.split_off(..length)
    }

    pub fn byte(&mut self) -> Option<u8> {
        self.0.split_off_first().copied()
    }

    pub fn signed(&mut self) -> Option<i32> {
        Some(i32::from_le_bytes(self.take(4)?.try_into().ok()?))
    }

    pub fn unsigned(&mut self) -> Option<usize> {
        Some(self.signed()?.cast_unsigned() as usize)
    }

    fn line(&mut self) -> Option<&'a [u8]> {
        let line = self.take(memchr::memchr(b'\n', self.0)?)?;
        self.byte()?;
        Some(line)
    }
}

impl<'a> Table<'a> {
    pub fn read(bytes: &'a [u8]) -> Result<Self, &'static str> {
        Self::read_from(&mut Bytes(bytes)).ok_or(CUT_OFF)
    }

    fn read_from(bytes: &mut Bytes<'a>) -> Option<Self> {
        let _version = bytes.byte()?;
        let count = bytes.unsigned()?;
        let _sorted_indices = bytes.take(count.checked_mul(4)?)?;
        let mut symbols = Vec::new();
        for _ in 0..count {
            symbols.push(Symbol::read(bytes)?);
        }
        let length = bytes.unsigned()?;
        Some(Self {
            symbols,
            code: bytes.take(length)?,
        })
    }
}

impl<'a> Symbol<'a> {
    fn read(bytes: &mut Bytes<'a>) -> Option<Self> {
        const FLOAT: usize = 1;
        const INTEGER: usize = 2;
        const STRING: usize = 3;
        const CLASS: usize = 4;
        const FUNCTION: usize = 5;
        const PROTOTYPE: usize = 6;
        const INSTANCE: usize = 7;
        const IS_CONSTANT: usize = 1 << 16;
        const IS_MEMBER: usize = 4 << 16;

        let name = if bytes.unsigned()? == 0 {
            &[]
        } else {
            bytes.line()?
        };
        let _offset = bytes.take(4)?;
        let properties = bytes.unsigned()?;
        let _place_in_source = bytes.take(5 * 4)?;
        let (elements, type_number) = (properties & 0xfff, properties >> 12 & 0xf);
        let kind = if properties & IS_MEMBER != 0 {
            Kind::Member {
                is_integer: type_number == INTEGER,
                elements,
            }
        } else {
            match type_number {
                INTEGER if properties & IS_CONSTANT != 0 => {
                    Kind::IntegerConstant(bytes.take(elements * 4)?)
                }
                INTEGER | FLOAT => bytes.take(elements * 4).map(|_| Kind::Other)?,
                STRING => {
                    for _ in 0..elements {
                        bytes.line()?;
                    }
                    Kind::Other
                }
                CLASS => bytes.take(4).map(|_| Kind::Class)?,
                FUNCTION => bytes.take(4).map(|_| Kind::Other)?,
                PROTOTYPE => Kind::Prototype(bytes.unsigned()?),
                INSTANCE => Kind::Instance(bytes.unsigned()?),
                _ => Kind::Other,
            }
        };
        let parent = usize::try_from(bytes.signed()?).ok();
        Some(Self { name, kind, parent })
    }
}
