//! MIT Kerberos's GSSAPI, loaded when it is first needed. So neither the build nor anyone without Kerberos needs the
//! library, and each cluster can have its own keytab, which no crate's bindings allow.
//!
//! The signatures are those of RFC 2744, and of MIT's credential store extension.
#![allow(unsafe_code)]

use std::ffi::{CString, c_char, c_int, c_void};
use std::ptr::{null, null_mut};
use std::sync::LazyLock;
use std::time::Duration;

use libloading::Library;

const LIBRARY: &str = "libgssapi_krb5.so.2";
const CONTINUE_NEEDED: u32 = 1;
const ERROR_BITS: u32 = 0xffff_0000;
const INITIATE: c_int = 1;
const MUTUAL_AND_INTEGRITY: u32 = 2 | 32;
const KERBEROS: &[u8] = b"\x2a\x86\x48\x86\xf7\x12\x01\x02\x02";
pub const PRINCIPAL: &[u8] = b"\x2a\x86\x48\x86\xf7\x12\x01\x02\x02\x01";
pub const SERVICE_AT_HOST: &[u8] = b"\x2a\x86\x48\x86\xf7\x12\x01\x02\x01\x04";

type Raw = *mut c_void;

#[repr(C)]
struct Buffer(usize, *const u8);
/// An OID and its bytes, a set and its OIDs, or a credential store and its pairs.
#[repr(C)]
struct Counted<C, T>(C, *const T);
type Oid = Counted<u32, u8>;
type CredentialStore = Counted<u32, [*const c_char; 2]>;
type Release = unsafe extern "C" fn(&mut u32, &mut Raw) -> u32;

macro_rules! functions {
    ($($name:ident($($argument:ty),*);)*) => {
        /// Each takes a place for the minor status first, and returns the major one.
        struct Functions {
            $($name: unsafe extern "C" fn(&mut u32, $($argument),*) -> u32,)*
        }

        fn load() -> Result<Functions, libloading::Error> {
            // SAFETY: this is the system's GSSAPI, with these signatures, and it is never unloaded.
            unsafe {
                let library = Box::leak(Box::new(Library::new(LIBRARY)?));
                Ok(Functions { $($name: *library.get(stringify!($name).as_bytes())?,)* })
            }
        }
    };
}

functions! {
    gss_import_name(&Buffer, &Oid, &mut Raw);
    gss_acquire_cred_from(Raw, u32, &Counted<usize, Oid>, c_int, &CredentialStore, &mut Raw, Raw, &mut u32);
    gss_init_sec_context(Raw, &mut Raw, Raw, &Oid, u32, u32, Raw, &Buffer, Raw, &mut Buffer, Raw, Raw);
    gss_wrap(Raw, c_int, u32, &Buffer, Raw, &mut Buffer);
    gss_unwrap(Raw, &Buffer, &mut Buffer, Raw, Raw);
    gss_display_status(u32, c_int, Raw, &mut u32, &mut Buffer);
    gss_release_buffer(&mut Buffer);
    gss_release_name(&mut Raw);
    gss_release_cred(&mut Raw);
    gss_delete_sec_context(&mut Raw, Raw);
}

