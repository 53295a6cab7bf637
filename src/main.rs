fn main() {
    std::process::exit(combat_ls::run());
}
