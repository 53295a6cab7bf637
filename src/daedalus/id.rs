/// A global declaration of a program. The order is the compiler's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Id {
    pub script: usize,
    pub index: usize,
}

impl Id {
    /// A program's first script holds the game's own names, for projects that lack them.
    pub fn is_built_in(self) -> bool {
        self.script == 0
    }
}
