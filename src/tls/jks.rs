//! Java's own key store: a list of entries, then a checksum. Numbers are big-endian.

use openssl::pkey::{PKey, Private};
use openssl::sha::sha1;
use openssl::x509::X509;

use super::explain;

pub const MAGIC: [u8; 4] = [0xfe, 0xed, 0xfe, 0xed];
const KEY_ENTRY: u32 = 1;
const CERTIFICATE_ENTRY: u32 = 2;
/// The format puts these words between the password and the contents in its checksum.
const CHECKSUM_WORDS: &[u8] = b"Mighty Aphrodite";
const DIGEST: usize = 20;
const UNREADABLE: &str = "the JKS store's password is wrong, or the file is damaged";

type KeyAndChain = (PKey<Private>, Vec<X509>);

pub struct Jks(Vec<Entry>);

struct Entry {
    alias: Vec<u8>,
    /// Absent from a trusted certificate's entry.
    sealed_key: Option<Vec<u8>>,
    chain: Vec<Vec<u8>>,
}

impl Jks {
    /// As in Java, the password guards only the checksum, and certificates can be read without it.
    pub fn read(bytes: &[u8], password: Option<&str>) -> Result<Self, String> {
        let mut reader = Reader(bytes);
        let entries = reader.entries().ok_or(UNREADABLE)?;
        let (contents, checksum) = bytes.split_at(bytes.len() - reader.0.len());
        let is_sound = |password| checksum.starts_with(&sha1(&[&utf16(password), CHECKSUM_WORDS, contents].concat()));
        if password.is_none_or(is_sound) { Ok(Self(entries)) } else { Err(UNREADABLE.into()) }
    }

    /// Those that Java trusts: the first of each entry.
    pub fn certificates(&self) -> Result<Vec<X509>, String> {
        from_der(self.0.iter().filter_map(|entry| entry.chain.first()))
    }

    /// The key whose alias sorts first, and its chain.
    pub fn first_key(&self, password: &str) -> Result<Option<KeyAndChain>, String> {
        let keys = self.0.iter().filter_map(|entry| Some((entry, entry.sealed_key.as_ref()?)));
        let Some((entry, sealed)) = keys.min_by_key(|(entry, _)| &entry.alias) else { return Ok(None) };
        let key = unseal(sealed, &utf16(password)).ok_or("the key's password is wrong")?;
        Ok(Some((PKey::private_key_from_pkcs8(&key).map_err(explain)?, from_der(entry.chain.iter())?)))
    }
}

/// `sealed` is a DER sequence of the algorithm and a string: a salt, the key XORed with chained digests, and a checksum.
fn unseal(sealed: &[u8], password: &[u8]) -> Option<Vec<u8>> {
    let mut fields = Reader(Reader(sealed).der()?);
    let (_algorithm, string) = (fields.der()?, fields.der()?);
    let (salt, rest) = string.split_first_chunk::<DIGEST>()?;
    let (hidden, checksum) = rest.split_last_chunk::<DIGEST>()?;
    let digests = std::iter::successors(Some(*salt), |last| Some(sha1(&[password, last].concat())));
    let key: Vec<_> = hidden.iter().zip(digests.skip(1).flatten()).map(|(byte, mask)| byte ^ mask).collect();
    (sha1(&[password, &key].concat()) == *checksum).then_some(key)
}

fn utf16(password: &str) -> Vec<u8> {
    password.encode_utf16().flat_map(u16::to_be_bytes).collect()
}

fn from_der<'a>(certificates: impl Iterator<Item = &'a Vec<u8>>) -> Result<Vec<X509>, String> {
    certificates.map(|der| X509::from_der(der).map_err(explain)).collect()
}

struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn entries(&mut self) -> Option<Vec<Entry>> {
        let (_magic, version) = (self.take(4)?, self.number(4).filter(|version| matches!(version, 1 | 2))?);
        (0..self.number(4)?).map(|_| self.entry(version)).collect()
    }

    fn entry(&mut self, version: u32) -> Option<Entry> {
        let (kind, alias, _created) = (self.number(4)?, self.sized(2)?.to_vec(), self.take(8)?);
        let (sealed_key, count) = match kind {
            KEY_ENTRY => (Some(self.sized(4)?.to_vec()), self.number(4)?),
            CERTIFICATE_ENTRY => (None, 1),
            _ => return None,
        };
        let certificate = |_| {
            if version == 2 {
                let _type_name = self.sized(2)?;
            }
            self.sized(4).map(<[u8]>::to_vec)
        };
        Some(Entry { alias, sealed_key, chain: (0..count).map(certificate).collect::<Option<_>>()? })
    }

    /// The contents of one DER value.
    fn der(&mut self) -> Option<&'a [u8]> {
        let (_tag, length) = (self.take(1)?, self.number(1)? as usize);
        if length < 0x80 { self.take(length) } else { self.sized(length - 0x80) }
    }

    /// Bytes that follow their count.
    fn sized(&mut self, width: usize) -> Option<&'a [u8]> {
        self.number(width).and_then(|length| self.take(length as usize))
    }

    fn number(&mut self, width: usize) -> Option<u32> {
        Some(self.take(width)?.iter().fold(0, |number, &byte| number << 8 | u32::from(byte)))
    }

    fn take(&mut self, length: usize) -> Option<&'a [u8]> {
        self.0.split_off(..length)
    }
}
