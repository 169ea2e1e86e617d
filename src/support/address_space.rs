//! Finds out how much memory the system will let this process set aside.

/// No smaller amount is worth asking for.
const MIN_BYTES: u64 = 1 << 20;

/// `wanted` if the system will set aside that many bytes, and otherwise nearly as many as it will.
///
/// A failed allocation would end the process. Starting a thread with a stack of some size asks the
/// same of the system, uses none of the memory, and can fail safely.
pub(crate) fn largest_reservation(wanted: u64) -> u64 {
    let mut bytes = wanted;
    while bytes >= MIN_BYTES && !can_reserve(bytes) {
        bytes -= bytes / 8;
    }
    bytes
}

fn can_reserve(bytes: u64) -> bool {
    let Ok(size) = usize::try_from(bytes) else {
        return false;
    };
    let thread = std::thread::Builder::new().stack_size(size).spawn(|| {});
    thread.is_ok_and(|thread| thread.join().is_ok())
}
