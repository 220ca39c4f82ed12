fn main() -> std::process::ExitCode {
    lagwatch::cli::main()
}
