//! Ways in which the tests make this machine's driver act as another's. Shipped libraries have none.

/// Whether the variable `DIORAMA_FAULT` is `name`.
pub fn is_forced(name: &str) -> bool {
    cfg!(feature = "faults") && std::env::var("DIORAMA_FAULT").is_ok_and(|forced| forced == name)
}
