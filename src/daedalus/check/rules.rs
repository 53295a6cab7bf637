//! The pages of the compiler's rules that read the same in every kind of script.

use crate::ide::Rule;
use crate::ide::Severity::{Error, Hint, Warning};

const LIST: (&str, &str) = ("Fight.src", "Rules.d\n");

pub static DUPLICATE_NAME: Rule = Rule {
    name: "duplicate-name",
    severity: Error,
    summary: "A name is declared twice.",
    why: "The compiler stops. Letter case makes no difference, and a block has no names of its own. \
          The usual cause is a copied file, such as a tactic that still has the old number. \
          A Ninja patch may declare a name again, and under Union it is only a warning.",
    fix: Some(
        "Give a single instance the number of the rest of its file (unsafe), or give a copied tactic a free number (editor only).",
    ),
    example: &[(
        "FAI_Wolf.d",
        "instance FA_MY_W_FOCUS_22 (C_FightAI) {};\ninstance fa_my_w_focus_22 (C_FightAI) {};\n",
    )],
};

pub static ARGUMENT_COUNT: Rule = Rule {
    name: "argument-count",
    severity: Error,
    summary: "A call has too many or too few arguments.",
    why: "The compiler stops. The arguments of Union's functions aren't checked.",
    fix: None,
    example: &[
        LIST,
        (
            "Rules.d",
            "func int Roll () { return Hlp_Random (1, 6); };\n",
        ),
    ],
};

pub static TYPE_MISMATCH: Rule = Rule {
    name: "type-mismatch",
    severity: Error,
    summary: "A value has another type than its place needs.",
    why: "A string for a number, anything else for a string, a float for an `int`, and the result of a `void` function \
          are errors. So is a name of the wrong kind, such as a number that is called. That is inferred: no mod that is known to compile has one. For the other mismatches, and for a \
          `return` that doesn't fit its function, it isn't known what the compiler does, so they are warnings.",
    fix: None,
    example: &[LIST, ("Rules.d", "const int LEVEL = \"9\";\n")],
};

pub static ARRAY_SIZE: Rule = Rule {
    name: "array-size",
    severity: Error,
    summary: "A constant array has too many or too few values, or an index lies outside its array.",
    why: "The first stops the compiler. The second is a warning, since it isn't known what the game does.",
    fix: None,
    example: &[LIST, ("Rules.d", "const int DAMAGE[3] = { 10, 20 };\n")],
};

pub static VARIABLE_AS_CONSTANT: Rule = Rule {
    name: "variable-as-constant",
    severity: Warning,
    summary: "A variable or a call stands in a constant's value, in an array's size, or as an index.",
    why: "The compiler works those out once, before the game has given the variable a value.",
    fix: None,
    example: &[
        LIST,
        (
            "Rules.d",
            "var int chapter;\nconst int LEVEL = chapter * 10;\n",
        ),
    ],
};

pub static NO_EFFECT: Rule = Rule {
    name: "no-effect",
    severity: Warning,
    summary: "A statement such as `level == 3;` works a value out, and throws it away.",
    why: "It compiles, and changes nothing. Usually `=` was meant. The original Gothic 1 has one of these, and Gothic 2 three.",
    fix: Some("Change `==` to `=` (unsafe)."),
    example: &[
        LIST,
        (
            "Rules.d",
            "var int level;\nfunc void Rise () { level == 3; };\n",
        ),
    ],
};

pub static INNER_ASSIGNMENT: Rule = Rule {
    name: "inner-assignment",
    severity: Warning,
    summary: "An `=` stands within an expression, as in `if (level = 3)`.",
    why: "It compiles, but doesn't compare. Usually `==` was meant.",
    fix: Some("Change `=` to `==` (unsafe)."),
    example: &[
        LIST,
        (
            "Rules.d",
            "var int level;\nfunc void Rise () { if (level = 3) {}; };\n",
        ),
    ],
};

pub static OTHER_COMPILER: Rule = Rule {
    name: "other-compiler",
    severity: Hint,
    summary: "The scripts are written for another compiler than the game's or Union's.",
    why: "The signs are `#if`, `func int name!(`, and an `extern func` without a body. \
          combat-ls doesn't know what that compiler takes, so it gives none of the compiler's findings for that list.",
    fix: None,
    example: &[
        LIST,
        ("Rules.d", "#if DEBUG\nconst int LEVEL = 99;\n#endif\n"),
    ],
};
