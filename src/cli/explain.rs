//! The rules' pages, in Markdown. `explain --all` is `docs/rules.md`.

use std::fmt::Write;

use clap::Args;

use super::{Console, Outcome, Status};
use crate::ide::Rule;
use crate::ide::words::{closest, did_you_mean, quote, table};
use crate::project::{RULE_GROUPS, rules};

#[derive(Args)]
pub struct Options {
    /// A rule's name, as in a finding
    rule: Option<String>,
    /// Print the page of every rule
    #[arg(long, conflicts_with = "rule")]
    all: bool,
}

const INTRODUCTION: &str = "\
# Rules

<!-- Made by `combat-ls explain --all`. Change the catalogs under src/, not this file. -->

An **error** means that the game loses or rejects something, and a **warning** that it does other than the text says.
A **hint** is worth knowing. A fix is **safe** if the game behaves the same afterwards.
[Settings](settings.md) tells how to change a severity or silence a finding.
The examples are cut down to their mistake, so some have other findings too.";

pub fn run(options: &Options, console: &mut Console) -> Outcome {
    match &options.rule {
        Some(name) => {
            let rule = rules()
                .find(|rule| rule.name.eq_ignore_ascii_case(name))
                .ok_or_else(|| {
                    let meant = did_you_mean(closest(name, rules().map(|rule| rule.name)));
                    format!(
                        "there is no rule {}.{meant} `combat-ls explain` lists them",
                        quote(name)
                    )
                })?;
            console.print(page(rule, "#"));
        }
        None if options.all => {
            console.print(INTRODUCTION);
            for (heading, rules) in RULE_GROUPS {
                let rows = rules.iter().map(|rule| {
                    format!(
                        "| [`{0}`](#{0}) | {1} | {2} |\n",
                        rule.name,
                        rule.severity.name(),
                        rule.summary
                    )
                });
                console.print(format_args!(
                    "\n## {heading}\n\n| Rule | Severity | Finds |\n|---|---|---|\n{}",
                    rows.collect::<String>()
                ));
                rules
                    .iter()
                    .for_each(|rule| console.print(format_args!("\n{}", page(rule, "###"))));
            }
        }
        None => {
            for (heading, rules) in RULE_GROUPS {
                let rows = rules
                    .iter()
                    .map(|rule| [rule.name, rule.severity.name(), rule.summary].map(String::from));
                console.print(format_args!("{heading}\n{}\n\n", table("  ", rows)));
            }
            console.print("`combat-ls explain RULE` tells more.");
        }
    }
    Ok(Status::Fine)
}

fn page(rule: &Rule, level: &str) -> String {
    let mut page = format!(
        "{level} {}\n\n**{}**: {}\n\n{}\n",
        rule.name,
        rule.severity.name(),
        rule.summary,
        rule.why
    );
    page.extend(rule.fix.map(|fix| format!("\nFix: {fix}\n")));
    for (path, text) in rule.example {
        _ = write!(page, "\nExample, `{path}`:\n\n```\n{text}```\n");
    }
    page
}
