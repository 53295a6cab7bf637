//! Compiles content scripts to a synthetic GOTHIC.DAT. It takes only correct scripts.

use std::collections::HashMap;

use super::compiled::{Dat, INSTANCE, PROTOTYPE, RETURN};

const FLOAT: u32 = 1;
const INT: u32 = 2;
const STRING: u32 = 3;
const CLASS: u32 = 4;
const FUNCTION: u32 = 5;

const IS_CONSTANT: u32 = 1 << 16;
const HAS_RESULT: u32 = 2 << 16;
const IS_MEMBER: u32 = 4 << 16;
const IS_EXTERNAL: u32 = 8 << 16;

const PUSH_NUMBER: u8 = 64;

/// Each one's name, result and parameters, as digits for their types.
const EXTERNALS: &str = "AI_READYSPELL:0:722 CREATEINVITEM:0:72 CREATEINVITEMS:0:722 EQUIPITEM:0:72 HLP_GETINSTANCEID:2:7 \
    HLP_RANDOM:2:2 MDL_APPLYOVERLAYMDS:0:73 MDL_SETMODELFATNESS:0:71 MDL_SETVISUAL:0:73 MDL_SETVISUALBODY:0:73223222 \
    NPC_CHANGEATTRIBUTE:0:722 NPC_HASITEMS:2:72 NPC_HASSPELL:2:72 NPC_ISPLAYER:2:7 NPC_SETTALENTSKILL:0:722 \
    NPC_SETTALENTVALUE:0:722 NPC_SETTOFIGHTMODE:0:72 NPC_SETTOFISTMODE:0:7 WLD_INSERTNPC:0:23";

/// The loosest first, each with its instruction.
const OPERATORS: [&[(&str, u8)]; 9] = [
    &[("||", 11)],
    &[("&&", 12)],
    &[("|", 5)],
    &[("&", 6)],
    &[("==", 16), ("!=", 17)],
    &[("<", 7), (">", 8), ("<=", 15), (">=", 18)],
    &[("<<", 13), (">>", 14)],
    &[("+", 0), ("-", 1)],
    &[("*", 2), ("/", 3), ("%", 4)],
];

#[derive(Clone)]
enum Op {
    Plain(u8),
    Number(u8, i32),
    /// With a symbol's name, and an element.
    Symbol(u8, String, u8),
}

#[derive(Clone, Default)]
struct Known {
    kind: u32,
    class: String,
    /// A constant's first value, or the address of a body. An external has none.
    value: Option<i32>,
    result: u32,
    parameters: Vec<u32>,
}

#[derive(Default)]
struct Compiler {
    /// The next one last.
    tokens: Vec<String>,
    dat: Dat,
    known: HashMap<String, Known>,
    /// The declaration that is being compiled.
    owner: String,
    literals: Vec<String>,
    /// The places in the code that still need a symbol's index.
    open: Vec<(usize, String)>,
}

pub fn compile_content(text: &str) -> Vec<u8> {
    let mut compiler = Compiler {
        tokens: tokens(text),
        ..Compiler::default()
    };
    compiler.tokens.reverse();
    compiler.declare(
        "ÿINSTANCE_HELP",
        Known {
            kind: INSTANCE,
            ..Known::default()
        },
        1,
        &[0; 4],
    );
    EXTERNALS
        .split_whitespace()
        .for_each(|external| compiler.external(external));
    while !compiler.tokens.is_empty() {
        compiler.declaration();
    }
    let Compiler {
        mut dat,
        literals,
        open,
        ..
    } = compiler;
    for (number, literal) in literals.iter().enumerate() {
        dat.add_symbol(
            &format!("ÿ{number}"),
            0,
            1 | STRING << 12 | IS_CONSTANT,
            &line(literal),
            -1,
        );
    }
    for (at, name) in open {
        let index = dat.index(&name).to_le_bytes();
        dat.code[at..at + 4].copy_from_slice(&index);
    }
    dat.bytes()
}

fn line(literal: &str) -> Vec<u8> {
    [
        &encoding_rs::WINDOWS_1252
            .encode(literal.trim_matches('"'))
            .0[..],
        b"\n",
    ]
    .concat()
}

fn tokens(mut text: &str) -> Vec<String> {
    let mut tokens = Vec::new();
    while let Some(first) = text.trim_start().chars().next() {
        text = text.trim_start();
        let is_part =
            |c: char| c.is_alphanumeric() || c == '_' || (c == '.' && first.is_ascii_digit());
        let length = match text.as_bytes() {
            [b'/', b'/', ..] => text.find('\n').unwrap_or(text.len()),
            [b'"', ..] => text[1..].find('"').unwrap() + 2,
            _ if is_part(first) => text.find(|c| !is_part(c)).unwrap(),
            [
                b'<' | b'>' | b'=' | b'!' | b'+' | b'-' | b'*' | b'/',
                b'=',
                ..,
            ] => 2,
            [b'<', b'<', ..] | [b'>', b'>', ..] | [b'&', b'&', ..] | [b'|', b'|', ..] => 2,
            _ => 1,
        };
        let token = &text[..length];
        if !token.starts_with("//") {
            tokens.push(if first == '"' {
                token.into()
            } else {
                token.to_uppercase()
            });
        }
        text = &text[length..];
    }
    tokens
}