#[derive(Clone, Copy)]
pub struct Gssapi(&'static Functions);

/// A name or a credential.
pub struct Handle(Raw, Release);

pub struct Context {
    gssapi: Gssapi,
    raw: Raw,
    credential: Handle,
    target: Handle,
}

// SAFETY: GSSAPI's handles belong to no thread, and these are only used through `&mut`.
unsafe impl Send for Context {}

impl Gssapi {
    pub fn load() -> Result<Self, String> {
        static LOADED: LazyLock<Result<Functions, libloading::Error>> = LazyLock::new(load);
        LOADED
            .as_ref()
            .map(Self)
            .map_err(|_| format!("Kerberos needs MIT's {LIBRARY}; on Debian, install libgssapi-krb5-2"))
    }

    pub fn name(self, text: &str, kind: &[u8]) -> Result<Handle, String> {
        let (mut minor, mut name) = (0, Handle(null_mut(), self.0.gss_release_name));
        // SAFETY: the buffers outlive the call, which copies them.
        let major = unsafe { (self.0.gss_import_name)(&mut minor, &buffer(text.as_bytes()), &oid(kind), &mut name.0) };
        self.check(major, minor).map(|()| name)
    }

    /// From the credential store with these entries. Also gives how long it lasts.
    pub fn acquire(self, name: Option<&Handle>, store: &[(&str, String)]) -> Result<(Handle, Duration), String> {
        let texts = store.iter().map(|(key, value)| Ok([CString::new(*key)?, CString::new(value.as_str())?]));
        let texts: Vec<_> =
            texts.collect::<Result<_, std::ffi::NulError>>().map_err(|_| "a Kerberos setting holds a NUL")?;
        let pairs: Vec<_> = texts.iter().map(|[key, value]| [key.as_ptr(), value.as_ptr()]).collect();
        let (store, mechanism) = (Counted(pairs.len() as u32, pairs.as_ptr()), oid(KERBEROS));
        let (mut minor, mut seconds, mut credential) = (0, 0, Handle(null_mut(), self.0.gss_release_cred));
        let (name, mechanisms) = (name.map_or(null_mut(), |name| name.0), Counted(1, &raw const mechanism));
        let acquire = self.0.gss_acquire_cred_from;
        // SAFETY: the name is live or null, and all that the store and the set point to outlives the call.
        let major = unsafe {
            acquire(&mut minor, name, 0, &mechanisms, INITIATE, &store, &mut credential.0, null_mut(), &mut seconds)
        };
        self.check(major, minor).map(|()| (credential, Duration::from_secs(seconds.into())))
    }

    pub fn context(self, credential: Handle, target: Handle) -> Context {
        Context { gssapi: self, raw: null_mut(), credential, target }
    }

    /// Runs a call that fills a buffer. Gives its major and minor status, and a copy of the buffer.
    fn output(self, call: impl FnOnce(&mut u32, &mut Buffer) -> u32) -> (u32, u32, Vec<u8>) {
        let (mut minor, mut output) = (0, Buffer(0, null()));
        let major = call(&mut minor, &mut output);
        if output.1.is_null() {
            return (major, minor, Vec::new());
        }
        // SAFETY: the library allocated this many bytes, and they are copied before it frees them.
        unsafe {
            let bytes = std::slice::from_raw_parts(output.1, output.0).to_vec();
            (self.0.gss_release_buffer)(&mut 0, &mut output);
            (major, minor, bytes)
        }
    }

    fn check(self, major: u32, minor: u32) -> Result<(), String> {
        if major & ERROR_BITS == 0 {
            return Ok(());
        }
        // Kerberos's own message says more than GSSAPI's.
        let (status, kind) = if minor == 0 { (major, 1) } else { (minor, 2) };
        // SAFETY: a null mechanism is allowed, and the rest are places to write to.
        let (.., text) = self.output(|minor, text| unsafe {
            (self.0.gss_display_status)(minor, status, kind, null_mut(), &mut 0, text)
        });
        Err(format!("Kerberos: {}", String::from_utf8_lossy(&text)))
    }
}

impl Context {
    /// Gives the token to send, and whether the context is now established.
    pub fn step(&mut self, input: &[u8]) -> Result<(Vec<u8>, bool), String> {
        let (init, credential, target, none) =
            (self.gssapi.0.gss_init_sec_context, self.credential.0, self.target.0, null_mut());
        let (mechanism, input) = (oid(KERBEROS), buffer(input));
        // SAFETY: the handles are live, the context is null or from an earlier step, and the nulls are optional.
        let (major, minor, token) = self.gssapi.output(|minor, output| unsafe {
            init(
                minor,
                credential,
                &mut self.raw,
                target,
                &mechanism,
                MUTUAL_AND_INTEGRITY,
                0,
                none,
                &input,
                none,
                output,
                none,
                none,
            )
        });
        self.gssapi.check(major, minor).map(|()| (token, major & CONTINUE_NEEDED == 0))
    }

    pub fn wrap(&mut self, message: &[u8]) -> Result<Vec<u8>, String> {
        let wrap = self.gssapi.0.gss_wrap;
        // SAFETY: the library refuses a context that is null or not established.
        let (major, minor, token) = self
            .gssapi
            .output(|minor, output| unsafe { wrap(minor, self.raw, 0, 0, &buffer(message), null_mut(), output) });
        self.gssapi.check(major, minor).map(|()| token)
    }

    pub fn unwrap(&mut self, token: &[u8]) -> Result<Vec<u8>, String> {
        let unwrap = self.gssapi.0.gss_unwrap;
        // SAFETY: as for `wrap`.
        let (major, minor, message) = self
            .gssapi
            .output(|minor, output| unsafe { unwrap(minor, self.raw, &buffer(token), output, null_mut(), null_mut()) });
        self.gssapi.check(major, minor).map(|()| message)
    }
}

impl Drop for Handle {
    fn drop(&mut self) {
        // SAFETY: it is null or live, and this is the function that frees its kind.
        unsafe { (self.1)(&mut 0, &mut self.0) };
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        // SAFETY: it is null or live.
        unsafe { (self.gssapi.0.gss_delete_sec_context)(&mut 0, &mut self.raw, null_mut()) };
    }
}

fn buffer(bytes: &[u8]) -> Buffer {
    Buffer(bytes.len(), bytes.as_ptr())
}

fn oid(bytes: &[u8]) -> Oid {
    Counted(bytes.len() as u32, bytes.as_ptr())
}
