//! Between our plain types and LSP's.

use tower_lsp::lsp_types::{self as lsp, SemanticTokenModifier, SemanticTokenType, Url};

use super::abilities::SUGGEST_COMMAND;
use super::session::Session;
use crate::ide::{Card, Completion, Finding, Kind, Severity, Symbol, Token};
use crate::text::{Edit, Place, Position, Source, Span};

pub const TOKEN_TYPES: [SemanticTokenType; 10] = [
    SemanticTokenType::NAMESPACE,
    SemanticTokenType::CLASS,
    SemanticTokenType::EVENT,
    SemanticTokenType::PROPERTY,
    SemanticTokenType::ENUM_MEMBER,
    SemanticTokenType::VARIABLE,
    SemanticTokenType::FUNCTION,
    SemanticTokenType::NUMBER,
    SemanticTokenType::STRING,
    SemanticTokenType::COMMENT,
];

pub const TOKEN_MODIFIERS: [SemanticTokenModifier; 2] = [
    SemanticTokenModifier::READONLY,
    SemanticTokenModifier::DEPRECATED,
];

/// Only kinds from the protocol's first version, which every client knows.
fn kinds(kind: Kind) -> (lsp::SymbolKind, lsp::CompletionItemKind, SemanticTokenType) {
    use lsp::{CompletionItemKind as Item, SymbolKind};
    match kind {
        Kind::Group => (
            SymbolKind::NAMESPACE,
            Item::SNIPPET,
            SemanticTokenType::NAMESPACE,
        ),
        Kind::Block => (SymbolKind::CLASS, Item::CLASS, SemanticTokenType::CLASS),
        Kind::Situation => (SymbolKind::METHOD, Item::METHOD, SemanticTokenType::EVENT),
        Kind::Key => (
            SymbolKind::PROPERTY,
            Item::PROPERTY,
            SemanticTokenType::PROPERTY,
        ),
        Kind::Choice => (SymbolKind::ENUM, Item::ENUM, SemanticTokenType::ENUM_MEMBER),
        Kind::Constant => (
            SymbolKind::CONSTANT,
            Item::VALUE,
            SemanticTokenType::VARIABLE,
        ),
        Kind::Function => (
            SymbolKind::FUNCTION,
            Item::FUNCTION,
            SemanticTokenType::FUNCTION,
        ),
        Kind::Number => (SymbolKind::NUMBER, Item::VALUE, SemanticTokenType::NUMBER),
        Kind::Label => (SymbolKind::STRING, Item::TEXT, SemanticTokenType::STRING),
        Kind::Unread => (SymbolKind::STRING, Item::TEXT, SemanticTokenType::COMMENT),
    }
}

pub fn position(position: lsp::Position) -> Position {
    Position {
        line: position.line as usize,
        column: position.character as usize,
    }
}

pub fn markup(card: &Card, is_markdown: bool) -> lsp::MarkupContent {
    if is_markdown {
        lsp::MarkupContent {
            kind: lsp::MarkupKind::Markdown,
            value: card.markdown(),
        }
    } else {
        lsp::MarkupContent {
            kind: lsp::MarkupKind::PlainText,
            value: card.plain(),
        }
    }
}

impl Session {
    pub fn offset(&self, file: &Source, at: lsp::Position) -> usize {
        file.offset(position(at), self.abilities().columns)
    }

    pub fn span(&self, file: &Source, range: lsp::Range) -> Span {
        Span::at(self.offset(file, range.start)).cover(Span::at(self.offset(file, range.end)))
    }

    pub fn position(&self, file: &Source, offset: usize) -> lsp::Position {
        let Position { line, column } = file.position(offset, self.abilities().columns);
        lsp::Position::new(line as u32, column as u32)
    }

    pub fn range(&self, file: &Source, span: Span) -> lsp::Range {
        lsp::Range::new(
            self.position(file, span.start),
            self.position(file, span.end),
        )
    }

    /// An open file's, as its client spells it.
    pub fn uri(&self, file: &Source) -> Option<Url> {
        match self.uris.get(&file.key) {
            Some(uri) => Some(uri.clone()),
            None => Url::from_file_path(&file.path).ok(),
        }
    }

    pub fn location(&self, place: &Place) -> Option<lsp::Location> {
        if place.file.is_compiled {
            return None;
        }
        Some(lsp::Location::new(
            self.uri(&place.file)?,
            self.range(&place.file, place.span),
        ))
    }

    pub fn diagnostic(&self, finding: &Finding) -> lsp::Diagnostic {
        let abilities = self.abilities();
        let mut cause = None;
        if let Some((place, label)) = &finding.cause
            && abilities.related_information
            && let Some(location) = self.location(place)
        {
            cause = Some(vec![lsp::DiagnosticRelatedInformation {
                location,
                message: label.clone(),
            }]);
        }
        lsp::Diagnostic {
            range: self.range(&finding.place.file, finding.place.span),
            severity: Some(match finding.severity {
                Severity::Error => lsp::DiagnosticSeverity::ERROR,
                Severity::Warning => lsp::DiagnosticSeverity::WARNING,
                Severity::Hint => lsp::DiagnosticSeverity::HINT,
            }),
            code: Some(lsp::NumberOrString::String(finding.rule.name.into())),
            source: Some("combat-ls".into()),
            message: finding.message.clone(),
            related_information: cause,
            tags: (finding.faded && abilities.fades_text)
                .then(|| vec![lsp::DiagnosticTag::UNNECESSARY]),
            ..Default::default()
        }
    }

    pub fn text_edit(&self, edit: &Edit) -> lsp::TextEdit {
        lsp::TextEdit::new(
            self.range(&edit.place.file, edit.place.span),
            edit.text.clone(),
        )
    }