fn kind_of(type_name: &str) -> u32 {
    let kinds = ["VOID", "FLOAT", "INT", "STRING", "", "FUNC"];
    kinds
        .iter()
        .position(|name| *name == type_name)
        .map_or(INSTANCE, |kind| kind as u32)
}

fn assignment(kind: u32) -> u8 {
    match kind {
        STRING => 70,
        FUNCTION => 72,
        FLOAT => 73,
        INSTANCE => 74,
        _ => 9,
    }
}

impl Compiler {
    fn next(&mut self) -> String {
        self.tokens.pop().unwrap()
    }

    fn peek(&self) -> &str {
        self.tokens.last().map_or("", |token| token)
    }

    fn eat(&mut self, token: &str) -> bool {
        self.tokens.pop_if(|next| next == token).is_some()
    }

    #[track_caller]
    fn expect(&mut self, token: &str) {
        assert_eq!(self.next(), token, "in {}", self.owner);
    }

    fn declare(&mut self, name: &str, known: Known, count_and_flags: u32, value: &[u8]) {
        let parent = if known.class.is_empty() {
            -1
        } else {
            self.dat.index(&known.class)
        };
        let has_result = if known.result == 0 { 0 } else { HAS_RESULT };
        self.dat.add_symbol(
            name,
            known.result,
            count_and_flags | has_result | known.kind << 12,
            value,
            parent,
        );
        self.known.insert(name.into(), known);
    }

    fn external(&mut self, external: &str) {
        let [name, result, parameters] = external.split(':').collect::<Vec<_>>()[..] else {
            panic!("{external}");
        };
        let parameters: Vec<_> = parameters
            .chars()
            .map(|digit| digit.to_digit(10).unwrap())
            .collect();
        let known = Known {
            kind: FUNCTION,
            result: result.parse().unwrap(),
            parameters: parameters.clone(),
            ..Known::default()
        };
        self.declare(
            name,
            known,
            parameters.len() as u32 | IS_CONSTANT | IS_EXTERNAL,
            &[0; 4],
        );
        for (number, kind) in parameters.into_iter().enumerate() {
            let value: &[u8] = if kind == INSTANCE { &[0; 4] } else { &[] };
            self.declare(
                &format!("{name}.PAR{number}"),
                Known {
                    kind,
                    ..Known::default()
                },
                0,
                value,
            );
        }
    }

    fn declaration(&mut self) {
        self.owner.clear();
        match self.peek() {
            "CONST" | "VAR" => _ = self.storage(),
            "CLASS" => {
                self.next();
                self.owner = self.next();
                self.declare(
                    &self.owner.clone(),
                    Known {
                        kind: CLASS,
                        ..Known::default()
                    },
                    0,
                    &[0; 4],
                );
                self.block();
            }
            "FUNC" => self.function(),
            _ => self.instance(),
        }
        self.expect(";");
    }

    /// Gives the names that it declares.
    fn storage(&mut self) -> Vec<String> {
        let (is_constant, mut type_name) = (self.next() == "CONST", self.next());
        let mut names = Vec::new();
        loop {
            names.push(self.stored_name(is_constant, &type_name));
            if !self.eat(",") {
                return names;
            }
            if self.eat("VAR") {
                type_name = self.next();
            }
        }
    }

    fn stored_name(&mut self, is_constant: bool, type_name: &str) -> String {
        let name = self.next();
        let name = if self.owner.is_empty() {
            name
        } else {
            format!("{}.{name}", self.owner)
        };
        let count = self.index().unwrap_or(1) as usize;
        let mut known = Known {
            kind: kind_of(type_name),
            ..Known::default()
        };
        if known.kind == INSTANCE {
            known.class = type_name.into();
        }
        let (mut flags, mut value) = (
            0,
            if known.kind == STRING {
                vec![b'\n'; count]
            } else {
                vec![0; 4 * count]
            },
        );
        if self
            .known
            .get(&self.owner)
            .is_some_and(|owner| owner.kind == CLASS)
        {
            (flags, value, known.class) = (IS_MEMBER, Vec::new(), self.owner.clone());
        } else if is_constant {
            (flags, value) = (IS_CONSTANT, self.values(known.kind, count));
            known.value = value.first_chunk().copied().map(i32::from_le_bytes);
        }
        self.declare(&name, known, count as u32 | flags, &value);
        name
    }

