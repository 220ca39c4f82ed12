//! PKCS12 stores, opened by OpenSSL.

use std::ffi::{CStr, CString};
use std::ptr;
use std::sync::LazyLock;

use foreign_types::ForeignType;
use openssl::pkey::{PKey, Private};
use openssl::provider::Provider;
use openssl::x509::X509;

use super::explain;

/// Java before 8u301 and OpenSSL before 3 encrypt certificates with RC2, which only this provider has.
static LEGACY: LazyLock<Option<Provider>> = LazyLock::new(|| Provider::try_load(None, "legacy", true).ok());

/// In DER, the object identifier of pkcs8ShroudedKeyBag, and the start of the wrapper around the key that follows it.
const KEY_BAG: &[u8] = b"\x06\x0b\x2a\x86\x48\x86\xf7\x0d\x01\x0c\x0a\x01\x02\xa0";

pub struct Pkcs12 {
    keys: Vec<PKey<Private>>,
    pub certificates: Vec<X509>,
}

impl Pkcs12 {
    pub fn read(bytes: &[u8], password: &str) -> Result<Self, String> {
        let unreadable = |cause| format!("the PKCS12 store's password is wrong, or the file is damaged ({cause})");
        // The bindings panic on a NUL.
        let c_password = CString::new(password).map_err(|_| unreadable("the password holds a NUL".into()))?;
        let mut store = openssl::pkcs12::Pkcs12::from_der(bytes).map_err(|errors| unreadable(explain(errors)))?;
        let mut parsed = store.parse2(password).map_err(explain);
        if parsed.as_ref().is_err_and(|cause| cause.contains("mac absent")) {
            add_checksum(&mut store, &c_password);
            parsed = store.parse2(password).map_err(explain);
        }
        if parsed.as_ref().is_err_and(|cause| cause.contains("unsupported")) {
            LEGACY.as_ref().ok_or("the PKCS12 store's cipher needs OpenSSL's legacy provider, which is missing")?;
            parsed = store.parse2(password).map_err(explain);
        }
        let parsed = parsed.map_err(unreadable)?;
        Ok(Self {
            keys: parsed.pkey.into_iter().chain(later_keys(bytes, password)).collect(),
            certificates: parsed.cert.into_iter().chain(parsed.ca.into_iter().flatten()).collect(),
        })
    }

    /// The key whose alias sorts first, and its chain. The store's other certificates are not for the peer.
    pub fn first_key(&self) -> Option<(PKey<Private>, Vec<X509>)> {
        let own = |key: &PKey<Private>| {
            self.certificates.iter().find(|certificate| certificate.public_key().is_ok_and(|own| own.public_eq(key)))
        };
        let entries = self.keys.iter().filter_map(|key| Some((key, own(key)?)));
        let (key, own) = entries.min_by_key(|(_, certificate)| certificate.alias())?;
        let mut chain = vec![own.clone()];
        while let Some(issuer) = self.issuer_of(chain.last()?).filter(|issuer| !chain.contains(issuer)) {
            chain.push(issuer.clone());
        }
        Some((key.clone(), chain))
    }

    fn issuer_of(&self, subject: &X509) -> Option<&X509> {
        let is_named = |issuer: &&X509| issuer.subject_name().try_cmp(subject.issuer_name()).is_ok_and(|by| by.is_eq());
        let has_signed = |issuer: &&X509| issuer.public_key().and_then(|key| subject.verify(&key)).unwrap_or(false);
        self.certificates.iter().filter(is_named).find(has_signed)
    }
}

/// The checksum is optional, but OpenSSL 3.0 takes no password for a store without one. A failure shows in the next parse.
#[allow(unsafe_code)]
fn add_checksum(store: &mut openssl::pkcs12::Pkcs12, password: &CStr) {
    // SAFETY: the store is ours alone, -1 says that the password ends in a NUL, and the nulls ask for the defaults.
    unsafe { openssl_sys::PKCS12_set_mac(store.as_ptr(), password.as_ptr(), -1, ptr::null_mut(), 0, 1, ptr::null()) };
}

/// OpenSSL gives only the first key in the file. Each is encrypted by itself, so the others can be found by their label.
fn later_keys(bytes: &[u8], password: &str) -> impl Iterator<Item = PKey<Private>> {
    let bags = (0..bytes.len()).filter_map(|start| bytes[start..].strip_prefix(KEY_BAG));
    bags.skip(1).filter_map(|bag| {
        let (&length, rest) = bag.split_first()?;
        let sealed = rest.get(usize::from(length.saturating_sub(0x80))..)?;
        PKey::private_key_from_pkcs8_passphrase(sealed, password.as_bytes()).ok()
    })
}
