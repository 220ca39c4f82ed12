//! Checks a response against its layout before kafka-protocol decodes it.
//!
//! That crate reserves memory for an array from its declared count, so four bad bytes can abort the process. This
//! walk consumes the bytes exactly as its decoders do, without allocating, and so meets every count first.

use bytes::{Buf, TryGetError};

/// What one decoded response may occupy besides its frame. Metadata for 2 million partitions takes about half.
const MEMORY_LIMIT: usize = 768 << 20;
/// Above this, `check_memory` tries the allocation first.
const TRIAL_THRESHOLD: usize = 32 << 20;
/// An unknown tag is kept in a B-tree, and may take a node of its own.
const UNKNOWN_TAG_FOOTPRINT: usize = 416;
const ALLOCATION_OVERHEAD: usize = 24;

#[derive(Clone, Copy)]
pub enum Kind {
    /// A number, boolean or UUID of this many bytes.
    Fixed(usize),
    /// `throttle_time_ms`, which the walk reports.
    Throttle,
    Text,
    Blob,
    Array(&'static Kind),
    Struct(&'static [Field]),
    /// A byte that says whether the struct follows.
    Nullable(&'static [Field]),
    /// An array of structs.
    Structs(&'static [Field]),
}

#[derive(Clone, Copy)]
pub struct Field {
    pub name: &'static str,
    pub kind: Kind,
    /// Set for the tagged fields that kafka-protocol decodes.
    pub tag: Option<u32>,
    since: i16,
    until: i16,
}

pub const fn field(name: &'static str, kind: Kind) -> Field {
    Field { name, kind, tag: None, since: 0, until: i16::MAX }
}

impl Field {
    pub const fn since(self, since: i16) -> Self {
        Self { since, ..self }
    }

    pub const fn until(self, until: i16) -> Self {
        Self { until, ..self }
    }

    pub const fn tagged(self, tag: u32) -> Self {
        Self { tag: Some(tag), ..self }
    }

    pub fn is_in(&self, version: i16) -> bool {
        self.since <= version && version <= self.until
    }
}

impl Kind {
    /// About how many bytes the decoded value takes inside its parent.
    fn footprint(&self) -> usize {
        match self {
            Self::Fixed(size) => *size,
            Self::Throttle => size_of::<i32>(),
            Self::Text | Self::Blob => size_of::<bytes::Bytes>(),
            Self::Array(_) | Self::Structs(_) => size_of::<Vec<u8>>(),
            Self::Struct(fields) | Self::Nullable(fields) => {
                let unknown_tags = size_of::<std::collections::BTreeMap<i32, bytes::Bytes>>();
                fields.iter().map(|field| field.kind.footprint()).sum::<usize>() + unknown_tags
            }
        }
    }
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Flaw {
    #[error("it ends in the middle of {field}")]
    Truncated { field: &'static str },
    #[error("{field} declares a length of {declared} with {left} bytes left")]
    BadLength { field: &'static str, declared: i64, left: usize },
    #[error("decoding {field} would take it past the limit of {} MiB of memory", MEMORY_LIMIT >> 20)]
    TooManyElements { field: &'static str },
    #[error("decoding it would take {mebibytes} MiB of memory, which the system refuses")]
    OutOfMemory { mebibytes: usize },
}

pub struct Walk<'a> {
    pub rest: &'a [u8],
    pub throttle_ms: i32,
    version: i16,
    /// Whether lengths are varints and structs end in tagged fields.
    flexible: bool,
    memory_left: usize,
    /// The field being read, to name in a flaw.
    field: &'static str,
}

impl<'a> Walk<'a> {
    pub fn new(bytes: &'a [u8], version: i16, flexible: bool) -> Self {
        Self { rest: bytes, throttle_ms: 0, version, flexible, memory_left: MEMORY_LIMIT, field: "the header" }
    }

    /// Steps over a response header and returns its correlation id.
    pub fn header(&mut self, has_tags: bool) -> Result<i32, Flaw> {
        let correlation_id = self.read(Buf::try_get_i32)?;
        if has_tags {
            self.tags(&[])?;
        }
        Ok(correlation_id)
    }

    /// Steps over one struct.
    pub fn fields(&mut self, fields: &[Field]) -> Result<(), Flaw> {
        for field in fields {
            if field.tag.is_none() && field.is_in(self.version) {
                self.field = field.name;
                self.value(&field.kind)?;
            }
        }
        if self.flexible { self.tags(fields) } else { Ok(()) }
    }

    /// Asks for the memory that decoding will take, since a refusal in the decoders would abort the process.
    pub fn check_memory(&self) -> Result<(), Flaw> {
        let (needed, mut trial) = (MEMORY_LIMIT - self.memory_left, Vec::<u8>::new());
        let is_refused = needed > TRIAL_THRESHOLD && trial.try_reserve_exact(needed).is_err();
        // Or the compiler would remove the unused allocation.
        std::hint::black_box(trial);
        if is_refused { Err(Flaw::OutOfMemory { mebibytes: needed >> 20 }) } else { Ok(()) }
    }

    pub fn tags(&mut self, fields: &[Field]) -> Result<(), Flaw> {
        self.field = "tagged fields";
        for _ in 0..self.varint()? {
            let (tag, size) = (self.varint()?, self.varint()?);
            let size = self.bounded(size.into())?;
            match fields.iter().find(|field| field.tag == Some(tag) && field.is_in(self.version)) {
                // The decoders ignore the size of a tag they know. Skipping by it would let a count hide.
                Some(field) => self.value(&field.kind)?,
                None => {
                    self.spend(UNKNOWN_TAG_FOOTPRINT)?;
                    self.skip(size)?;
                }
            }
        }
        Ok(())
    }

    pub fn value(&mut self, kind: &Kind) -> Result<(), Flaw> {
        match kind {
            Kind::Fixed(size) => self.skip(*size),
            Kind::Throttle => self.read(Buf::try_get_i32).map(|millis| self.throttle_ms = millis),
            Kind::Text | Kind::Blob => self.length(kind).and_then(|length| self.skip(length)),
            Kind::Nullable(_) if !self.is_present()? => Ok(()),
            Kind::Struct(fields) | Kind::Nullable(fields) => self.fields(fields),
            Kind::Array(element) => self.length(kind).and_then(|count| self.elements(element, count)),
            Kind::Structs(fields) => self.length(kind).and_then(|count| self.elements(&Kind::Struct(fields), count)),
        }
    }

    fn elements(&mut self, element: &Kind, count: usize) -> Result<(), Flaw> {
        if count > 0 {
            self.spend(count.saturating_mul(element.footprint()).saturating_add(ALLOCATION_OVERHEAD))?;
        }
        match element {
            Kind::Fixed(size) => self.skip(count.saturating_mul(*size)),
            _ => (0..count).try_for_each(|_| self.value(element)),
        }
    }

    /// Reads a length or a count. Null counts as empty.
    pub fn length(&mut self, kind: &Kind) -> Result<usize, Flaw> {
        let declared = match kind {
            _ if self.flexible => i64::from(self.varint()?) - 1,
            Kind::Text => self.read(Buf::try_get_i16)?.into(),
            _ => self.read(Buf::try_get_i32)?.into(),
        };
        if declared == -1 { Ok(0) } else { self.bounded(declared) }
    }

    fn bounded(&self, declared: i64) -> Result<usize, Flaw> {
        let left = self.rest.len();
        let length = usize::try_from(declared).ok().filter(|&length| length <= left);
        length.ok_or(Flaw::BadLength { field: self.field, declared, left })
    }

    /// Like the decoders, stops after five bytes whatever the last one says, and drops the bits past 32.
    fn varint(&mut self) -> Result<u32, Flaw> {
        let mut value = 0;
        for group in 0..5 {
            let byte = self.read(Buf::try_get_u8)?;
            value |= u32::from(byte & 0x7f) << (7 * group);
            if byte < 0x80 {
                break;
            }
        }
        Ok(value)
    }

    fn read<T>(&mut self, get: impl FnOnce(&mut &'a [u8]) -> Result<T, TryGetError>) -> Result<T, Flaw> {
        get(&mut self.rest).map_err(|_| Flaw::Truncated { field: self.field })
    }

    fn skip(&mut self, size: usize) -> Result<(), Flaw> {
        self.take(size).map(drop)
    }

    pub fn take(&mut self, size: usize) -> Result<&'a [u8], Flaw> {
        self.rest.split_off(..size).ok_or(Flaw::Truncated { field: self.field })
    }

    pub fn is_present(&mut self) -> Result<bool, Flaw> {
        self.read(Buf::try_get_i8).map(|marker| marker >= 0)
    }

    fn spend(&mut self, memory: usize) -> Result<(), Flaw> {
        self.memory_left = self.memory_left.checked_sub(memory).ok_or(Flaw::TooManyElements { field: self.field })?;
        Ok(())
    }
}
