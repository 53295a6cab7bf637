//! A whole new monster or human, with only the lines whose names this project has.

use crate::daedalus::{External, Named, Program, Scope, code_tokens, key_of};
use crate::gothic::Project;
use crate::gothic::features::typing::Typing;
use crate::ide::{Card, Completion, Kind, Snippet};
use crate::text::{Source, Span};

/// What stands between `<` and `>` is a tab stop.
struct Template {
    label: &'static str,
    name: &'static str,
    /// Of both original games. It gives the senses and the behaviour.
    prototype: &'static str,
    lines: &'static [&'static str],
    /// If the project lacks it, its first tactic stands in.
    tactic: &'static str,
}

const VALUES: [&str; 5] = [
    "level = <10>;",
    "attribute[ATR_STRENGTH] = <50>;",
    "attribute[ATR_DEXTERITY] = <50>;",
    "attribute[ATR_HITPOINTS_MAX] = <200>;",
    "attribute[ATR_HITPOINTS] = attribute[ATR_HITPOINTS_MAX];",
];

const TEMPLATES: [Template; 2] = [
    Template {
        label: "new monster",
        name: "Monster",
        prototype: "Mst_Default_Wolf",
        lines: &[
            "guild = <GIL_WOLF>;",
            "protection[PROT_BLUNT] = <30>;",
            "protection[PROT_EDGE] = <30>;",
            "protection[PROT_POINT] = <30>;",
            "protection[PROT_FIRE] = <30>;",
            "protection[PROT_MAGIC] = <0>;",
            "damagetype = <DAM_EDGE>;",
            "Mdl_SetVisual (self, \"<Wolf.mds>\");",
            "Mdl_SetVisualBody (self, \"<Wol_Body>\", 0, 0, \"\", 0, 0, -1);",
            "Npc_SetToFistMode (self);",
        ],
        tactic: "FAI_WOLF",
    },
    Template {
        label: "new human",
        name: "Human",
        prototype: "Npc_Default",
        lines: &[
            "guild = <GIL_NONE>;",
            "id = <9000>;",
            "voice = <1>;",
            "HitChance[NPC_TALENT_1H] = <30>;",
            "HitChance[NPC_TALENT_BOW] = <30>;",
            "Mdl_SetVisual (self, \"Humans.mds\");",
            "Mdl_SetVisualBody (self, \"Hum_Body_Naked0\", 1, 0, \"Hum_Head_Bald\", 1, 0, <-1>);",
        ],
        tactic: "FAI_HUMAN_STRONG",
    },
];

pub fn templates(project: &Project, file: &Source, typing: &Typing) -> Vec<Completion> {
    let mut completions = Vec::new();
    for template in &TEMPLATES {
        let docs = Card::default()
            .note("An NPC with all that a fight needs. Tab goes from value to value.");
        let snippet = snippet(project, template, file.line_end());
        let completion = Completion::new(Kind::Group, template.label, typing.word, snippet);
        // Editors match what was typed against the start of this.
        let is_keyword = !typing.typed.is_empty() && "INSTANCE".starts_with(&*key_of(typing.typed));
        let words = if is_keyword {
            "instance".into()
        } else {
            template.label.into()
        };
        completions.push(completion.explained("instance", docs).found_by(words));
    }
    completions
}

fn snippet(project: &Project, template: &Template, line_end: &str) -> Snippet {
    let content = &*project.content;
    let is_declared = |name: &str| content.find(name).is_some();
    let parent = if is_declared(template.prototype) {
        template.prototype
    } else {
        "C_Npc"
    };
    let loaded = project.loaded_tactics();
    let mut own_tactics = loaded.flat_map(|tactic| content.names(tactic.number));
    let tactic = if is_declared(template.tactic) {
        template.tactic
    } else {
        own_tactics.find(|name| name.is_ascii()).unwrap_or("0")
    };
    let mut snippet = Snippet::default();
    let name = template.name;
    push_marked(
        &mut snippet,
        &format!("instance <New_{name}> (<{parent}>){line_end}{{{line_end}"),
    );
    let mut lines = vec![
        format!("name = \"<{name}>\";"),
        format!("fight_tactic = <{tactic}>;"),
    ];
    lines.extend(VALUES.iter().chain(template.lines).map(|&line| line.into()));
    let scope = content
        .find("C_NPC")
        .map(|class| Scope::new(content, class));
    let is_usable = |named: Named| !(named.id().is_built_in() && content.is_whole());
    for line in lines {
        let mut names =
            code_tokens(&line, Span::new(0, line.len())).filter(|token| token.is_name());
        let is_known = names.all(|name| {
            name.is("self")
                || External::named(name.text).is_some()
                || scope
                    .and_then(|scope| scope.find_word(name.text))
                    .is_some_and(is_usable)
        });
        if is_known {
            push_marked(&mut snippet, &format!("\t{line}{line_end}"));
        }
    }
    snippet.push("};");
    snippet
}

fn push_marked(snippet: &mut Snippet, text: &str) {
    for (index, part) in text.split(['<', '>']).enumerate() {
        if index % 2 == 0 {
            snippet.push(part);
        } else {
            snippet.stop(part);
        }
    }
}