    fn values(&mut self, kind: u32, count: usize) -> Vec<u8> {
        self.expect("=");
        let (is_array, mut bytes) = (self.eat("{"), Vec::new());
        for _ in 0..count {
            if kind == STRING {
                bytes.extend(line(&self.next()));
            } else {
                bytes.extend(self.constant(kind).to_le_bytes());
            }
            if is_array {
                self.next();
            }
        }
        bytes
    }

    fn index(&mut self) -> Option<i32> {
        self.eat("[").then(|| {
            let index = self.constant(INT);
            self.expect("]");
            index
        })
    }

    fn constant(&mut self, kind: u32) -> i32 {
        let mut stack = Vec::<i32>::new();
        for op in self.expression(kind, 0) {
            let value = match op {
                Op::Number(_, number) => number,
                Op::Symbol(PUSH_NUMBER, name, _) => self.dat.index(&name),
                Op::Symbol(_, name, _) => self.known[&name].value.unwrap(),
                Op::Plain(31) => -stack.pop().unwrap(),
                Op::Plain(opcode) => match (opcode, stack.pop().unwrap(), stack.pop().unwrap()) {
                    (0, left, right) => left + right,
                    (1, left, right) => left - right,
                    (2, left, right) => left * right,
                    (3, left, right) => left / right,
                    (5, left, right) => left | right,
                    (13, left, right) => left << right,
                    _ => panic!("operator {opcode} in a constant"),
                },
            };
            stack.push(value);
        }
        stack[0]
    }

    fn function(&mut self) {
        self.next();
        let result = kind_of(&self.next());
        self.owner = self.next();
        self.expect("(");
        let head = self
            .tokens
            .iter()
            .rev()
            .take_while(|token| *token != ")")
            .collect::<Vec<_>>();
        let parameters: Vec<_> = head
            .chunks(4)
            .map(|parameter| kind_of(parameter[1]))
            .collect();
        let (address, count) = (self.dat.code.len() as i32, parameters.len() as u32);
        let known = Known {
            kind: FUNCTION,
            value: Some(address),
            result,
            parameters,
            ..Known::default()
        };
        self.declare(
            &self.owner.clone(),
            known,
            count | IS_CONSTANT,
            &address.to_le_bytes(),
        );
        let names = if count == 0 {
            Vec::new()
        } else {
            self.storage()
        };
        self.expect(")");
        for name in names.into_iter().rev() {
            let kind = self.known[&name].kind;
            self.emit([
                Op::Symbol(if kind == INSTANCE { 67 } else { 65 }, name, 0),
                Op::Plain(assignment(kind)),
            ]);
        }
        self.block();
        self.dat.code.push(RETURN);
    }

    fn instance(&mut self) {
        let kind = if self.next() == "PROTOTYPE" {
            PROTOTYPE
        } else {
            INSTANCE
        };
        let mut names = vec![self.next()];
        while self.eat(",") {
            names.push(self.next());
        }
        self.expect("(");
        let class = self.next();
        self.expect(")");
        let (address, has_body) = (self.dat.code.len() as i32, self.peek() == "{");
        for name in names {
            let known = Known {
                kind,
                class: class.clone(),
                value: Some(address),
                ..Known::default()
            };
            let flags = if has_body && kind == INSTANCE {
                IS_CONSTANT
            } else {
                0
            };
            self.declare(&name, known, flags, &address.to_le_bytes());
            self.owner = name;
        }
        if has_body {
            self.emit(
                self.known[&class]
                    .value
                    .map(|prototype| Op::Number(61, prototype)),
            );
            self.block();
        }
        self.dat.code.push(RETURN);
    }

    fn emit(&mut self, ops: impl IntoIterator<Item = Op>) {
        let code = &mut self.dat.code;
        for op in ops {
            match op {
                Op::Plain(opcode) => code.push(opcode),
                Op::Number(opcode, number) => {
                    code.extend([opcode].into_iter().chain(number.to_le_bytes()))
                }
                Op::Symbol(opcode, name, element) => {
                    code.extend([if element > 0 { 245 } else { opcode }, 0, 0, 0, 0]);
                    self.open.push((code.len() - 4, name));
                    code.extend((element > 0).then_some(element));
                }
            }
        }
    }

    fn block(&mut self) {
        self.expect("{");
        while !self.eat("}") {
            self.statement();
            self.expect(";");
        }
    }

