//! The `giveway` command.

mod allocator;

fn main() -> std::process::ExitCode {
    // Outside a desktop session, Mesa's choice of GPU looks for Wayland and prints an "error".
    if cfg!(target_os = "linux") && std::env::var_os("XDG_RUNTIME_DIR").is_none() {
        // SAFETY: no other thread has been started.
        unsafe { std::env::set_var("NODEVICE_SELECT", "1") };
    }
    giveway::cli::main(giveway::Catalog::built_in())
}
