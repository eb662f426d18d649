//! The kit for writing a cchost checker in Rust.
//!
//! A checker gets one invocation of a program, a [`Request`], and says what it would do, as the
//! effects of a [`Reply`]. The host runs the program's spec first, calls the checker once for each
//! way of reading the arguments, and adds its effects to the spec's.
//!
//! ```no_run
//! use cchost_pdk::{Danger, Effect, Kind, Reply, Request};
//!
//! cchost_pdk::checker!(check);
//!
//! fn check(request: &Request, reply: &mut Reply) {
//!     if request.parsed().value("--env") == Some("production") {
//!         reply.effects.push(Effect {
//!             danger: Danger::High,
//!             ..Effect::new(Kind::Service, request.id("production"), "deploys to production")
//!         });
//!     }
//! }
//! ```
//!
//! Build a `cdylib` for `wasm32-unknown-unknown`. Parts of an argument may be unknown: see [`hole`].

mod code;
pub mod hole;
mod question;
mod reply;
mod request;

pub use code::*;
pub use question::*;
pub use reply::*;
pub use request::*;

use extism_pdk::{Error, Memory};

/// The newest version of the wire format. A reply has that of its request.
pub const ABI: u32 = 2;

/// Exports a `fn(&Request, &mut Reply)` as the module's `check`.
#[macro_export]
macro_rules! checker {
    ($check:path) => {
        #[unsafe(export_name = "check")]
        extern "C" fn __cchost_check() -> i32 {
            $crate::serve($check)
        }
    };
}

/// Returns the reply that the host would get. It is public for unit tests.
pub fn answer(request: &Request, check: fn(&Request, &mut Reply)) -> Reply {
    let mut reply = Reply {
        abi: request.abi,
        ..Reply::default()
    };
    check(request, &mut reply);
    if reply.effects.is_empty() {
        // Silence leaves the word to the spec. With no spec, it must not pass for harmless.
        reply.effects.push(match request.parsed {
            Some(_) => Effect::new(Kind::Compute, request.id(""), ""),
            None => Effect::new(Kind::Unknown, request.id(""), "these arguments"),
        });
    }
    reply
}

#[doc(hidden)]
pub fn serve(check: fn(&Request, &mut Reply)) -> i32 {
    std::panic::set_hook(Box::new(|panic| explain(&panic.to_string())));
    match exchange(check) {
        Ok(()) => 0,
        Err(error) => {
            explain(&error.to_string());
            1
        }
    }
}

/// Tells the host why the call fails.
fn explain(why: &str) {
    if let Ok(message) = Memory::from_bytes(why.replace('\n', " ")) {
        // SAFETY: the offset is that of a block which the kernel has just given.
        unsafe { extism_pdk::extism::error_set(message.offset()) };
    }
}

fn exchange(check: fn(&Request, &mut Reply)) -> Result<(), Error> {
    let request: Request = serde_json::from_slice(&extism_pdk::input_bytes())?;
    if !(1..=ABI).contains(&request.abi) {
        return Err(Error::msg("the request is of another ABI version"));
    }
    let mut json = serde_json::to_vec(&answer(&request, check))?;
    // The host's one-byte calls are far slower than those for eight.
    json.resize(json.len().next_multiple_of(8), b' ');
    extism_pdk::output(json)
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
