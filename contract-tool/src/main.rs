//! The `contract` command.

fn main() -> std::process::ExitCode {
    contract_tool::main()
}