    fn statement(&mut self) {
        if matches!(self.peek(), "VAR" | "CONST") {
            self.storage();
        } else if self.eat("IF") {
            self.branches();
        } else if self.eat("RETURN") {
            let result = self.known[&self.owner].result;
            let value = if result == 0 {
                Vec::new()
            } else {
                self.expression(result, 0)
            };
            self.emit(value.into_iter().chain([Op::Plain(RETURN)]));
        } else {
            let target = self.expression(INSTANCE, 0);
            let (Some(Op::Symbol(_, name, _)), false) = (target.last(), self.peek() == ";") else {
                return self.emit(target);
            };
            let (kind, operator) = (self.known[name].kind, self.next());
            let compound = ["+=", "-=", "*=", "/="]
                .iter()
                .position(|other| *other == operator);
            let assign = Op::Plain(compound.map_or(assignment(kind), |index| 19 + index as u8));
            let value = self.expression(kind, 0);
            self.emit([value, target, vec![assign]].concat());
        }
    }

    fn branches(&mut self) {
        let condition = self.expression(INT, 0);
        self.emit(condition);
        let mut jump = self.jump(76);
        self.block();
        if self.eat("ELSE") {
            let over_else = self.jump(75);
            self.land(std::mem::replace(&mut jump, over_else));
            if self.eat("IF") {
                self.branches()
            } else {
                self.block()
            }
        }
        self.land(jump);
    }

    /// Gives the place of its target.
    fn jump(&mut self, opcode: u8) -> usize {
        self.emit([Op::Number(opcode, 0)]);
        self.dat.code.len() - 4
    }

    fn land(&mut self, jump: usize) {
        let target = (self.dat.code.len() as u32).to_le_bytes();
        self.dat.code[jump..jump + 4].copy_from_slice(&target);
    }

    fn expression(&mut self, kind: u32, level: usize) -> Vec<Op> {
        let Some(operators) = OPERATORS.get(level) else {
            return self.term(kind);
        };
        let mut left = self.expression(kind, level + 1);
        while let Some(&(_, opcode)) = operators.iter().find(|(operator, _)| self.eat(operator)) {
            left = [
                self.expression(INT, level + 1),
                left,
                vec![Op::Plain(opcode)],
            ]
            .concat();
        }
        left
    }

    fn term(&mut self, kind: u32) -> Vec<Op> {
        let token = self.next();
        if token == "(" {
            let inner = self.expression(kind, 0);
            self.expect(")");
            return inner;
        }
        if let Some(index) = "+-!~".find(&token) {
            return [self.term(INT), vec![Op::Plain(30 + index as u8)]].concat();
        }
        if token.starts_with('"') {
            self.literals.push(token);
            return vec![Op::Symbol(65, format!("ÿ{}", self.literals.len() - 1), 0)];
        }
        match token.parse::<f32>() {
            Ok(float) if kind == FLOAT => vec![Op::Number(PUSH_NUMBER, float.to_bits() as i32)],
            Ok(_) => vec![Op::Number(PUSH_NUMBER, token.parse().unwrap())],
            Err(_) if self.eat("(") => self.call(token),
            Err(_) => self.access(token, kind),
        }
    }

    fn call(&mut self, name: String) -> Vec<Op> {
        let function = self.known.get(&name).expect(&name).clone();
        let mut ops = Vec::new();
        for kind in function.parameters {
            ops.extend(self.expression(kind, 0));
            self.eat(",");
        }
        self.expect(")");
        ops.push(
            function
                .value
                .map_or(Op::Symbol(62, name, 0), |address| Op::Number(61, address)),
        );
        ops
    }

    fn class_of(&self, name: &str) -> &str {
        match self.known.get(name).map(|known| &known.class) {
            Some(parent)
                if self
                    .known
                    .get(parent)
                    .is_some_and(|parent| parent.kind == PROTOTYPE) =>
            {
                self.class_of(parent)
            }
            class => class.map_or("", |class| class),
        }
    }

    fn access(&mut self, name: String, wanted: u32) -> Vec<Op> {
        let nearer =
            [&self.owner, self.class_of(&self.owner)].map(|owner| format!("{owner}.{name}"));
        let mut name = nearer
            .into_iter()
            .find(|name| self.known.contains_key(name))
            .unwrap_or(name);
        if name == "SELF" && self.known[&self.owner].kind == INSTANCE {
            name = self.owner.clone();
        }
        let mut ops = Vec::new();
        if self.eat(".") {
            let field = self.next();
            let member = format!("{}.{field}", self.class_of(&name));
            ops.push(Op::Symbol(80, std::mem::replace(&mut name, member), 0));
        }
        // An instance may be named before it is declared.
        let opcode = match self.known.get(&name) {
            Some(known) if known.kind == INSTANCE && wanted == INSTANCE => 67,
            Some(known) if known.kind == FUNCTION && known.value.is_none() => 65,
            Some(known) if matches!(known.kind, FLOAT | INT | STRING) => 65,
            _ => PUSH_NUMBER,
        };
        ops.push(Op::Symbol(opcode, name, self.index().unwrap_or(0) as u8));
        ops
    }
}
