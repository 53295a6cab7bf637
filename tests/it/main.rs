//! Tests of the real binary, as one program so that it is linked once.

mod blows;
mod cli;
mod content;
mod corpus;
mod diff;
mod fixes;
mod folders;
mod game_folder;
mod gothic_features;
mod gothic_rules;
mod layers;
mod limits;
mod lost_headers;
mod manager;
mod mod_list;
mod patch;
mod protocol;
mod redguard_features;
mod redguard_report;
mod redguard_rules;
mod report;
mod saved_forms;
mod server;
mod settings;
mod stored;
mod support;