    /// `rank` keeps the order in which the items were made.
    pub fn completion_item(
        &self,
        file: &Source,
        rank: usize,
        item: Completion,
    ) -> lsp::CompletionItem {
        let snippet = if self.abilities().snippets {
            item.insert.for_editor(file.indent(item.replaces.start))
        } else {
            None
        };
        let format = snippet.is_some().then_some(lsp::InsertTextFormat::SNIPPET);
        let mode = match snippet {
            Some(_) => lsp::InsertTextMode::ADJUST_INDENTATION,
            None => lsp::InsertTextMode::AS_IS,
        };
        let edit = lsp::TextEdit::new(
            self.range(file, item.replaces),
            snippet.unwrap_or(item.insert.plain),
        );
        let docs = markup(&item.docs, self.abilities().markdown_docs);
        let suggest = || {
            // As if typing had opened it, so that no row is chosen for Enter to take.
            let arguments = Some(vec![serde_json::json!({"auto": true})]);
            lsp::Command::new("Show its values".into(), SUGGEST_COMMAND.into(), arguments)
        };
        lsp::CompletionItem {
            command: (item.has_more && self.abilities().suggests_again).then(suggest),
            kind: Some(kinds(item.kind).1),
            detail: Some(item.detail).filter(|detail| !detail.is_empty()),
            documentation: (!docs.value.is_empty())
                .then_some(lsp::Documentation::MarkupContent(docs)),
            sort_text: Some(format!("{rank:05}")),
            filter_text: item.filter,
            insert_text_format: format,
            insert_text_mode: Some(mode),
            text_edit: Some(edit.into()),
            label: item.label,
            ..Default::default()
        }
    }

    #[expect(deprecated, reason = "the struct has no default for its old field")]
    pub fn symbol_tree(&self, file: &Source, symbol: Symbol) -> lsp::DocumentSymbol {
        lsp::DocumentSymbol {
            name: symbol.name,
            detail: Some(symbol.detail),
            kind: kinds(symbol.kind).0,
            tags: None,
            deprecated: None,
            range: self.range(file, symbol.span),
            selection_range: self.range(file, symbol.selection),
            children: Some(
                symbol
                    .children
                    .into_iter()
                    .map(|child| self.symbol_tree(file, child))
                    .collect(),
            ),
        }
    }

    #[expect(deprecated, reason = "the struct has no default for its old field")]
    pub fn symbol_list(
        &self,
        file: &Source,
        symbols: Vec<Symbol>,
        keep: impl Fn(&str, &str) -> bool,
    ) -> Vec<lsp::SymbolInformation> {
        let Some(uri) = self.uri(file) else {
            return Vec::new();
        };
        let mut list = Vec::new();
        let mut stack: Vec<_> = symbols
            .into_iter()
            .rev()
            .map(|symbol| (symbol, None::<String>))
            .collect();
        while let Some((
            Symbol {
                name,
                kind,
                span,
                children,
                ..
            },
            container_name,
        )) = stack.pop()
        {
            stack.extend(
                children
                    .into_iter()
                    .rev()
                    .map(|child| (child, Some(name.clone()))),
            );
            if keep(&name, container_name.as_deref().unwrap_or_default()) {
                let location = lsp::Location::new(uri.clone(), self.range(file, span));
                list.push(lsp::SymbolInformation {
                    name,
                    kind: kinds(kind).0,
                    tags: None,
                    deprecated: None,
                    location,
                    container_name,
                });
            }
        }
        list
    }

    pub fn semantic_tokens(
        &self,
        file: &Source,
        mut tokens: Vec<Token>,
    ) -> Vec<lsp::SemanticToken> {
        tokens.retain(|token| !token.span.is_empty());
        tokens.sort_by_key(|token| token.span);
        tokens.dedup_by_key(|token| token.span.start);
        let mut last = lsp::Position::default();
        let encode = |token: Token| {
            let lsp::Range { start, end } = self.range(file, token.span);
            let previous = std::mem::replace(&mut last, start);
            let token_type = kinds(token.kind).2;
            lsp::SemanticToken {
                delta_line: start.line - previous.line,
                delta_start: start.character
                    - if start.line == previous.line {
                        previous.character
                    } else {
                        0
                    },
                length: end.character - start.character,
                token_type: TOKEN_TYPES
                    .iter()
                    .position(|own| *own == token_type)
                    .unwrap_or(0) as u32,
                token_modifiers_bitset: u32::from(token.kind == Kind::Constant)
                    | u32::from(token.kind == Kind::Unread) << 1,
            }
        };
        tokens.into_iter().map(encode).collect()
    }
}

pub fn signature_help(signature: &crate::ide::Signature) -> lsp::SignatureHelp {
    let (mut label, mut parameters) = (format!("{} (", signature.start), Vec::new());
    // By position, since two parameters may read the same.
    let length = |text: &str| text.encode_utf16().count() as u32;
    for parameter in &signature.parameters {
        if !parameters.is_empty() {
            label += ", ";
        }
        let start = length(&label);
        label += parameter;
        parameters.push(lsp::ParameterInformation {
            label: lsp::ParameterLabel::LabelOffsets([start, length(&label)]),
            documentation: None,
        });
    }
    let docs = markup(&signature.docs, false).value;
    lsp::SignatureHelp {
        signatures: vec![lsp::SignatureInformation {
            label: label + ")",
            documentation: (!docs.is_empty()).then_some(lsp::Documentation::String(docs)),
            parameters: Some(parameters),
            active_parameter: None,
        }],
        active_signature: Some(0),
        active_parameter: Some(signature.active as u32),
    }
}
